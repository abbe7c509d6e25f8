//! What the crate adds to a clean build, and the stand-in to a program.

use testkit::{Fixture, Scratch, root};

use super::measure::{amount, in_turns, once, ratio};
use crate::shell::Outcome;

/// The dependencies of the default features, as the manifest has them.
fn own_dependencies() -> Outcome<String> {
    let manifest = std::fs::read_to_string(root().join("Cargo.toml"))?;
    let names = ["cc", "object", "pkg-config", "thiserror", "vcpkg", "cfg-if", "libloading"];
    let lines = manifest
        .lines()
        .filter(|line| names.iter().any(|name| line.starts_with(&format!("{name} = "))));
    Ok(lines.map(|line| line.replace(", optional = true", "") + "\n").collect())
}

pub fn clean_builds() -> Outcome {
    let scratch = Scratch::default();
    let build = |name: &str, tables: &str, script: Option<&str>, target: &str| {
        let profile = "[profile.dev]\nincremental = false";
        scratch.file(
            format!("{name}/Cargo.toml"),
            format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{profile}\n{tables}"),
        );
        scratch.file(format!("{name}/src/main.rs"), "fn main() {}");
        scratch.copy(format!("{name}/Cargo.lock"), root().join("build-fixtures/Cargo.lock"));
        if let Some(script) = script {
            scratch.file(format!("{name}/build.rs"), format!("fn main() {{ {script} }}"));
        }
        let mut cargo = testkit::command("cargo");
        cargo
            .current_dir(scratch.at(name))
            .args(["build", "--quiet"])
            .env("CARGO_TARGET_DIR", scratch.at(target));
        cargo
    };
    let same = format!("[build-dependencies]\n{}", own_dependencies()?);
    let baseline = once(build("baseline", &same, Some(""), "shared")).cpu_seconds;

    // With the dependencies left built, the difference is measured by itself and not lost in their noise.
    let copy = scratch.copy("ours/src", root().join("src")).join("lib.rs");
    for part in ["Cargo.toml", "examples", "tests", "xtask"] {
        scratch.copy(format!("ours/{part}"), root().join(part));
    }
    let consumer = |features: &str| {
        scratch.copy(&copy, root().join("src/lib.rs"));
        let tables =
            format!("[build-dependencies]\nopencl-link = {{ path = \"../ours\"{features} }}");
        build("consumer", &tables, Some("opencl_link::probe().unwrap();"), "shared")
    };
    let [empty, usual, build_only] = in_turns(
        3,
        [&|| build("baseline", &same, Some(""), "shared"), &|| consumer(""), &|| {
            consumer(", default-features = false, features = [\"build\"]")
        }],
    );
    let [ours, leaner] =
        [usual, build_only].map(|cost| baseline + cost.cpu_seconds - empty.cpu_seconds);
    ratio("a consumer, against the same dependencies", ours, baseline, "CPU s", Some(1.15));
    ratio(
        "one with only the feature `build`, against those",
        leaner,
        baseline,
        "CPU s",
        Some(1.15),
    );

    let clean = |name: &str, dependency: &str| {
        once(build(name, &format!("[dependencies]\n{dependency}"), None, &format!("{name}/target")))
            .cpu_seconds
    };
    let opencl3 = clean("on-opencl3", "opencl3 = \"0.12\"");
    for (name, theirs) in [
        ("cl-sys", clean("on-cl-sys", "cl-sys = \"0.4\"")),
        ("opencl3", opencl3),
        ("ocl", clean("on-ocl", "ocl = \"0.19\"")),
    ] {
        ratio(&format!("the same, against a consumer of {name}"), ours, theirs, "CPU s", None);
    }
    let runtime = clean(
        "on-runtime",
        "opencl-link = { path = \"../ours\", default-features = false, features = [\"runtime\"] }",
    );
    ratio("`runtime` alone, against a consumer of opencl3", runtime, opencl3, "CPU s", Some(1.0));
    Ok(())
}

pub fn size() -> Outcome {
    let bytes = |mode| {
        let fixture =
            Fixture::new("odd-calls").mode(mode).args(&["--release"]).rustflags("-Cstrip=symbols");
        fixture.build().path().metadata().map(|file| file.len() as f64)
    };
    amount(
        "the stand-in in a stripped program with five functions",
        (bytes("runtime")? - bytes("link")?) / 1e3,
        "kB",
        8.0,
    );
    Ok(())
}
