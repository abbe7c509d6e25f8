//! Which ICD loader a linked program gets, and which others are installed.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::disk::{self, Disk, same_file};
use super::facts::{
    Loader, LoaderKind, LoaderState, Loaders, Run, VENDOR_PATH, VENDORS, Variables,
    has_a_loaders_name,
};
use super::permissions::{has_trusted_libraries, is_trusted};
use super::registrations::SYSTEM_FOLDER;
use crate::command::child::protocol::Job;
use crate::command::child::supervisor;
use crate::opencl::icd::names::{NAMES, PATH_VARIABLE};
use crate::text::trimmed;

/// Loaders have well under 1 MB; what is larger is a driver that serves as one.
const MAX_LOADER_BYTES: u64 = 8 << 20;

/// Also gives the run that opened the loader, or tried to. `own` is the one that the user's program loads.
pub fn examine(
    disk: &Disk<'_>,
    variables: &Variables,
    own: Option<&Path>,
    timeout: Duration,
) -> (Loaders, Run) {
    let open = |name: Option<&OsStr>| {
        let assignment = name.map(|name| (PATH_VARIABLE.to_owned(), Some(name.to_owned())));
        supervisor::run_unwatched(&Job::Identify, assignment.as_slice(), timeout)
    };
    let soname = OsStr::new(NAMES[0]);
    let mut files = disk.on_the_path(soname);
    files.retain(|file| disk.fault(file).is_none());
    // A linked program knows only the soname; `runtime` would go on to the other names.
    let linked_name = (disk.is_elf() && !files.is_empty()).then(|| soname.to_owned());
    let own =
        own.filter(|own| !disk.is_elf() || files.first().is_none_or(|it| !same_file(it, own)));
    let linked_name = own.map(OsString::from).or(linked_name);
    files.splice(..0, own.map(Path::to_owned));
    let named = variables.get(PATH_VARIABLE).map(trimmed).filter(|name| !name.is_empty());
    if let Some(named) = named {
        files = disk.on_the_path(named);
    }

    let run = open(named.or(linked_name.as_deref()));
    let lacks_unversioned_name = linked_name.as_deref() == Some(soname)
        && disk.on_the_path("libOpenCL.so".as_ref()).is_empty();
    let (state, linked_name, run) = if run.opened() {
        (LoaderState::Loaded, linked_name, run)
    } else if let Some(found) = (cfg!(windows) && named.is_none())
        .then(|| files.iter().map(|file| open(Some(file.as_ref()))).find(Run::opened))
        .flatten()
    {
        (LoaderState::OnlyOnPath, found.file.clone().map(OsString::from), found)
    } else {
        // The system's error names the library that is missing, but not the file that needs it.
        let broken = files.into_iter().find(|file| !open(Some(file.as_ref())).opened());
        (broken.map_or(LoaderState::Missing, LoaderState::Broken), linked_name, run)
    };
    let used = run.file.as_deref().map_or_else(|| usual_loader(disk), read);
    let loaders = Loaders { state, used, linked_name, others: Vec::new(), lacks_unversioned_name };
    let on_the_path = NAMES.iter().flat_map(|name| disk.on_the_path(name.as_ref()));
    (with_others(disk, loaders, on_the_path.chain(disk.off_the_path(soname))), run)
}

/// Loaders export all that a driver does.
pub fn is_one(file: &Path) -> bool {
    let is_small = file.metadata().is_ok_and(|it| it.len() < MAX_LOADER_BYTES);
    has_a_loaders_name(file) || is_small && read(file).kind != LoaderKind::Other
}

pub fn read(path: &Path) -> Loader {
    let bytes = disk::head(path, MAX_LOADER_BYTES).unwrap_or_default();
    #[cfg(windows)]
    return Loader {
        is_elevated: super::windows::is_elevated(),
        ..Loader::from_bytes(path, &bytes)
    };
    #[cfg(not(windows))]
    return Loader::from_bytes(path, &bytes);
}

/// What installing a loader would bring, so that the drivers can be judged without one.
pub fn usual_loader(disk: &Disk<'_>) -> Loader {
    if disk.is_elf() {
        Loader {
            kind: LoaderKind::OclIcd,
            own_folder: Some(SYSTEM_FOLDER.into()),
            variables: vec![VENDORS, VENDOR_PATH],
            ..Loader::default()
        }
    } else if cfg!(windows) {
        Loader { kind: LoaderKind::Khronos, ..Loader::default() }
    } else {
        Loader::default()
    }
}

/// Adds those of the files that are new, and that a trial could safely load.
pub fn with_others(
    disk: &Disk<'_>,
    mut loaders: Loaders,
    files: impl Iterator<Item = PathBuf>,
) -> Loaders {
    let in_use = match &loaders.state {
        LoaderState::Broken(file) => file,
        _ => &loaders.used.path,
    };
    let is_safe = |file: &Path| {
        let is_safe =
            |folder: &Path| disk.is_system_folder(folder) || has_trusted_libraries(folder);
        is_trusted(file) && file.parent().is_some_and(is_safe)
    };
    for file in files {
        let others = loaders.others.iter().map(|other| &other.path);
        let is_known = others.chain([in_use]).any(|known| same_file(known, &file));
        if !is_known && disk.fault(&file).is_none() && is_safe(&file) {
            loaders.others.push(read(&file));
        }
    }
    loaders
}
