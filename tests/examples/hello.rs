//! The crate that a newcomer copies.

use std::path::Path;

use testkit::{Fixture, Run, Scratch, assert_has, root};

const SUM: &str = "[1.0, 2.0, 3.0, 4.0] + [10.0, 20.0, 30.0, 40.0] = [11.0, 22.0, 33.0, 44.0]";

/// With the fixtures' profile, so that the dependencies compile once for both.
fn hello(folder: &Path) -> Fixture {
    Fixture::new("hello-opencl")
        .workspace(folder)
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_PROFILE_DEV_INCREMENTAL", "false")
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn hello_opencl_runs_in_place_and_says_when_there_is_no_driver() {
    let built = hello(&root().join("examples/hello-opencl")).args(&["--locked"]).build();
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    assert_has(built.program().ok(), &["device: ", SUM]);

    let empty = Scratch::default();
    let ran = built.program().env("OCL_ICD_VENDORS", empty.path()).run();
    assert_has(ran.exits(1).stderr, &["has no OpenCL device", "opencl-link doctor"]);
}

#[test]
#[ignore = "needs a driver: run `cargo xtask test`"]
fn a_copy_of_hello_opencl_runs_and_says_when_there_is_no_loader() {
    let scratch = Scratch::default();
    scratch.file("Cargo.toml", "[workspace]\n");
    let copy = scratch.copy("my projects/hello-opencl", root().join("examples/hello-opencl"));
    scratch.edit("my projects/hello-opencl/Cargo.toml", "\"../..\"", &format!("{:?}", root()));
    // This links what a machine without OpenCL gets.
    let built = hello(&copy).mode("runtime").build();
    assert_has(built.program().ok(), &[SUM]);

    let ran = built.program().env("OPENCL_DYLIB_PATH", scratch.at("missing.so")).run();
    assert_has(ran.exits(1).stderr, &["has no OpenCL device", "PoCL"]);
}
