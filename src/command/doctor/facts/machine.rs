//! All the facts together, and which devices they add up to.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::{
    Clues, DeviceFacts, Driver, DriverKind, Ending, Files, Hardware, Loader, LoaderKind, Loaders,
    Program, Registrations, Run, Surroundings, Twins, Variables, Vendor,
};
use crate::runtime::{DeviceKind, select};

/// Each field is what one examination returned.
#[derive(Debug)]
pub struct Machine {
    pub timeout: Duration,
    pub program: Option<Program>,
    pub surroundings: Surroundings,
    pub variables: Variables,
    pub hardware: Hardware,
    pub build_fault: Option<BuildFault>,
    pub loaders: Loaders,
    pub registrations: Registrations,
    pub drivers: Vec<Driver>,
    pub listings: Listings,
    pub files: Files,
    pub clues: Clues,
}

#[derive(Debug)]
pub enum BuildFault {
    Fails { message: String, variable: Option<String> },
    LinksCygwinLoader(PathBuf),
}

/// The devices as programs list them.
#[derive(Debug, Default)]
pub struct Listings {
    /// What a linked program sees.
    pub linked: Run,
    /// What the stand-in and `runtime` see, if a linked program gets no platform.
    pub fallback: Run,
    /// What the programs of the active environment see, through its own loaders.
    pub environments: Vec<(Loader, Run)>,
}

impl Machine {
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        let alone = self.drivers.iter().map(|driver| &driver.alone);
        alone.chain([&self.listings.linked, &self.listings.fallback])
    }

    /// Why a child process could not do its work, if one could not.
    pub fn not_started(&self) -> Option<&str> {
        self.runs().find_map(|run| match &run.ending {
            Ending::NotStarted(why) => Some(why.as_str()),
            _ => None,
        })
    }

    /// A driver that hangs would cost each later child the whole limit, so those get what the others needed.
    pub fn later_timeout(&self) -> Duration {
        let runs = || self.drivers.iter().map(|driver| &driver.alone);
        let needed = runs().filter(|run| run.finished()).map(|run| run.opening_time * 4);
        let short = needed.fold((self.timeout / 4).max(Duration::from_millis(750)), Duration::max);
        if runs().any(Run::has_hung) { short.min(self.timeout) } else { self.timeout }
    }

    pub fn has_failed_program(&self) -> bool {
        self.program.as_ref().is_some_and(|program| program.run.error.is_some())
    }

    /// Whether the program loaded a library that has the name of one of these drivers.
    pub fn program_has_a_driver(&self) -> bool {
        let mut libraries = self.program.iter().flat_map(|program| &program.libraries);
        libraries.any(|file| self.drivers.iter().any(|driver| driver.is_named_like(file)))
    }

    pub fn changed_by_program(&self) -> impl Iterator<Item = &str> {
        self.program.iter().flat_map(|it| &it.run.settings.variables).map(|(name, _)| name.as_str())
    }

    /// Whether the fixes will be pasted into the shell of a user who has fewer rights than the doctor.
    pub fn is_under_sudo(&self) -> bool {
        self.surroundings.user.as_deref() == Some("root")
            && ["SUDO_USER", "DOAS_USER"].iter().any(|name| self.variables.is_set(name))
    }

    /// Whether `opencl-link run` has chosen the drivers.
    pub fn is_under_run(&self) -> bool {
        let name = self.registrations.vendors.folder().and_then(|it| it.file_name()?.to_str());
        self.variables.is_set(select::VARIABLE) && name.is_some_and(|it| it.starts_with("vendors-"))
    }

    pub fn read_drivers(&self) -> impl Iterator<Item = &Driver> {
        self.drivers.iter().filter(|driver| driver.is_read())
    }

    /// The devices of the registered drivers, each opened alone.
    pub fn registered_devices(&self) -> impl Iterator<Item = &DeviceFacts> {
        let working = self.read_drivers().filter(|driver| driver.has_device());
        working.flat_map(|driver| &driver.alone.devices)
    }

    /// The devices that a linked program gets, in its order, or would if it survived the listing.
    pub fn shown(&self) -> Vec<&DeviceFacts> {
        match &self.listings.linked {
            run if run.is_fatal() && self.loaders.has_one() => self.registered_devices().collect(),
            run => run.devices.iter().collect(),
        }
    }

    pub fn shows(&self, device: &DeviceFacts) -> bool {
        self.shown().iter().any(|shown| shown.is(device))
    }

    /// The devices that any program gets.
    pub fn devices(&self) -> Vec<&DeviceFacts> {
        let shown = self.shown();
        if shown.is_empty() { self.listings.fallback.devices.iter().collect() } else { shown }
    }

    pub fn has_gpu(&self) -> bool {
        self.devices().iter().any(|device| device.is_gpu())
    }

    /// Whether a fault that costs a GPU is only a warning. A program that failed may need just that one.
    pub fn can_spare_a_gpu(&self) -> bool {
        self.has_gpu() && !self.has_failed_program()
    }

    /// The vendors of which the system shows a GPU that no driver has, be it registered or not.
    pub fn unreached_vendors(&self) -> BTreeSet<Vendor> {
        let devices = Vec::from_iter(self.runs().flat_map(|run| &run.devices));
        let vendors = self.hardware.gpus.iter().map(|gpu| gpu.vendor);
        vendors.filter(|vendor| !devices.iter().any(|device| is_made_by(device, *vendor))).collect()
    }

    /// Whether the driver could be the one for that vendor's GPUs.
    pub fn may_serve(&self, driver: &Driver, vendor: Vendor) -> bool {
        match driver.kind() {
            Some(_) if driver.is_mesa() => vendor.name().is_some() && vendor != Vendor::NVIDIA,
            Some(_) => driver.vendor() == Some(vendor),
            None => self.drivers.iter().all(|other| other.vendor() != Some(vendor)),
        }
    }

    /// Whether the machine needs something from a driver that has no device.
    ///
    /// Packages bring drivers for hardware that is not there, and those are left alone.
    pub fn misses(&self, driver: &Driver) -> bool {
        let is_for_any_hardware =
            matches!(driver.kind(), None | Some(DriverKind::Mali | DriverKind::Adreno));
        let unreached = self.unreached_vendors();
        if !driver.first().is_intended() {
            let is_the_only_hope = self.devices().is_empty()
                && !self.drivers.iter().any(|d| d.first().is_intended() || d.has_device());
            return is_the_only_hope || driver.vendor().is_some_and(|v| unreached.contains(&v));
        }
        !driver.is_idle()
            || self.devices().is_empty()
            || !self.has_gpu() && (is_for_any_hardware || !unreached.is_empty())
            || !driver.is_mesa() && unreached.iter().any(|vendor| self.may_serve(driver, *vendor))
    }

    /// CUDA's loader takes the program itself for the driver of an empty `.icd` file, and calls itself.
    pub fn hangs_on_a_blank_file(&self) -> bool {
        self.listings.linked.has_hung()
            && self.loaders.used.kind == LoaderKind::Khronos
            && !self.registrations.blank.is_empty()
    }

    /// Whether programs do not get the driver now, none of its devices passes, and it has a rival.
    pub fn is_better_left_out(&self, driver: &Driver) -> bool {
        !driver.is_read() && driver.is_broken() && self.has_rival(Some(&driver.name))
    }

    /// Whether none of its devices passes, and `run`, which tests none, would prefer it to a working driver for that GPU.
    pub fn shadows_a_twin(&self, driver: &Driver) -> bool {
        driver.is_broken() && !Twins::of(self, driver).lesser.is_empty()
    }

    /// Whether a driver other than this one works, or is registered and may work after a fix.
    pub fn has_rival(&self, name: Option<&OsString>) -> bool {
        self.drivers.iter().filter(|it| Some(&it.name) != name).any(|it| {
            let may_be_mended = self.is_on_disk(it) && !it.has_device() && !it.is_mesa();
            it.may_work() || it.first().is_intended() && may_be_mended
        })
    }

    pub fn is_on_disk(&self, driver: &Driver) -> bool {
        driver.file.is_some() || !self.clues.of(driver).copies.is_empty()
    }

    /// Whether a driver deserves a closer look.
    pub fn is_failing(&self, driver: &Driver) -> bool {
        match driver.has_device() {
            true => driver.is_read() && driver.alone.fails_a_device(),
            false => self.misses(driver),
        }
    }
}

/// The drivers of small vendors give all sorts of ids, so one unknown vendor passes for another.
pub fn is_made_by(device: &DeviceFacts, vendor: Vendor) -> bool {
    let own = Vendor(device.vendor_id);
    device.kind != DeviceKind::Cpu
        && (own == vendor || own.known().is_none() && vendor.known().is_none())
}
