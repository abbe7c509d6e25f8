//! Finds every device that a program could get, with its driver.

use std::borrow::Borrow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::system::System;
use crate::command::child::protocol::Job;
use crate::command::inventory::disk::same_file;
use crate::command::inventory::facts::{
    DeviceFacts, NamedIn, Registration, Registrations, Run, Unopened, VENDOR_PATH, VENDORS,
    Vendors, counterpart, known,
};
use crate::command::inventory::{drivers, hardware, search};
use crate::runtime::ranking::Candidate;
use crate::runtime::select::Wanted;

#[derive(Default)]
pub struct Survey {
    /// Each driver that was opened, and what it did.
    pub drivers: Vec<(OsString, Run)>,
    pub offers: Vec<Offer>,
    /// The user's variable that says where the drivers are. No other driver is looked for then.
    pub limited_by: Option<&'static str>,
    /// Each driver of `--without`, and whether it was met.
    pub without: Vec<(PathBuf, bool)>,
}

#[derive(Clone)]
pub struct Offer {
    pub device: DeviceFacts,
    /// Its driver's index, and its own among that driver's devices. `None` if only the loader knows it.
    pub place: Option<(usize, usize)>,
    /// `--without` may mean its driver, so it only holds its index.
    pub is_left_out: bool,
}

impl Borrow<DeviceFacts> for &Offer {
    fn borrow(&self) -> &DeviceFacts {
        &self.device
    }
}

/// Keeps the platforms of two drivers apart.
const PLATFORMS_PER_DRIVER: usize = 1000;

impl Survey {
    pub fn of(system: &System<'_>, wanted: &Wanted, without: &[PathBuf]) -> Self {
        let System { disk, variables, loaders, .. } = system;
        let (registrations, installed) = drivers::installed(disk, variables, loaders);
        let limited_by = [VENDORS, VENDOR_PATH].into_iter().find(|name| match *name {
            // Left empty, it makes Khronos' loader take no driver.
            VENDORS => variables.get(name).is_some(),
            _ => variables.is_set(name),
        });
        let without = without.iter().map(|driver| (driver.clone(), false)).collect();
        let mut survey = Self { limited_by, without, ..Self::default() };
        survey.open(system, &registrations, &installed);

        let lacks_a_gpu = || !survey.has_gpu() && !hardware::examine().gpus.is_empty();
        if limited_by.is_none() && (survey.among(wanted).is_empty() || lacks_a_gpu()) {
            let off = registrations.turned_off.iter().map(|it| it.library.as_os_str());
            let present = Vec::from_iter(installed.iter().map(|it| it.name.as_os_str()).chain(off));
            let more = search::for_more(disk, variables, loaders, &present, !survey.has_gpu());
            // What only looks like a driver may hang a loader, so it is first opened without one.
            let alone =
                |it: &Unopened| (Job::Driver { test: false, library: it.name.clone() }, Vec::new());
            let runs = system.list_each(&Vec::from_iter(more.unknown.iter().map(alone)));
            let has_gpu =
                |(it, run): (_, Run)| run.devices.iter().any(DeviceFacts::is_gpu).then_some(it);
            let unknown = more.unknown.into_iter().zip(runs).filter_map(has_gpu);
            survey.open(
                system,
                &registrations,
                &Vec::from_iter(more.drivers.into_iter().chain(unknown)),
            );
        }

        // Listing all drivers at once takes as long again, so it is done only where their order matters.
        // The error for a device that is not there shows the index of each other one.
        let needs_indices = matches!(wanted, Wanted::Index(_))
            || survey.among(wanted).is_empty() && !survey.offers.is_empty();
        if !system.can_hide || needs_indices || survey.is_tied(wanted) {
            survey.take_order(&system.list((Job::Program { test: false }, Vec::new())));
        }
        survey
    }

    /// The offers that the user means, the best first.
    pub fn among(&self, wanted: &Wanted) -> Vec<&Offer> {
        among(Vec::from_iter(&self.offers), wanted)
    }

    fn has_gpu(&self) -> bool {
        self.offers.iter().any(|offer| offer.device.is_gpu())
    }

    fn is_tied(&self, wanted: &Wanted) -> bool {
        let driver = |offers: Vec<&Offer>| Some(offers.first()?.place?.0);
        driver(self.among(wanted)) != driver(among(self.offers.iter().rev().collect(), wanted))
    }

    fn open(&mut self, system: &System<'_>, registrations: &Registrations, drivers: &[Unopened]) {
        let allowed = drivers.iter().filter(|it| !self.is_hidden(system, registrations, it));
        let mut named =
            Vec::from_iter(allowed.filter_map(|it| Some((it, name_that_opens(system, it)?))));
        named.retain(|(driver, name)| !self.leaves_out(driver, name.as_ref()));
        let names = Vec::from_iter(named.into_iter().map(|(_, name)| name));
        let runs = system.list_each(&Vec::from_iter(names.iter().map(|it| system.alone(it, &[]))));
        for (name, run) in names.into_iter().zip(runs) {
            let driver = self.drivers.len();
            for (index, device) in run.devices.iter().enumerate() {
                let platform_index = (driver + 1) * PLATFORMS_PER_DRIVER + device.platform_index;
                let device = DeviceFacts { platform_index, ..device.clone() };
                if run.finished() {
                    let place = Some((driver, index));
                    self.offers.push(Offer { device, place, is_left_out: false });
                }
            }
            self.drivers.push((name, run));
        }
    }

    pub fn has_left_out_a_driver(&self) -> bool {
        self.without.iter().any(|(_, is_met)| *is_met)
    }

    /// Whether `--without` names the driver, by its file or by the end of a path to it.
    fn leaves_out(&mut self, driver: &Unopened, name: &Path) -> bool {
        let paths = [Some(name), driver.file.as_deref(), driver.real_file.as_deref()];
        let is_its = |end: &Path| {
            paths.iter().flatten().any(|path| path.ends_with(end) || same_file(path, end))
        };
        let mut is_named = false;
        for (_, is_met) in self.without.iter_mut().filter(|(end, _)| is_its(end)) {
            (*is_met, is_named) = (true, true);
        }
        is_named
    }

    /// Whether somebody has kept the driver from programs, through a variable or by emptying its file.
    fn is_hidden(&self, system: &System<'_>, all: &Registrations, driver: &Unopened) -> bool {
        let chosen = self.limited_by.and_then(|name| system.variables.get(name));
        let chosen = chosen.and_then(|it| std::path::absolute(crate::text::trimmed(it)).ok());
        let is_named = |it: &Registration| match &it.named_in {
            NamedIn::File(file) if chosen.as_ref().is_some_and(|it| file.starts_with(it)) => true,
            NamedIn::File(_) if matches!(all.vendors, Vendors::Unusable(_)) => false,
            named_in => it.is_intended() || matches!(named_in, NamedIn::Variable(_)),
        };
        let own_name = known::icd_file_name(&driver.name);
        let is_emptied = |file: &Path| file.ends_with(&own_name) && !file.is_dir();
        !driver.registrations.iter().any(is_named)
            && (self.limited_by.is_some()
                || all.blank.iter().filter_map(|it| it.file()).any(is_emptied))
    }

    /// Gives the offers the indices that `devices` shows. Those that it lacks follow.
    fn take_order(&mut self, listed: &Run) {
        let listed = if listed.finished() { &listed.devices[..] } else { &[] };
        let mut offers = Vec::from_iter(listed.iter().enumerate().map(|(index, device)| {
            let place = counterpart(listed, index, self.offers.iter()).and_then(|it| it.place);
            let is_left_out = place.is_none() && self.has_left_out_a_driver();
            Offer { device: device.clone(), place, is_left_out }
        }));
        self.offers.retain(|old| offers.iter().all(|new| new.place != old.place));
        offers.append(&mut self.offers);
        self.offers = offers;
    }
}

fn among<'a>(mut offers: Vec<&'a Offer>, wanted: &Wanted) -> Vec<&'a Offer> {
    offers.retain(|offer| !offer.is_left_out || matches!(wanted, Wanted::Index(_)));
    let candidates: Vec<Candidate<'_>> = offers.iter().map(|it| it.device.candidate()).collect();
    let chosen = wanted.among(&candidates).into_iter().map(|index| offers[index]);
    chosen.filter(|offer| !offer.is_left_out).collect()
}

/// A registration may name a file that lies elsewhere, as ROCm's and that of Intel's wheel do.
fn name_that_opens(system: &System<'_>, driver: &Unopened) -> Option<OsString> {
    let name = Path::new(&driver.name).file_name()?;
    if driver.file.is_some() {
        Some(driver.name.clone())
    } else if system.disk.on_the_path(name).is_empty() {
        system.disk.off_the_path(name).next().map(OsString::from)
    } else {
        Some(name.to_owned())
    }
}
