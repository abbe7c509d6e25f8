//! `Config::resolve` in a program that is no build script.
#![cfg(feature = "build")]

use testkit::{Run, assert_has, command};

#[test]
fn it_resolves_for_this_machine() {
    let library = opencl_link::Config::new().resolve().unwrap();
    assert!(matches!(library.kind(), opencl_link::Kind::Shared | opencl_link::Kind::StandIn));
}

#[test]
fn a_shells_host_and_a_makefiles_target_change_nothing() {
    for variables in [
        [("HOST", "mybox"), ("TARGET", "all")],
        [("HOST", "mybox"), ("TARGET", "aarch64-apple-darwin")],
    ] {
        let mut rerun = command(std::env::current_exe().unwrap());
        rerun.arg("it_resolves_for_this_machine").envs(variables);
        assert_has(rerun.ok(), &["1 passed"]);
    }
}
