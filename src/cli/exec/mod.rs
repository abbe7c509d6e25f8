//! `opencl-link exec`.

mod cargo;
mod launch;
mod variables;
#[cfg(unix)]
mod wrappers;

use std::ffi::OsString;
use std::path::Path;

use self::variables::Variables;
use super::output::Exit;
use super::selection::{self, Selection};
use crate::error::Error;
use crate::host::Host;
use crate::host::cache::Cache;
use crate::host::mode::Mode;
use crate::host::paths::slashed;
use crate::inspect::library_path;
use crate::probe::library::Library;
use crate::target::{Format, System, Target};
use crate::text::quote;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// The command and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

/// It returns only if there is no SDK to run the command with.
pub(super) fn run(arguments: &Arguments) -> Exit {
    let host = Host::command_line();
    let mut selection = arguments.selection.clone();
    selection.target = selection.target.or_else(|| cargo::target(&host.env, &arguments.command));
    match prepare(&host, &selection) {
        Ok(variables) => launch::become_command(&host.env, &arguments.command, variables.changed()),
        Err(error) => selection::finish(Err(error), false),
    }
}

fn prepare<'a>(host: &'a Host, selection: &Selection) -> Result<Variables<'a>, Error> {
    let (library, sdk) = selection.sdk(host)?;
    selection::print_warnings(&library);
    // The folder is named after its contents, so every run gives a build the same paths.
    let folder = cache(host).folder("sdk", &sdk.files, &|_| Ok(()))?;
    let (target, include, lib) = (&sdk.target, folder.join("include"), folder.join("lib"));

    let mut variables = Variables::new(&host.env);
    variables.add_path("CPATH", &include);
    variables.add_path("CMAKE_PREFIX_PATH", &folder);
    variables.add_path("PKG_CONFIG_PATH", &lib.join("pkgconfig"));
    // The `pkg-config` crate reads the first of these that is set, in place of the plain one.
    let side = if host.is_native(target) { "HOST" } else { "TARGET" };
    for name in [
        format!("PKG_CONFIG_PATH_{}", target.triple),
        format!("PKG_CONFIG_PATH_{}", target.triple.replace('-', "_")),
        format!("{side}_PKG_CONFIG_PATH"),
    ] {
        if variables.is_set(&name) {
            variables.add_path(&name, &lib.join("pkgconfig"));
        }
    }
    if selection.mode != Mode::Auto && !variables.is_set("OPENCL_LINK_MODE") {
        variables.set("OPENCL_LINK_MODE", selection.mode.to_string());
    }

    if target.system == System::Msvc {
        variables.add_for_msvc("INCLUDE", "CL", "/I", &include);
        variables.add_for_msvc("LIB", "_LINK_", "/LIBPATH:", &lib);
    } else {
        variables.add_path("LIBRARY_PATH", &lib);
        // Setting flags has a price: it ends a Makefile's `LDFLAGS ?=`, and Cargo compiles afresh.
        let needs_flags = is_cross(host, target) || has_rival(host, target, &library);
        if needs_flags || variables.is_set("LDFLAGS") {
            variables.add_flag("LDFLAGS", &quote::flag(&format!("-L{}", slashed(&lib))));
        }
        if needs_flags {
            cargo::add_search_path(&mut variables, &host.env, target, &lib);
        }
    }
    #[cfg(unix)]
    if is_cross(host, target) {
        variables.add_path("PATH", &wrappers::write(&host.env, &cache(host), target, &folder)?);
    }
    Ok(variables)
}

/// The temporary folder, if the usual one has a name that would not survive: lists of paths cannot
/// hold a colon, and Autoconf and Cargo split their flags at spaces.
fn cache(host: &Host) -> Cache {
    let is_plain = |folder: &Path| {
        let is_plain = |c: char| c.is_alphanumeric() || "/._-+@".contains(c);
        folder.to_str().is_some_and(|text| text.chars().all(is_plain))
    };
    match host.cache() {
        Cache::Shared(Some(root)) if cfg!(unix) && !is_plain(&root) => Cache::Shared(None),
        usual => usual,
    }
}

/// Whether the target's compilers are cross compilers, which ignore `LIBRARY_PATH`.
fn is_cross(host: &Host, target: &Target) -> bool {
    !host.is_native(target) || host.is(System::Cygwin) != (target.system == System::Cygwin)
}

/// Whether the system has another `libOpenCL.so`. Clang, and some builds of GCC, look there before `LIBRARY_PATH`.
fn has_rival(host: &Host, target: &Target, library: &Library) -> bool {
    let chosen = library.path().and_then(|path| path.canonicalize().ok());
    let folders = library_path::system_folders(host, target);
    let first = folders.iter().find_map(|it| it.join("libOpenCL.so").canonicalize().ok());
    target.system.format() == Format::Elf && first.is_some() && first != chosen
}
