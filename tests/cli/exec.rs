//! `opencl-link exec`. The lab has it on a machine without an SDK, and for other targets.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use testkit::forge::Elf;
use testkit::{Run, Scratch, assert_has, command, host_triple, root};

use crate::opencl_link;

const RISCV: &str = "riscv64gc-unknown-linux-gnu";

fn exec(scratch: &Scratch, options: &str) -> Command {
    let mut exec = opencl_link();
    exec.current_dir(scratch.path()).env("XDG_CACHE_HOME", scratch.at("cache"));
    exec.arg("exec").args(options.split_whitespace()).arg("--");
    exec
}

/// For another machine with a forged library, which is quick and needs no OpenCL.
fn forged(scratch: &Scratch) -> Command {
    let mut exec = exec(scratch, &format!("--target {RISCV}"));
    exec.env("OPENCL_LIB_DIR", scratch.file("forged/libOpenCL.so", Elf::RISCV64.loader("3.0")));
    exec
}

#[test]
fn arguments_and_streams_pass_through_untouched() {
    let scratch = Scratch::default();
    let words = [&b"--json"[..], b"--", b"", b"two words", b"$HOME *", b"caf\xe9", b"--help"];
    let mut run = forged(&scratch);
    run.args(["sh", "-c", r#"printf '<%s>' "$@"; cat; echo said >&2; exit 42"#, "sh"]);
    run.args(words.map(OsStr::from_bytes));
    let output =
        run.stdin(std::fs::File::open(scratch.file("input", "typed")).unwrap()).output().unwrap();
    assert_eq!(output.stdout, b"<--json><--><><two words><$HOME *><caf\xe9><--help>typed");
    assert_eq!((output.status.code(), &*output.stderr), (Some(42), &b"said\n"[..]));
}

#[test]
fn the_command_takes_over_the_process_so_signals_reach_it_and_end_it() {
    let scratch = Scratch::default();
    let mut run = forged(&scratch);
    let child =
        run.args(["sh", "-c", "echo $$; kill -PIPE $$"]).stdout(Stdio::piped()).spawn().unwrap();
    let (id, output) = (child.id(), child.wait_with_output().unwrap());
    assert_eq!((output.status.signal(), output.stdout), (Some(13), format!("{id}\n").into_bytes()));
}

#[test]
fn a_command_that_cannot_start_is_named_with_a_shells_status() {
    let scratch = Scratch::default();
    let failure = |name: &str, code| forged(&scratch).arg(name).run().exits(code).stderr;
    assert_has(failure("cmak", 127), &["`cmak` was not found"]);
    assert_has(failure("make && make test", 127), &["sh -c"]);
    scratch.file("plain", "");
    assert_has(failure("./plain", 126), &["cannot run `./plain`", "Permission denied"]);
    forged(&scratch).run().exits(2);
    exec(&scratch, "--target aarch64-apple-ios").args(["touch", "ran"]).run().exits(1);
    assert!(!scratch.at("ran").exists());
}

#[test]
fn the_users_variables_keep_their_values_and_gain_no_empty_entry() {
    let scratch = Scratch::default();
    let names = "CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH CMAKE_PREFIX_PATH PKG_CONFIG_PATH TARGET_PKG_CONFIG_PATH LDFLAGS";
    let value = |name: &str, before: &str| {
        forged(&scratch).env(name, before).args(["printenv", name]).ok().trim_end().to_owned()
    };
    for name in names.split(' ') {
        let separator = if name == "LDFLAGS" { ' ' } else { ':' };
        let joined = value(name, "/mine");
        let (added, kept) = joined.split_once(separator).unwrap();
        assert!(kept == "/mine" && added.contains("/opencl-link/sdk-"), "{name}={joined}");
        assert!(!value(name, "").ends_with(':'), "{name}");
    }
}

#[test]
fn a_cache_that_cannot_be_written_or_whose_name_would_split_gives_way_to_a_temporary_folder() {
    let scratch = Scratch::default();
    let temporary = scratch.folder("tmp");
    for cache in [scratch.file("a-file", "").join("cache"), scratch.at("a: b")] {
        let mut run = forged(&scratch);
        run.env("XDG_CACHE_HOME", cache).env("TMPDIR", &temporary).env_remove("CPATH");
        let header = run.args(["sh", "-c", "ls $CPATH/CL/cl.h"]).ok();
        assert!(header.starts_with(temporary.to_str().unwrap()), "{header}");
    }
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn cargo_keeps_its_flags_wherever_they_are_and_a_second_build_compiles_nothing() {
    let scratch = Scratch::default();
    scratch.file("Cargo.toml", "[package]\nname = \"a\"\nedition = \"2024\"\n[workspace]\n");
    scratch.file("src/main.rs", "fn main() {}\n");
    // Whether or not that target is installed, `-v` shows rustc's flags.
    let flags = |config: &str, variable: Option<(&str, &str)>| {
        scratch.file(".cargo/config.toml", config);
        let mut run = forged(&scratch);
        run.args(["cargo", "build", "-v", "--target", RISCV]).env_remove("CARGO_ENCODED_RUSTFLAGS");
        run.envs(variable).env("CARGO_TARGET_DIR", scratch.at("target")).run().stderr
    };
    let for_target = format!("[target.{RISCV}]\r\nrustflags = ['--cfg=mine']\r\n");
    let inline =
        format!("\u{feff}target = {{ {RISCV} = {{ ar = 'ar', rustflags = '--cfg=mine' }} }}");
    for (config, variable) in [
        ("", Some(("RUSTFLAGS", "--cfg=mine"))),
        ("", Some(("CARGO_ENCODED_RUSTFLAGS", "--cfg=mine"))),
        ("", Some(("CARGO_BUILD_RUSTFLAGS", "--cfg=mine"))),
        ("", Some(("CARGO_TARGET_RISCV64GC_UNKNOWN_LINUX_GNU_RUSTFLAGS", "--cfg=mine"))),
        ("[build]\nrustflags = '--cfg=mine'\n", None),
        ("build.rustflags = ['--cfg=mine']\n[target.'cfg(windows)']\nrustflags = ['-g']\n", None),
        ("[target.\"cfg(unix)\"]\nrustflags = ['--cfg=mine']\n", None),
        (&for_target, None),
        (&inline, None),
    ] {
        assert_has(flags(config, variable), &["--cfg=mine", "-Lnative=", "/sdk-"]);
    }

    let source = "#[link(name = \"OpenCL\")] unsafe extern \"system\" { fn clUnloadCompiler() -> i32; }\n\
                  fn main() { println!(\"{}\", unsafe { clUnloadCompiler() }); }";
    scratch.file("src/main.rs", source);
    let build = || {
        let mut run = exec(&scratch, "");
        run.args(["cargo", "build", "--target", host_triple()]);
        run.env("CARGO_TARGET_DIR", scratch.at("target")).run().exits(0).stderr
    };
    assert!(build().contains("Compiling") && !build().contains("Compiling"));
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn the_empty_platform_list_reaches_what_is_built() {
    let scratch = Scratch::default();
    scratch.copy("main.c", root().join("tests/projects/devices/main.c"));
    for (switch, answer) in [("1", "an empty list\n"), ("0", "no platform\n")] {
        let mut build = exec(&scratch, "");
        build
            .env("OPENCL_LINK_EMPTY_PLATFORM_LIST", switch)
            .args(["cc", "main.c", "-lOpenCL"])
            .ok();
        let mut program = command(scratch.at("a.out"));
        assert_eq!(program.env("OCL_ICD_VENDORS", scratch.folder("no drivers")).ok(), answer);
    }
}

#[test]
#[ignore = "needs Khronos' C++ bindings: run `cargo xtask test`"]
fn the_systems_headers_stay_free_of_warnings_and_a_projects_own_still_win() {
    let scratch = Scratch::default();
    scratch.file("a.cpp", "#define CL_HPP_TARGET_OPENCL_VERSION 300\n#include <CL/opencl.hpp>\n");
    let strict = "g++ -fsyntax-only -Werror -Wold-style-cast -Weffc++ a.cpp";
    exec(&scratch, "").args(strict.split(' ')).ok();
    let with_flags = format!("{strict} $('{}' probe --cflags)", env!("CARGO_BIN_EXE_opencl-link"));
    let mut shell = command("sh");
    shell.current_dir(scratch.path()).env("XDG_CACHE_HOME", scratch.at("cache"));
    shell.args(["-c", &with_flags]).ok();

    scratch.file("own/CL/opencl.hpp", "int own;");
    assert_has(
        exec(&scratch, "").args(["g++", "-E", "-isystem", "own", "a.cpp"]).ok(),
        &["int own;"],
    );
}
