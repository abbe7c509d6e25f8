//! Formatting, lints and documentation for all code, and each feature set by itself.

use crate::install;
use crate::shell::{self, Outcome, cargo, command, output};

pub fn run() -> Outcome {
    crate::floors::run()?;
    // For the build scripts of the fixtures.
    install::packages(&["cmake", "make", "g++", "clang", "libclang-dev", "python3"])?;
    if output("cargo fmt --version").and(output("cargo clippy --version")).is_none() {
        shell::run(&mut command("rustup component add rustfmt clippy"))?;
    }
    for workspace in
        [".", "benches", "build-fixtures", "examples/hello-opencl", "tests/projects/crates", "fuzz"]
    {
        shell::run(&mut cargo(&format!(
            "fmt --all --check --manifest-path {workspace}/Cargo.toml"
        )))?;
    }
    let host = testkit::host_triple();
    for code in [
        "--workspace --all-features --all-targets --test lab".to_owned(),
        "--workspace --manifest-path benches/Cargo.toml --target-dir target/fixtures".to_owned(),
        "--manifest-path examples/hello-opencl/Cargo.toml --target-dir target/fixtures".to_owned(),
        // `blas` is left out: its dependency compiles a C++ library, and only under `opencl-link exec`.
        "--workspace --exclude blas --manifest-path tests/projects/crates/Cargo.toml --target-dir target/fixtures".to_owned(),
        format!(
            "--workspace --all-targets --manifest-path build-fixtures/Cargo.toml --target-dir target/fixtures --target {host}"
        ),
    ] {
        let mut clippy = cargo(&format!("clippy --locked {code} -- -D warnings"));
        shell::run(clippy.env("LIBCLANG_PATH", testkit::libclang_folder()))?;
    }
    let fuzz =
        "clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target/fuzz -- -D warnings";
    // Nothing is linked, so libFuzzer itself need not be compiled.
    let variables = [("RUSTFLAGS", "--cfg fuzzing"), ("CUSTOM_LIBFUZZER_PATH", "./unused.a")];
    shell::run(cargo(fuzz).envs(variables))?;
    for features in ["", "stand-in", "stand-in,runtime", "build", "runtime", "build,runtime", "cli"]
    {
        for (tool, strictly) in [("check", ""), ("clippy", "-- -D warnings")] {
            shell::run(&mut cargo(&format!(
                "{tool} --locked --no-default-features --features={features} {strictly}"
            )))?;
        }
    }
    shell::run(cargo("doc --no-deps").env("RUSTDOCFLAGS", "-D warnings"))
}
