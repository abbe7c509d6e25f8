//! Gives rustc one more search path. Cargo takes its flags from one source and ignores the others,
//! so the path must join the source that the user's flags are in.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::variables::Variables;
use crate::host::environment::Environment;
use crate::target::Target;

/// The target that a Cargo command names itself, if OpenCL exists there.
pub fn target(env: &Environment, command: &[OsString]) -> Option<String> {
    let (program, arguments) = command.split_first()?;
    if !["cargo", "maturin"].contains(&Path::new(program).file_stem()?.to_str()?) {
        return None;
    }
    let mut words = arguments.iter().filter_map(|word| word.to_str()).take_while(|it| *it != "--");
    let named = loop {
        match words.next().map(|word| (word, word.strip_prefix("--target="))) {
            Some(("--target", _)) => break words.next()?,
            Some((_, Some(triple))) => break triple,
            Some(_) => {}
            None => break env.raw("CARGO_BUILD_TARGET")?.to_str()?,
        }
    };
    // `cargo zigbuild` puts a glibc version after the triple.
    let triple = named.split_once(".2.").map_or(named, |(triple, _)| triple);
    Target::parse(triple).is_ok().then(|| triple.to_owned())
}

pub fn add_search_path(
    variables: &mut Variables<'_>,
    env: &Environment,
    target: &Target,
    lib: &Path,
) {
    let flag = format!("-Lnative={}", lib.display());
    if variables.get("CARGO_ENCODED_RUSTFLAGS").is_some() {
        return variables.add("CARGO_ENCODED_RUSTFLAGS", flag, "\x1f");
    }
    if flag.contains(char::is_whitespace) {
        // Only the encoded form can carry that, and it would hide the flags of Cargo's files.
        if let Some(flags) = variables.get("RUSTFLAGS").and_then(|flags| flags.to_str()) {
            let words = Vec::from_iter([&*flag].into_iter().chain(flags.split_whitespace()));
            variables.set("CARGO_ENCODED_RUSTFLAGS", words.join("\x1f"));
        }
        return;
    }
    let for_target = target.rustflags_variable();
    // Cargo joins each of the last two with the same key of its files.
    let name = if variables.get("RUSTFLAGS").is_some() {
        "RUSTFLAGS"
    } else if variables.is_set(&for_target) || has_target_flags(variables, env, target) {
        &for_target
    } else {
        "CARGO_BUILD_RUSTFLAGS"
    };
    variables.add_flag(name, &flag);
}

/// Whether Cargo's files have flags under `[target]` that would hide those under `[build]`.
fn has_target_flags(variables: &Variables<'_>, env: &Environment, target: &Target) -> bool {
    let here = std::env::current_dir().unwrap_or_default();
    let mut folders = Vec::from_iter(here.ancestors().map(|folder| folder.join(".cargo")));
    let home = || Some(std::env::home_dir()?.join(".cargo"));
    folders.extend(env.raw("CARGO_HOME").map(PathBuf::from).or_else(home));

    let (mut has_build_flags, mut keys) = (variables.is_set("CARGO_BUILD_RUSTFLAGS"), Vec::new());
    for file in folders.iter().flat_map(|it| [it.join("config.toml"), it.join("config")]) {
        // Cargo itself reports a file that it cannot read.
        let text = std::fs::read_to_string(file).unwrap_or_default();
        let config: CargoConfig = toml::from_str(&text).unwrap_or_default();
        has_build_flags |= config.build.rustflags.is_some();
        keys.extend(
            config.target.into_iter().filter_map(|(key, table)| table.rustflags.and(Some(key))),
        );
    }
    // Whether a `cfg` applies is not known here, so it counts only where no flag can be lost.
    keys.iter().any(|key| *key == target.triple || key.starts_with("cfg(") && !has_build_flags)
}

/// As much of `.cargo/config.toml` as says where it has flags.
#[derive(Default, Deserialize)]
#[serde(default)]
struct CargoConfig {
    build: Table,
    /// By triple or `cfg(...)`.
    target: BTreeMap<String, Table>,
}

#[derive(Default, Deserialize)]
struct Table {
    rustflags: Option<IgnoredAny>,
}
