//! All the facts together, and which devices they add up to.

use std::ffi::OsString;
use std::path::PathBuf;

use super::driver::{Dependency, Driver};
use super::files::Files;
use super::hardware::{Hardware, Vendor};
use super::loader::Loader;
use super::registration::{Registration, Vendors};
use super::run::{DeviceFacts, Ending, Run};
use super::variables::Variables;
use crate::advice::Family;

#[derive(Debug)]
pub struct Machine {
    pub family: Family,
    pub variables: Variables,
    pub build_fault: Option<BuildFault>,

    pub loader_state: LoaderState,
    /// The loader that a linked program gets. If that does not load, the usual one for this system.
    pub loader: Loader,
    /// The `OPENCL_DYLIB_PATH` under which a child gets the loader of a linked program.
    pub linked_loader: Option<OsString>,
    pub other_loaders: Vec<Loader>,
    /// What a linked program sees.
    pub through_loader: Run,
    /// What the stand-in and `runtime` see, if a linked program gets no platform.
    pub through_fallback: Run,

    pub vendors: Vendors,
    pub drivers: Vec<Driver>,
    /// Files that name no library at all.
    pub blank: Vec<Registration>,
    /// Installed drivers that somebody turned off. They are never opened.
    pub turned_off: Vec<Registration>,
    pub layers: Vec<Registration>,
    pub layers_folder: Option<PathBuf>,

    /// The system's own library folder, where `LD_LIBRARY_PATH` has a say.
    pub system_folder: Option<PathBuf>,
    /// Folders with libraries that the dynamic linker may not know.
    pub spare_folders: Vec<PathBuf>,
    pub files: Files,
    pub hardware: Hardware,
}

#[derive(Debug)]
pub enum BuildFault {
    Fails { message: String, variable: Option<String> },
    LinksCygwinLoader(PathBuf),
}

#[derive(Debug)]
pub enum LoaderState {
    Loaded,
    /// On Windows: linked programs find it, and those that load OpenCL at run time do not.
    OnlyOnPath,
    /// The file that a program would get does not load.
    Broken {
        file: PathBuf,
        missing_dependency: Option<Dependency>,
    },
    Missing,
}

impl Machine {
    /// A machine with nothing on it.
    pub fn new(family: Family) -> Self {
        Self {
            family,
            variables: Variables::default(),
            build_fault: None,
            loader_state: LoaderState::Missing,
            loader: Loader::default(),
            linked_loader: None,
            other_loaders: Vec::new(),
            through_loader: Run::default(),
            through_fallback: Run::default(),
            vendors: Vendors::None,
            drivers: Vec::new(),
            blank: Vec::new(),
            turned_off: Vec::new(),
            layers: Vec::new(),
            layers_folder: None,
            system_folder: None,
            spare_folders: Vec::new(),
            files: Files::default(),
            hardware: Hardware::default(),
        }
    }

    pub fn has_loader(&self) -> bool {
        matches!(self.loader_state, LoaderState::Loaded | LoaderState::OnlyOnPath)
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        let alone = self.drivers.iter().map(|driver| &driver.alone);
        alone.chain([&self.through_loader, &self.through_fallback])
    }

    /// Why a child process could not do its work, if one could not.
    pub fn not_started(&self) -> Option<&str> {
        self.runs().find_map(|run| match &run.ending {
            Ending::NotStarted(why) => Some(why.as_str()),
            _ => None,
        })
    }

    pub fn read_drivers(&self) -> impl Iterator<Item = &Driver> {
        self.drivers.iter().filter(|driver| driver.is_read())
    }

    /// The devices of the registered drivers, each opened alone.
    pub fn registered_devices(&self) -> impl Iterator<Item = &DeviceFacts> {
        let working = self.read_drivers().filter(|driver| driver.has_device());
        working.flat_map(|driver| &driver.alone.devices)
    }

    /// The devices that a linked program gets, or would if it survived the listing.
    pub fn shown(&self) -> Vec<&DeviceFacts> {
        let run = &self.through_loader;
        if run.is_fatal() {
            return self.registered_devices().filter(|_| self.has_loader()).collect();
        }
        let tested = Vec::from_iter(self.registered_devices().filter(|device| run.has(device)));
        let others = run.devices.iter().filter(|shown| !tested.iter().any(|d| d.is(shown)));
        tested.iter().copied().chain(others).collect()
    }

    pub fn shows(&self, device: &DeviceFacts) -> bool {
        self.shown().iter().any(|shown| shown.is(device))
    }

    /// The devices that any program gets.
    pub fn devices(&self) -> Vec<&DeviceFacts> {
        let mut devices = self.shown();
        if devices.is_empty() {
            // A driver that crashes in a kernel leaves the others untested there, but not alone.
            let alone = |device| self.registered_devices().find(|own| own.is(device));
            let reached = self.through_fallback.devices.iter();
            devices.extend(reached.map(|device| alone(device).unwrap_or(device)));
        }
        devices
    }

    pub fn has_gpu(&self) -> bool {
        self.devices().iter().any(|device| device.is_gpu())
    }

    /// The vendors of which the system shows a GPU, and no driver has one, be it registered or not.
    pub fn unreached_vendors(&self) -> Vec<Vendor> {
        let gpus = Vec::from_iter(self.runs().flat_map(|run| &run.devices).filter(|d| d.is_gpu()));
        let is_unreached = |vendor: &Vendor| {
            self.hardware.gpu(*vendor).is_some()
                && gpus.iter().all(|gpu| Vendor::of(gpu.vendor_id) != Some(*vendor))
        };
        Vendor::ALL.into_iter().filter(is_unreached).collect()
    }
}
