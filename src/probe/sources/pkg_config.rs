//! Asks pkg-config, through the crate of that name, which reads the environment itself.

use super::place::Places;
use crate::probe::guard::{Answer, Folders};

const TOOL: &str = "pkg-config";

pub(super) fn search(places: &mut Places<'_>) {
    let (host, target) = (places.host, places.target);
    let variable = |name| host.env.tool_variable(target, name);
    let told_of_the_target =
        variable("PKG_CONFIG").is_some() | variable("PKG_CONFIG_SYSROOT_DIR").is_some();
    // Decided here: outside Cargo the crate takes every build for a native one.
    let allowed = host.is_native(target)
        || variable("PKG_CONFIG_ALLOW_CROSS").map_or(told_of_the_target, |value| value != "0");
    if !allowed || host.env.variable("OPENCL_NO_PKG_CONFIG").is_some() || !host.runs_tools() {
        host.log.step(format_args!("{TOOL}: turned off, or not set up for this target"));
        return;
    }
    // Read only to be watched.
    variable("PKG_CONFIG_PATH");
    variable("PKG_CONFIG_LIBDIR");

    if let Some(folders) = places.ask(TOOL, Box::new(ask)) {
        let first = folders.libraries.first().cloned();
        places.add(TOOL, folders, first.as_deref());
    }
}

/// Only the folders count: CUDA's file says `-lopencl`, in the wrong case.
fn ask() -> Answer {
    let mut config = pkg_config::Config::new();
    config.cargo_metadata(false).env_metadata(false).statik(false);
    let found = config.probe("OpenCL").map_err(|error| match error {
        pkg_config::Error::ProbeFailure { .. } => "it does not know OpenCL".to_owned(),
        other => other.to_string(),
    })?;
    let mut libraries = found.link_paths;
    for file in found.link_files {
        libraries.extend(file.parent().map(Into::into));
    }
    Ok(Folders { libraries, includes: found.include_paths })
}
