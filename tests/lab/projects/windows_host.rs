//! The command on a Windows host, under Wine.

use std::process::Command;

use testkit::{Run, Scratch, assert_has, command, nvidia_windows_sdk, root};

use crate::windows_host::{built_for, on_windows};
use crate::{MINGW, lab};

/// Shows its arguments, and exits with `STATUS`.
const SHOW: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    for (int i = 1; i < count; i++) printf("<%s>", words[i]);
    return getenv("STATUS") ? atoi(getenv("STATUS")) : 0;
}"#;

fn with_tools(scratch: &Scratch) -> impl Fn() -> Command + use<> {
    let opencl_link = built_for(MINGW, &[], "opencl-link.exe", scratch);
    scratch.copy("opencl-link.exe", scratch.at("program.exe"));
    let mut gcc = command("x86_64-w64-mingw32-gcc");
    gcc.arg(scratch.file("show.c", SHOW)).arg("-o").arg(scratch.at("show.exe")).ok();
    let tools = [scratch.path(), &lab("windows-cmake/bin"), &lab("windows-cmake/cmake/data/bin")]
        .map(on_windows)
        .join(";");
    let folder = scratch.path().to_owned();
    move || {
        let mut run = opencl_link();
        run.current_dir(&folder).env("WINEPATH", &tools).env("XDG_CACHE_HOME", on_windows(&folder));
        run.env("RUSTC", "no-rustc");
        run
    }
}

#[test]
fn a_path_with_spaces_stays_one_argument_through_cmd_and_through_cmake_and_ninja() {
    let scratch = Scratch::default();
    let opencl_link = with_tools(&scratch);
    let sdk = scratch.copy("Files (x86)/AMD APP SDK", nvidia_windows_sdk());
    scratch.copy("sources", root().join("build-fixtures/from-c"));
    scratch.copy("c-devices", root().join("build-fixtures/c-devices"));
    let scripts = [
        "@for /f \"delims=\" %%f in ('opencl-link probe --cflags --libs') do @show %%f",
        "@cmake -S sources -B build -G Ninja -DCMAKE_C_COMPILER=show -DCMAKE_C_COMPILER_FORCED=1 && ninja -C build",
    ];
    for script in scripts {
        scratch.file("build.bat", script);
        let mut run = opencl_link();
        let said = run.args(["exec", "--", "build"]).env("CUDA_PATH", on_windows(&sdk));
        let said = said.env("OPENCL_LIB_DIR", on_windows(&sdk.join("lib/x64"))).ok();
        let sdk = format!("Z:{}", sdk.display());
        assert_has(said, &[&format!("<-I{sdk}/include>"), &format!("<{sdk}/lib/x64/OpenCL.lib>")]);
    }
}

#[test]
fn exec_passes_arguments_and_the_status_on_and_adds_to_msvcs_variables() {
    let scratch = Scratch::default();
    let opencl_link = with_tools(&scratch);
    let exec = |words: &[&str]| {
        let mut run = opencl_link();
        run.args(["exec", "--target", "x86_64-pc-windows-msvc", "--"]).args(words);
        run.env("STATUS", "7").env("Lib", r"C:\mine").run()
    };
    assert_eq!(
        exec(&["show", "a b", "", "\"c\"", "%PATH%"]).exits(7).stdout,
        "<a b><><\"c\"><%PATH%>"
    );
    assert_has(exec(&["cmd", "/c", "echo %LIB%"]).stdout, &[r"\lib;C:\mine"]);
    assert_has(exec(&["nmak"]).exits(127).stderr, &["`nmak` was not found"]);
}

#[test]
fn with_only_the_systems_dll_an_sdk_folder_gets_an_import_library() {
    let scratch = Scratch::default();
    assert_has(with_tools(&scratch)().args(["sdk", "sdk"]).ok().to_lowercase(), &["system32"]);
    let mut gcc = command("x86_64-w64-mingw32-gcc");
    gcc.current_dir(scratch.path()).arg(root().join("tests/projects/devices/main.c"));
    gcc.args(["-Isdk/include", "-Lsdk/lib", "-lOpenCL"]).ok();
    assert_has(command("wine").arg(scratch.at("a.exe")).ok(), &["a device has"]);
}
