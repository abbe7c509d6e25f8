//! Matches registrations to files, and finds the drivers that nothing registers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::disk::{self, Disk, same_file};
use super::registrations::{self, SYSTEM_FOLDER};
use crate::doctor::facts::driver::Driver;
use crate::doctor::facts::known::{self, stem};
use crate::doctor::facts::loader::LoaderKind;
use crate::doctor::facts::machine::{LoaderState, Machine};
use crate::doctor::facts::registration::{Origin, Registration, RegistrationState};
use crate::icd::names::NAMES;

pub fn gather(disk: &Disk<'_>, machine: &mut Machine) {
    machine.vendors = registrations::vendors(&machine.variables, &machine.loader);
    (machine.layers_folder, machine.layers) = registrations::layers(machine);
    for registration in registrations::drivers(machine) {
        add(disk, machine, registration);
    }
    for name in known::file_names().map(OsStr::new) {
        let library = match disk.on_the_path(name).is_empty() {
            false => Some(name.to_owned()),
            true => disk.off_the_path(name).next().map(Into::into),
        };
        if let Some(library) = library {
            add(disk, machine, unregistered(&library));
        }
    }
    for mut driver in std::mem::take(&mut machine.drivers) {
        driver.registrations.sort_by(|a, b| a.state.cmp(&b.state));
        if driver.first().state != RegistrationState::TurnedOff {
            machine.drivers.push(driver);
        } else if driver.file.is_some() {
            machine.turned_off.push(driver.first().clone());
        }
    }
}

fn unregistered(library: &OsStr) -> Registration {
    let state = RegistrationState::Unregistered;
    Registration { library: library.to_owned(), origin: Origin::Disk, state }
}

fn add(disk: &Disk<'_>, machine: &mut Machine, registration: Registration) {
    if registration.library.is_empty() {
        return machine.blank.push(registration);
    }
    let mut driver = Driver::new(registration);
    let mut files = disk.on_the_path(&driver.name);
    // conda's loader has its own folder on its run path, where a child would not look.
    let own_folder = machine.loader.own_folder.as_deref();
    if files.is_empty() && own_folder.is_some_and(|own| own != Path::new(SYSTEM_FOLDER)) {
        let beside = machine.loader.path.with_file_name(&driver.name);
        if beside.is_file() {
            driver.name = beside.clone().into();
            files.push(beside);
        }
    }
    // The system passes over files for other processors.
    let loads = |file: &&PathBuf| files.len() > 1 && disk.fault(file).is_none();
    driver.file = files.iter().find(loads).or(files.first()).cloned();
    driver.real_file = driver.file.as_ref().and_then(|file| file.canonicalize().ok());

    let is_same = |known: &&mut Driver| match (&known.real_file, &driver.real_file) {
        (Some(known), Some(file)) => known == file,
        _ => known.name == driver.name,
    };
    match machine.drivers.iter_mut().find(is_same) {
        Some(known) => known.registrations.append(&mut driver.registrations),
        None => machine.drivers.push(driver),
    }
}

/// Searches the disk for what the drivers and the loader lack, and for more drivers. Gives all that it found.
pub fn search(disk: &Disk<'_>, machine: &mut Machine) -> Vec<PathBuf> {
    machine.spare_folders = disk.spare_folders();
    for driver in machine.drivers.iter_mut().filter(|driver| !driver.alone.opened()) {
        driver.file_fault = driver.file.as_deref().and_then(|file| disk.fault(file));
        driver.missing_dependency = disk::missing_dependency(&driver.alone);
    }

    let mut names = vec![NAMES[0]];
    let mut folders = Vec::new();
    let mut stems = Vec::from_iter(known::file_names().map(|name| stem(name.as_ref())));
    for driver in &machine.drivers {
        names.extend(driver.missing_dependency.iter().map(|dependency| dependency.name.as_str()));
        folders.extend(driver.file.as_deref().and_then(Path::parent));
        stems.push(stem(&driver.name));
    }
    if let LoaderState::Broken { file, missing_dependency: Some(lacked) } = &machine.loader_state {
        names.push(&lacked.name);
        folders.extend(file.parent());
    }
    folders.dedup();
    let found = disk.search(&folders, &|name| {
        names.contains(&name) || name.contains(".so") && stems.contains(&stem(name.as_ref()))
    });

    let registered =
        Vec::from_iter(machine.read_drivers().filter_map(|driver| driver.file.clone()));
    for driver in &mut machine.drivers {
        driver.missing_dependency.iter_mut().for_each(|lacked| disk::locate(lacked, &found));
        driver.copies = copies(disk, driver, &found, &registered);
    }
    let takes_drivers = machine.loader.kind != LoaderKind::Other;
    for name in known::file_names().filter(|_| takes_drivers).map(|name| stem(name.as_ref())) {
        let present = machine.drivers.iter().map(Driver::first).chain(&machine.turned_off);
        let is_new = present.map(|other| stem(&other.library)).all(|other| other != name);
        if let Some(file) = found.iter().find(|file| is_new && stem(file.as_ref()) == name) {
            add(disk, machine, unregistered(file.as_ref()));
        }
    }
    found
}

/// The files of a driver's library that are not in use. One on the library path goes by its name.
fn copies(disk: &Disk<'_>, driver: &Driver, found: &[PathBuf], in_use: &[PathBuf]) -> Vec<PathBuf> {
    let own = stem(&driver.name);
    let file_name = Path::new(&driver.name).file_name();
    let names =
        known::file_names().map(|name| name.as_ref()).chain(file_name).filter(|n| stem(n) == own);
    let by_name = names.filter_map(|name| Some((name.into(), disk.on_the_path(name).pop()?)));
    let by_path = found.iter().filter(|file| stem(file.as_ref()) == own);

    let mut seen = Vec::from_iter(in_use.iter().chain(&driver.file).cloned());
    let mut copies = Vec::new();
    for (name, file) in by_name.chain(by_path.map(|file| (file.clone(), file.clone()))) {
        if !seen.iter().any(|other| same_file(other, &file)) {
            seen.push(file);
            copies.push(name);
        }
    }
    copies
}
