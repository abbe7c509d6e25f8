//! Matches registrations to files, and adds the known drivers that nothing registers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::disk::Disk;
use super::facts::{
    Loader, LoaderKind, Loaders, NamedIn, Registration, RegistrationState, Registrations, Unopened,
    VENDORS, Variables, Vendors, VendorsFlaw, known,
};
use super::permissions::is_trusted;
use super::registrations::{self, SYSTEM_FOLDER};

pub fn installed(
    disk: &Disk<'_>,
    variables: &Variables,
    loaders: &Loaders,
) -> (Registrations, Vec<Unopened>) {
    let loader = &loaders.used;
    if loader.kind == LoaderKind::Other {
        return Default::default();
    }
    let is_gone =
        |name: &OsStr| disk.on_the_path(name).is_empty() && disk.off_the_path(name).count() == 0;
    let vendors = match &registrations::vendors(variables, loader) {
        Vendors::Library(name) if is_gone(name) => Vendors::Unusable(VendorsFlaw::Missing),
        vendors => vendors.clone(),
    };
    let (blank, named): (Vec<_>, Vec<_>) =
        (registrations::drivers(&disk.environments, variables, loaders, &vendors))
            .into_iter()
            .partition(|registration| registration.library.is_empty());
    let by_name = known::file_names().map(OsStr::new).filter_map(|name| {
        let on_the_path = disk.on_the_path(name);
        // Windows would look for a bare name in the current folder too, and `PATH` often has open folders.
        if !cfg!(windows) && !on_the_path.is_empty() {
            return Some(unregistered(name));
        }
        let trusted = on_the_path.into_iter().filter(|file| is_trusted(file));
        trusted.chain(disk.off_the_path(name)).next().map(|file| unregistered(file.as_ref()))
    });
    let (off, mut drivers): (Vec<_>, Vec<_>) =
        grouped(disk, loader, named.into_iter().chain(by_name))
            .into_iter()
            .partition(|driver| driver.registrations[0].state == RegistrationState::TurnedOff);
    let off = off.into_iter().filter(|driver| driver.file.is_some());

    // Such a file is the way to mend that registration, and no second driver.
    let is_lost = |it: &&Unopened| it.file.is_none() && it.registrations[0].is_intended();
    let lost = Vec::from_iter(drivers.iter().filter(is_lost).map(|it| known::stem(&it.name)));
    drivers.retain(|it| {
        it.registrations[0].state != RegistrationState::Unregistered
            || !lost.contains(&known::stem(&it.name))
    });

    let registrations = Registrations {
        has_flawed_own_folder: !matches!(vendors, Vendors::Folder { by: None, .. })
            && registrations::has_flawed_own_folder(loader),
        vendors,
        usual_folder: registrations::usual_folder(variables, loader).map(|(folder, _)| folder),
        blank,
        turned_off: off.map(|mut driver| driver.registrations.remove(0)).collect(),
        layers: registrations::layers(variables, loader),
    };
    (registrations, drivers)
}

pub fn unregistered(library: &OsStr) -> Registration {
    let state = RegistrationState::Unregistered;
    Registration { library: library.to_owned(), named_in: NamedIn::Nothing, state }
}

/// One driver for each library file, however many registrations name it.
pub fn grouped(
    disk: &Disk<'_>,
    loader: &Loader,
    registrations: impl Iterator<Item = Registration>,
) -> Vec<Unopened> {
    let mut drivers: Vec<Unopened> = Vec::new();
    for mut driver in registrations.filter(may_be_tried).map(|one| located(disk, loader, one)) {
        let is_same = |known: &&mut Unopened| match (&known.real_file, &driver.real_file) {
            (Some(known), Some(file)) => known == file,
            _ => known.name == driver.name,
        };
        match drivers.iter_mut().find(is_same) {
            Some(known) => known.registrations.append(&mut driver.registrations),
            None => drivers.push(driver),
        }
    }
    for driver in &mut drivers {
        // A user who asks for just this library wants it, though its file was turned off for the others.
        let ignored = RegistrationState::IgnoredVariable(VENDORS);
        if driver.registrations.iter().any(|it| it.state == ignored) {
            driver.registrations.retain(|it| it.state != RegistrationState::TurnedOff);
        }
        driver.registrations.sort_by(|a, b| a.state.cmp(&b.state));
    }
    drivers
}

/// No program opens a driver from a folder that the loader does not read, so nobody has vouched for it.
fn may_be_tried(registration: &Registration) -> bool {
    let library = Path::new(&registration.library);
    registration.state != RegistrationState::OtherFolder
        || registration.file().is_some_and(is_trusted)
            && (library.components().count() == 1 || is_trusted(library))
}

fn located(disk: &Disk<'_>, loader: &Loader, registration: Registration) -> Unopened {
    let mut name = registration.library.clone();
    let mut files = disk.on_the_path(&name);
    // The loader of conda or of a wheel has its own folder on its run path, where a child would not look.
    let is_moved = loader.own_folder.as_deref().is_some_and(|own| own != Path::new(SYSTEM_FOLDER));
    let neighbours = registration.file().into_iter().chain(is_moved.then_some(&*loader.path));
    let is_for_a_wheel = |file: &PathBuf| file.to_string_lossy().contains(".libs/");
    let mut beside = neighbours.map(|it| it.with_file_name(&name));
    let beside =
        beside.find(|it| it.is_file() && (is_moved || is_for_a_wheel(it)) && is_trusted(it));
    if let Some(beside) = beside.filter(|_| files.is_empty()) {
        name = beside.clone().into();
        files.push(beside);
    }
    // The system passes over files for other architectures.
    let loads = |file: &&PathBuf| files.len() > 1 && disk.fault(file).is_none();
    let file = files.iter().find(loads).or(files.first()).cloned();
    let real_file = file.as_ref().and_then(|file| file.canonicalize().ok());
    Unopened { registrations: vec![registration], name, file, real_file }
}
