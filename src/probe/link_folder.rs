//! The private folder through which `-lOpenCL` reaches exactly the chosen file.
//!
//! The file's own folder is never put on the search path: it may hold a wrong `OpenCL` that would win,
//! and its other libraries would change the rest of the user's link. `cargo run` puts this folder on
//! the library path, so no file in it may pass for a loader and not be one.

use std::path::{Path, PathBuf};

use super::fit::Fit;
use super::host::Host;
use super::library::Link;
use super::reason::speakable;
use super::target::{System, Target};
use super::{Kind, Library, generated, stand_in};
use crate::error::{Cause, Error};

/// Fills the folder and gives its path, if the library needs one.
pub(super) fn fill(
    host: &Host,
    target: &Target,
    out_dir: &Path,
    library: &mut Library,
) -> Result<Option<PathBuf>, Error> {
    let below = Path::new("opencl-link").join("lib");
    let folder = out_dir.join(&below);
    speakable(&folder).map_err(|_| Cause::UnspeakableOutDir { folder: out_dir.to_owned() })?;
    // A stale file would silently beat a new one.
    generated::remove(&folder)?;

    match &library.link {
        Link::SystemFramework(_) => Ok(None),
        Link::File(fit) => {
            place(target, fit, &folder)?;
            Ok(Some(outside(out_dir).join(below)))
        }
        Link::StandIn { fallback } => {
            let archive = stand_in::build(host, target, fallback.as_deref())?;
            let plain = folder.join(match target.system {
                System::MacOs => "OpenCL.framework/OpenCL".to_owned(),
                _ => archive_name(target, "OpenCL"),
            });
            generated::copy(&archive, &plain)?;
            generated::copy(
                &archive,
                &folder.join(archive_name(target, &stand_in::versioned_name())),
            )?;
            library.archive = Some(plain);
            Ok(Some(folder))
        }
    }
}

pub(super) fn archive_name(target: &Target, library: &str) -> String {
    match target.system {
        System::Msvc => format!("{library}.lib"),
        _ => format!("lib{library}.a"),
    }
}

fn place(target: &Target, fit: &Fit, folder: &Path) -> Result<(), Error> {
    let is_stub = fit.file.extension().is_some_and(|end| end.eq_ignore_ascii_case("tbd"));
    let name = match (target.system, fit.kind()) {
        // As a framework, so that other crates' `-framework OpenCL` finds it too.
        (System::MacOs, _) if is_stub => "OpenCL.framework/OpenCL.tbd".to_owned(),
        (System::MacOs, _) => "OpenCL.framework/OpenCL".to_owned(),
        (System::MinGw | System::Cygwin, Kind::Shared) => "libOpenCL.dll".to_owned(),
        // Its linker reads no scripts.
        (System::Solaris, Kind::Shared) => "libOpenCL.so".to_owned(),
        _ => archive_name(target, "OpenCL"),
    };
    let file = fit.file.display().to_string();
    // A script has no way to write a quote; linkers know a copy by its contents, whatever its name.
    if fit.kind() == Kind::Shared && name.ends_with(".a") && !file.contains('"') {
        return generated::write(&folder.join(name), format!("INPUT(\"{file}\")\n").as_bytes());
    }
    generated::copy(&fit.file, &folder.join(name))
}

/// `out_dir`, spelled so that it does not start with itself.
///
/// Cargo puts search paths that start with a script's `OUT_DIR` before all others. Keeping that rank
/// for the stand-in alone is what makes it win when the crates of one build choose differently.
fn outside(out_dir: &Path) -> PathBuf {
    let detour = || {
        let parent = out_dir.parent()?;
        Some(parent.join("..").join(parent.file_name()?).join(out_dir.file_name()?))
    };
    detour().filter(|path| path.is_dir()).unwrap_or_else(|| out_dir.to_owned())
}
