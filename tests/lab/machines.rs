//! This machine with parts taken away or added, in a mount namespace. It needs root, or `sudo`.

use std::os::unix::fs::PermissionsExt;

use testkit::{Fixture, Ran, Run, Scratch, assert_has, command, khronos_loader};

use crate::OPENCL_LINK;

/// Lets a script change a folder without anybody else seeing it.
const PRELUDE: &str = r#"set -e
    cd "$0"; mkdir -p layers; mount -t tmpfs tmpfs layers
    change() { l=$(mktemp -d "$PWD/layers/XXXXXX"); mkdir $l/u $l/w; mount -t overlay overlay -o lowerdir=$1,upperdir=$l/u,workdir=$l/w $1; }
    no_loader() { change /usr/lib/x86_64-linux-gnu; rm /usr/lib/x86_64-linux-gnu/libOpenCL.*; }
    nobody() { env HOME=/nonexistent POCL_CACHE_DIR=$PWD/layers/pocl setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; }
"#;

pub fn on_changed_machine(scratch: &Scratch, script: &str) -> Ran {
    std::fs::set_permissions(scratch.path(), std::fs::Permissions::from_mode(0o755)).unwrap();
    scratch.copy("opencl-link", OPENCL_LINK);
    let is_root = command("id").arg("-u").ok().trim() == "0";
    let mut unshare = command(if is_root { "env" } else { "sudo" });
    unshare
        .args(["unshare", "--mount", "sh", "-c", &format!("{PRELUDE}{script}")])
        .arg(scratch.path())
        .run()
}

#[test]
fn on_a_machine_without_opencl_programs_start() {
    let scratch = Scratch::default();
    scratch.copy("program", Fixture::new("extern-add").mode("runtime").build().path());
    let script =
        "no_loader; change /etc/OpenCL; rm /etc/OpenCL/vendors/*; OPENCL_LINK_DEBUG=1 ./program";
    let started = on_changed_machine(&scratch, script).exits(3);
    assert_has(
        started.stdout + &started.stderr,
        &["status -1001, 0 platforms", "libOpenCL.so.1: ", "libOpenCL.so: "],
    );
}

#[test]
fn when_the_only_library_is_condas_the_program_starts_and_reaches_it() {
    let scratch = Scratch::default();
    scratch.copy("conda env/lib/libOpenCL.so.1", khronos_loader());
    scratch.link("conda env/lib/libOpenCL.so", "libOpenCL.so.1");
    let sources = scratch.copy("c", testkit::root().join("build-fixtures/c-devices/src"));
    scratch.copy(sources.join("main.c"), testkit::root().join("build-fixtures/from-c/main.c"));
    let flags = format!(
        "RUSTC={} XDG_CACHE_HOME=$PWD/layers CONDA_PREFIX=\"$PWD/conda env\" ./opencl-link probe --cflags --libs",
        crate::lab("sysroot/bin/rustc").display()
    );
    let script = format!(
        "no_loader; gcc c/*.c $({flags}) -o layers/program; OPENCL_LINK_DEBUG=1 layers/program"
    );
    let ran = on_changed_machine(&scratch, &script).exits(0);
    assert_has(ran.stdout + &ran.stderr, &["has \"OpenCL ", "conda env/lib/libOpenCL.so: loaded"]);
}

#[test]
fn a_setuid_program_ignores_the_loader_that_its_caller_names() {
    let scratch = Scratch::default();
    scratch.shared(
        "planted.so",
        "#include <unistd.h>\n__attribute__((constructor)) void planted() { _exit(66); }",
        &[],
    );
    for built in
        [Fixture::new("odd-calls").mode("runtime").build(), Fixture::new("runtime-only").build()]
    {
        scratch.copy("program", built.path());
        let run = |mode| {
            format!(
                "install -m {mode} program layers; OPENCL_DYLIB_PATH=$PWD/planted.so nobody layers/program count"
            )
        };
        on_changed_machine(&scratch, &run("755")).exits(66);
        assert_eq!(on_changed_machine(&scratch, &run("4755")).exits(0).stdout, "platforms: 1\n");
    }
}

#[test]
fn a_file_that_the_user_may_not_read_loses_with_that_reason() {
    let scratch = Scratch::default();
    let script = "install -m 600 opencl-link layers/libOpenCL.so; OPENCL_LIB_DIR=layers nobody ./opencl-link probe";
    assert_has(
        on_changed_machine(&scratch, script).exits(1).stderr,
        &["libOpenCL.so cannot be read: Permission denied"],
    );
}
