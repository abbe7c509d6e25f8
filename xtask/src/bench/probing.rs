//! What `probe()` costs, as an unoptimised program with the variables that Cargo gives a build script.

use std::process::Command;

use testkit::forge::Elf;
use testkit::{Run, Scratch, host_triple};

use super::measure::{amount, built, in_turns, ratio};
use crate::shell::Outcome;

pub fn run() -> Outcome {
    let (programs, scratch) = (built("scripts", "dev", ""), Scratch::default());
    let rustc =
        format!("{}/bin/rustc", testkit::command("rustc").args(["--print", "sysroot"]).ok().trim());
    scratch.file("empty.c", "");
    let script = |name: &str| -> Command {
        let mut script = testkit::command(programs.join(name));
        script
            .current_dir(scratch.path())
            .env("OUT_DIR", scratch.folder("out"))
            .env("RUSTC", &rustc);
        script.envs([
            ("TARGET", host_triple()),
            ("HOST", host_triple()),
            ("OPT_LEVEL", "0"),
            ("DEBUG", "false"),
        ]);
        script
    };
    let with = |name: &str, variable: &str, value: &std::ffi::OsStr| {
        let mut script = script(name);
        script.env(variable, value);
        script
    };

    scratch.link("dev/libOpenCL.so", testkit::ocl_icd());
    let packaged = scratch.pkg_config(&scratch.at("dev"));
    let packaged_baseline = || {
        let mut script = with("with_pkg_config", "PKG_CONFIG_PATH", packaged.as_ref());
        script.arg("must-find");
        script
    };
    let [baseline, found, own_baseline, own] = in_turns(
        101,
        [
            &packaged_baseline,
            &|| with("with_probe", "PKG_CONFIG_PATH", packaged.as_ref()),
            &|| script("with_pkg_config"),
            &|| script("with_probe"),
        ],
    );
    ratio(
        "found through pkg-config, against pkg-config alone",
        found.milliseconds,
        baseline.milliseconds,
        "ms",
        Some(2.0),
    );
    ratio(
        "this machine as it is, against the same",
        own.milliseconds,
        own_baseline.milliseconds,
        "ms",
        Some(2.0),
    );

    for (name, size) in [("libOpenCL.so", 1 << 30), ("libOpenCL.a", 500 << 20)] {
        let file = scratch.file(format!("huge/lib/{name}"), Elf::POWERPC64.loader("3.0"));
        std::fs::File::options().write(true).open(file)?.set_len(size)?;
    }
    let searching = |roots: &std::ffi::OsStr| {
        let mut script = with("with_probe", "OPENCL_ROOT", roots);
        script.env("OPENCL_NO_PKG_CONFIG", "1");
        script
    };
    let [beside_huge] = in_turns(5, [&|| searching(scratch.at("huge").as_ref())]);
    amount(
        "memory beside files of 1 GiB and 500 MiB, with its tools",
        beside_huge.megabytes,
        "MB",
        20.0,
    );

    let afresh = |mut script: Command| {
        std::fs::remove_dir_all(scratch.at("out"))
            .and_then(|()| std::fs::create_dir(scratch.at("out")))
            .unwrap();
        script.env("OPENCL_LINK_MODE", "runtime");
        script
    };
    let unchanged = || with("with_probe", "OPENCL_LINK_MODE", "runtime".as_ref());
    let [cc, stand_in, again] =
        in_turns(11, [&|| afresh(script("with_cc")), &|| afresh(script("with_probe")), &unchanged]);
    amount(
        "building the stand-in, beyond cc on an empty file",
        stand_in.cpu_seconds - cc.cpu_seconds,
        "CPU s",
        0.6,
    );
    ratio(
        "the same with nothing changed, against building it",
        again.cpu_seconds * 1e3,
        stand_in.cpu_seconds * 1e3,
        "CPU ms",
        None,
    );

    // None has the whole API, so all are read. Each also has files and folders that are of no interest.
    let sdks = Vec::from_iter((0..200).map(|sdk| {
        scratch.file(format!("sdk{sdk}/lib/libOpenCL.so"), Elf::X86_64.loader("1.2"));
        for other in 0..50 {
            scratch.file(format!("sdk{sdk}/lib/lib{other}.so"), "");
            scratch.file(format!("sdk{sdk}/share/{other}/libOpenCL.so"), "");
        }
        scratch.at(format!("sdk{sdk}"))
    }));
    let (few, many) = (std::env::join_paths(&sdks[..20])?, std::env::join_paths(&sdks)?);
    let [few, many] = in_turns(11, [&|| searching(&few), &|| searching(&many)]);
    ratio("200 SDKs against 20", many.milliseconds, few.milliseconds, "ms", Some(10.0));
    Ok(())
}
