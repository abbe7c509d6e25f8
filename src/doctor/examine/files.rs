//! Looks at what a fix may change, and at this user's rights there.

use std::collections::BTreeSet;
use std::path::Path;

use super::disk::files_in;
use crate::doctor::facts::files::Files;
use crate::doctor::facts::machine::Machine;
use crate::doctor::facts::registration::Origin;

/// The folders that a fix may change, with their entries and the folders above them.
pub fn around_registrations(machine: &Machine) -> Files {
    let drivers = machine.drivers.iter().flat_map(|driver| &driver.registrations);
    let all = drivers.chain(&machine.blank).chain(&machine.turned_off).chain(&machine.layers);
    let of_files = all.filter_map(|registration| match &registration.origin {
        Origin::File(file) => file.parent(),
        _ => None,
    });
    let read = machine.vendors.folder().into_iter().chain(machine.loader.own_folder.as_deref());
    let has_sudo =
        machine.variables.list("PATH").iter().any(|bin| Path::new(bin).join("sudo").exists());
    let mut files = Files { is_root_without_sudo: is_root() && !has_sudo, ..Files::default() };
    for folder in BTreeSet::from_iter(of_files.chain(read)) {
        let paths = folder.ancestors().map(Path::to_owned).chain(files_in(folder));
        for path in paths.filter(|path| path.symlink_metadata().is_ok()) {
            files.paths.insert(path.clone(), may_write(&path));
        }
    }
    files
}

fn is_root() -> bool {
    #[cfg(unix)]
    // SAFETY: it takes nothing and cannot fail.
    return unsafe { libc::geteuid() } == 0;
    #[cfg(not(unix))]
    return false;
}

#[cfg(unix)]
fn may_write(path: &Path) -> bool {
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes());
    // SAFETY: the path ends in a zero.
    path.is_ok_and(|path| unsafe { libc::access(path.as_ptr(), libc::W_OK) } == 0)
}

#[cfg(not(unix))]
fn may_write(_: &Path) -> bool {
    true
}
