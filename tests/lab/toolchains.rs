//! The crate's own source, for other systems and with the oldest Rust.

use testkit::{Run, assert_has, command, root};

use crate::*;

#[test]
fn the_oldest_rust_builds_the_crate_and_the_stand_in_still_wins() {
    let path = format!("{}:/usr/bin:/bin", lab("oldest-rust/bin").display());
    let with_oldest = |program: &str| {
        let mut command = command(lab("oldest-rust/bin").join(program));
        command
            .env("PATH", &path)
            .env_remove("RUSTC")
            .env("CARGO_TARGET_DIR", kept_builds("oldest"));
        command
    };
    assert!(
        with_oldest("rustc")
            .arg("-V")
            .ok()
            .starts_with(concat!("rustc ", env!("CARGO_PKG_RUST_VERSION")))
    );
    with_oldest("cargo").current_dir(root()).args(["check", "--locked", "--all-features"]).ok();

    let fixture = Fixture::new("siblings")
        .env("PATH", &path)
        .env("RUSTC", "rustc")
        .env("SIBLING_B_MODE", "runtime");
    let built = fixture.target_dir(kept_builds("oldest")).build();
    assert!(!built.needs_opencl());
    built.assert_adds();
}

#[test]
fn the_code_for_macos_and_cygwin_passes_the_lints() {
    for target in [MACOS, CYGWIN] {
        let mut cargo = cross_cargo("clippy", target);
        cargo.arg("--all-features");
        // With its tests, the library also holds the stand-in's source.
        cargo.args(if target == CYGWIN { &["--lib"][..] } else { &["--lib", "--profile", "test"] });
        cargo.args(["--", "-D", "warnings"]).ok();
    }
}

#[test]
fn the_unit_tests_for_windows_pass_the_lints_and_pass_under_wine() {
    let mut cargo = cross_cargo("test", MINGW);
    cargo.args(["--all-features", "--lib"]);
    // Clippy as the compiler, because `cargo clippy` would go through all the dependencies again.
    cargo.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");
    cargo.env("WINEPATH", crate::windows_host::on_windows(&lab("windows-rust/Library/bin")));
    // That one starts rustc for each of some 300 triples, and depends on nothing of the host.
    let ran = cargo.args(["--", "--skip", "every_triple_gets_an_answer"]).run().exits(0);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    assert_has(ran.stdout, &["probe::tests::objections", "0 failed"]);
}
