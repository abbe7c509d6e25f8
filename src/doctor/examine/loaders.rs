//! Which ICD loader a linked program gets, and which others are installed.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::disk::{self, Disk, same_file};
use super::registrations::SYSTEM_FOLDER;
use crate::doctor::child::protocol::Job;
use crate::doctor::child::supervisor::{self, Change};
use crate::doctor::facts::loader::{Loader, LoaderKind};
use crate::doctor::facts::machine::{LoaderState, Machine};
use crate::doctor::facts::run::Run;
use crate::doctor::facts::variables::{VENDOR_PATH, VENDORS, Variables};
use crate::icd::names::{NAMES, PATH_VARIABLE};
use crate::text::trimmed;

/// Loaders have well under 1 MB; what is larger is a driver that serves as one.
const MAX_LOADER_BYTES: u64 = 8 << 20;

/// The variables that make a job open the loader of a linked program, unless the user names one.
pub fn as_linked(machine: &Machine, variables: &Variables, job: &Job) -> Vec<Change> {
    let applies = matches!(job, Job::Loader { .. }) && !variables.is_set(PATH_VARIABLE);
    let name = machine.linked_loader.clone().filter(|_| applies);
    Vec::from_iter(name.map(|name| (PATH_VARIABLE.to_owned(), Some(name))))
}

pub fn identify(disk: &Disk<'_>, machine: &mut Machine, timeout: Duration) {
    let open = |name: Option<&OsStr>| {
        let change = name.map(|name| (PATH_VARIABLE.to_owned(), Some(name.to_owned())));
        supervisor::run(&Job::Identify, change.as_slice(), timeout)
    };
    let soname = OsStr::new(NAMES[0]);
    let mut files = disk.on_the_path(soname);
    files.retain(|file| disk.fault(file).is_none());
    // A linked program knows only the soname; `runtime` would go on to the other names.
    machine.linked_loader = (disk.is_elf() && !files.is_empty()).then(|| soname.to_owned());
    let named = machine.variables.get(PATH_VARIABLE).map(trimmed).filter(|name| !name.is_empty());
    if let Some(named) = named {
        files = disk.on_the_path(named);
    }

    let mut run = open(named.or(machine.linked_loader.as_deref()));
    machine.loader_state = if run.opened() {
        LoaderState::Loaded
    } else if let Some(found) = (cfg!(windows) && named.is_none())
        .then(|| files.iter().map(|file| open(Some(file.as_ref()))).find(Run::opened))
        .flatten()
    {
        machine.linked_loader = found.file.clone().map(OsString::from);
        run = found;
        LoaderState::OnlyOnPath
    } else {
        // The system's error names the library that is missing, but not the file that needs it.
        match files.into_iter().find(|file| !open(Some(file.as_ref())).opened()) {
            Some(file) => {
                LoaderState::Broken { file, missing_dependency: disk::missing_dependency(&run) }
            }
            None => LoaderState::Missing,
        }
    };
    machine.loader = run.file.as_deref().map_or_else(|| usual_loader(disk), read);
    machine.through_loader = run;
}

fn read(path: &Path) -> Loader {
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
fn usual_loader(disk: &Disk<'_>) -> Loader {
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

/// The files that may be loaders, as far as is known without a search.
pub fn candidates(disk: &Disk<'_>) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(NAMES.iter().flat_map(|name| disk.on_the_path(name.as_ref())));
    files.extend(disk.off_the_path(NAMES[0].as_ref()));
    files
}

pub fn add_others(disk: &Disk<'_>, machine: &mut Machine, files: Vec<PathBuf>) {
    let in_use = match &machine.loader_state {
        LoaderState::Broken { file, .. } => file,
        _ => &machine.loader.path,
    };
    for file in files {
        let others = machine.other_loaders.iter().map(|other| &other.path);
        let is_known = others.chain([in_use]).any(|known| same_file(known, &file));
        if !is_known && disk.fault(&file).is_none() {
            machine.other_loaders.push(read(&file));
        }
    }
}

pub fn take_in_search(disk: &Disk<'_>, machine: &mut Machine, found: &[PathBuf]) {
    add_others(disk, machine, found.iter().filter(|f| f.ends_with(NAMES[0])).cloned().collect());
    if let LoaderState::Broken { missing_dependency: Some(dependency), .. } =
        &mut machine.loader_state
    {
        disk::locate(dependency, found);
    }
}
