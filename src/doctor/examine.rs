//! Gathers the facts: the build's choice, the loader, each driver and each device. It judges nothing.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::hardware::{self, Gpu};
use super::installed::Disk;
use super::loader::{Loader, LoaderKind};
use super::registrations::{self, Origin, Registration, Standing, Variables, Vendors};
use crate::doctor::child::{self, DeviceFacts, Job, Seen};
use crate::host::Host;
use crate::icd::names::NAMES;
use crate::inspect::compatible;
use crate::{Config, Error, Library};

pub struct Machine {
    pub build: Result<Library, Error>,
    /// The loader that a program gets, or why there is none.
    pub loader: Result<Loader, String>,
    pub other_loaders: Vec<Loader>,
    pub variables: Variables,
    pub vendors: Vendors,
    pub drivers: Vec<Driver>,
    /// Files that name no library at all.
    pub blank: Vec<Registration>,
    /// What a program sees.
    pub through_loader: Seen,
    pub gpus: Vec<Gpu>,
}

/// One library, with every mention of it; the one that came nearest to working is first.
pub struct Driver {
    pub registrations: Vec<Registration>,
    pub file: Option<PathBuf>,
    pub seen: Seen,
}

impl Driver {
    pub fn first(&self) -> &Registration {
        &self.registrations[0]
    }

    pub fn is_read(&self) -> bool {
        self.first().standing == Standing::Read
    }

    /// The mentions that the loader acts on.
    pub fn read(&self) -> impl Iterator<Item = &Registration> {
        self.registrations.iter().filter(|mention| mention.standing == Standing::Read)
    }
}

impl Machine {
    /// Before any driver has been looked at.
    pub fn new(host: &Host, build: Result<Library, Error>, loader: Result<Loader, String>) -> Self {
        Self {
            build,
            loader,
            other_loaders: Vec::new(),
            variables: Variables::of(host),
            vendors: Vendors::Nothing,
            drivers: Vec::new(),
            blank: Vec::new(),
            through_loader: Seen::default(),
            gpus: hardware::gpus(host),
        }
    }

    /// The devices that a program gets, or would if no driver took it down.
    pub fn devices(&self) -> Vec<&DeviceFacts> {
        let registered = self.drivers.iter().filter(|driver| driver.is_read());
        let mut devices: Vec<_> = registered.flat_map(|driver| &driver.seen.devices).collect();
        if !self.through_loader.is_fatal() {
            devices
                .retain(|device| self.through_loader.devices.iter().any(|shown| shown.is(device)));
        }
        let unexplained =
            self.through_loader.devices.iter().filter(|shown| !devices.iter().any(|d| d.is(shown)));
        let unexplained: Vec<_> = unexplained.collect();
        [devices, unexplained].concat()
    }

    pub fn shows(&self, device: &DeviceFacts) -> bool {
        self.devices().iter().any(|shown| shown.is(device))
    }
}

pub fn machine(host: &Host, timeout: Duration, progress: &dyn Fn(String)) -> Machine {
    progress("looking for the loader".to_owned());
    let (identity, build) = std::thread::scope(|scope| {
        let identity = scope.spawn(|| child::run(&Job::Identify, &[], timeout));
        let build = Config::new().resolve_on(host);
        (identity.join().unwrap_or_default(), build)
    });
    let loader = match identity {
        Seen { opened: true, file, .. } => Ok(Loader::at(file.unwrap_or_default().as_ref())),
        Seen { error, ending, .. } => {
            Err(error.unwrap_or_else(|| format!("loading the OpenCL loader {ending}")))
        }
    };
    let mut machine = Machine::new(host, build, loader);
    let disk = host.machine.as_ref().map(|target| Disk { host, target });
    if let Some(disk) = &disk {
        machine.other_loaders = other_loaders(disk, &machine);
    }
    let Ok(loader) = machine.loader.clone() else {
        return machine;
    };
    if let Some(disk) = disk.filter(|_| loader.kind != LoaderKind::Other) {
        machine.vendors = machine.variables.vendors(&loader);
        gather_drivers(&disk, &loader, &mut machine);
    }

    progress(format!(
        "opening and testing each driver, at most {} s a step",
        timeout.as_secs_f64()
    ));
    let mut jobs = vec![Job::Loader { test: machine.drivers.is_empty() }];
    for driver in &machine.drivers {
        jobs.push(Job::Driver { test: driver.is_read(), library: name_to_open(driver) });
    }
    let mut results = child::side_by_side(&jobs, |job| child::run(job, &[], timeout)).into_iter();
    machine.through_loader = results.next().unwrap_or_default();
    for (driver, seen) in machine.drivers.iter_mut().zip(results) {
        driver.seen = seen;
    }

    // The loader may know drivers in ways that the doctor does not.
    let is_tested = |shown: &DeviceFacts| {
        machine
            .drivers
            .iter()
            .any(|driver| driver.is_read() && driver.seen.devices.iter().any(|d| d.is(shown)))
    };
    if !machine.drivers.is_empty() && !machine.through_loader.devices.iter().all(is_tested) {
        progress("testing the remaining devices".to_owned());
        machine.through_loader = child::run(&Job::Loader { test: true }, &[], timeout);
    }
    machine
}

/// The name as it is registered, unless only the loader's own run path, or Windows' `PATH`, finds it.
fn name_to_open(driver: &Driver) -> OsString {
    let beside_loader = driver.file.as_ref().filter(|_| driver.first().standing == Standing::Read);
    beside_loader.map_or_else(|| driver.first().library.clone(), Into::into)
}

fn gather_drivers(disk: &Disk<'_>, loader: &Loader, machine: &mut Machine) {
    let mut mentions = registrations::all(disk.host, loader, &machine.variables);
    for library in disk.drivers() {
        mentions.push(Registration {
            library,
            origin: Origin::Disk,
            standing: Standing::Unregistered,
        });
    }
    for mention in mentions {
        if mention.library.is_empty() {
            machine.blank.push(mention);
            continue;
        }
        let file = file_of(disk, loader, &mention.library);
        let is_same = |driver: &&mut Driver| match (&driver.file, &file) {
            (Some(known), Some(file)) => same_file(known, file),
            _ => driver.first().library == mention.library,
        };
        match machine.drivers.iter_mut().find(is_same) {
            Some(driver) => driver.registrations.push(mention),
            None => machine.drivers.push(Driver {
                registrations: vec![mention],
                file,
                seen: Seen::default(),
            }),
        }
    }
    for driver in &mut machine.drivers {
        driver.registrations.sort_by(|a, b| a.standing.cmp(&b.standing));
    }
    // What somebody turned off stays closed.
    machine.drivers.retain(|driver| driver.first().standing != Standing::TurnedOff);
}

/// The file that the loader would get: the system passes over those for other processors.
fn file_of(disk: &Disk<'_>, loader: &Loader, library: &OsString) -> Option<PathBuf> {
    let mut files = disk.on_the_path(library);
    // conda's loader has its own folder on its run path.
    if loader.own_folder.as_ref().is_some_and(|own| own != Path::new(registrations::SYSTEM_FOLDER))
    {
        files.extend(Some(loader.path.with_file_name(library)).filter(|file| file.is_file()));
    }
    let loads =
        |file: &&PathBuf| files.len() > 1 && compatible::loadable(disk.target, file).is_ok();
    files.iter().find(loads).or(files.first()).cloned()
}

fn other_loaders(disk: &Disk<'_>, machine: &Machine) -> Vec<Loader> {
    let mut files: Vec<PathBuf> =
        NAMES.iter().flat_map(|name| disk.on_the_path(name.as_ref())).collect();
    files.extend(disk.off_the_path(NAMES[0].as_ref()));
    if let Ok(library) = &machine.build {
        files.extend(
            library
                .path()
                .into_iter()
                .chain(library.rejected().iter().map(|r| r.path()))
                .map(Into::into),
        );
    }
    let mut loaders: Vec<Loader> = Vec::new();
    for file in files {
        let is_known =
            machine.loader.iter().chain(&loaders).any(|known| same_file(&known.path, &file));
        if !is_known && compatible::loadable(disk.target, &file).is_ok() {
            loaders.push(Loader::at(&file));
        }
    }
    loaders
}

fn same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
