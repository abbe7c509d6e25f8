//! A probe's answer as flags for a C compiler and its linker.

use std::path::Path;

use crate::probe::host::Host;
use crate::probe::library::Link;
use crate::probe::target::{Format, System, Target};
use crate::probe::{stand_in, startup};
use crate::{Error, Kind, Library};

pub fn compiler(library: &Library, target: &Target) -> Result<Vec<String>, Error> {
    let option = if target.system == System::Msvc { "/I" } else { "-I" };
    let folders = library.headers.compiler_folders(library.work_dir.as_deref())?;
    Ok(folders.iter().map(|folder| format!("{option}{}", slashed(folder))).collect())
}

/// This builds the stand-in, if that was chosen.
pub fn linker(host: &Host, library: &mut Library, target: &Target) -> Result<Vec<String>, Error> {
    let framework = ["-framework".to_owned(), "OpenCL".to_owned()];
    let mut flags = match &library.link {
        Link::SystemFramework(_) => framework.into(),
        Link::File(fit) if fit.kind() == Kind::Framework && fit.path != fit.file => {
            let folder = fit.path.parent();
            folder
                .map(|folder| format!("-F{}", slashed(folder)))
                .into_iter()
                .chain(framework)
                .collect()
        }
        Link::File(fit) => for_file(host, target, &fit.file),
        Link::StandIn { fallback } => {
            let archive = stand_in::build(host, target, fallback.as_deref())?;
            for_file(host, target, library.archive.insert(archive))
        }
    };
    for name in library.link.system_libraries(target) {
        flags.push(target.link_argument(name));
    }
    Ok(flags)
}

fn for_file(host: &Host, target: &Target, file: &Path) -> Vec<String> {
    let folder = file.parent().unwrap_or(file);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let searched_anyway = target.system.format() == Format::Elf
        && host.is_native(target)
        && startup::system_folders(host, target).first().is_some_and(|first| first == folder);
    match (target.system, &*name) {
        (System::Msvc, _) => vec![format!("/LIBPATH:{}", slashed(folder)), name.into_owned()],
        (_, "libOpenCL.so") if searched_anyway => vec!["-lOpenCL".to_owned()],
        // `-lOpenCL` tries these names before any other, so nothing else in the folder can win.
        (_, "libOpenCL.so" | "libOpenCL.dll.a") => {
            vec![format!("-L{}", slashed(folder)), "-lOpenCL".to_owned()]
        }
        _ => vec![slashed(file)],
    }
}

/// Windows' compilers take forward slashes, which shells leave alone.
pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}
