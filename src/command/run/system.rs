//! The machine's loader and drivers, and the variables that lead any loader to some of those drivers.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use crate::command::cache;
use crate::command::child::pool::side_by_side;
use crate::command::child::protocol::Job;
use crate::command::child::supervisor;
use crate::command::inventory::disk::Disk;
use crate::command::inventory::environments::Environments;
use crate::command::inventory::facts::{FILENAMES, LoaderKind, Loaders, Run, VENDORS, Variables};
use crate::command::inventory::{self, loaders};
use crate::command::variables::Assignment;
use crate::error::Error;
use crate::opencl::icd::names::PATH_VARIABLE;
use crate::script::host::Host;

pub struct System<'a> {
    pub disk: Disk<'a>,
    pub variables: Variables,
    pub loaders: Loaders,
    /// Whether the system's loader can be kept from a driver. Those of Windows, Apple and phones cannot.
    pub can_hide: bool,
    timeout: Duration,
    /// No child process runs twice.
    runs: Mutex<HashMap<Listing, Run>>,
}

/// A child process that lists devices.
pub type Listing = (Job, Vec<Assignment>);

impl<'a> System<'a> {
    pub fn examine(host: &'a Host, program: Option<&Path>, timeout: Duration) -> Self {
        let disk = Disk::new(host, Environments::active(host, program));
        let variables = inventory::variables(host);
        let (mut loaders, _) = loaders::examine(&disk, &variables, None, timeout);
        let can_hide = cfg!(unix) && loaders.used.reads(VENDORS);
        // The program may bring a loader that does take drivers, as a wheel does.
        if loaders.used.kind == LoaderKind::Other && disk.is_elf() {
            loaders.used = loaders::usual_loader(&disk);
        }
        Self { disk, variables, loaders, can_hide, timeout, runs: Mutex::default() }
    }

    /// The variables under which a program gets these drivers, and if the system allows no others.
    pub fn leading_to(&self, drivers: &[OsString]) -> Result<Vec<Assignment>, Error> {
        if drivers.is_empty() {
            return Ok(Vec::new());
        } else if cfg!(windows) {
            let others =
                self.variables.list(FILENAMES).into_iter().filter(|it| !drivers.contains(it));
            let list = Vec::from_iter(drivers.iter().cloned().chain(others)).join(";".as_ref());
            return Ok(vec![(FILENAMES.to_owned(), Some(list))]);
        }
        let file = |(index, driver): (usize, &OsString)| {
            (format!("{index}.icd"), [driver.as_encoded_bytes(), b"\n"].concat())
        };
        let files = Vec::from_iter(drivers.iter().enumerate().map(file));
        let name = cache::name("vendors", &format!("{drivers:?}"));
        // CUDA's loader needs the last slash.
        let folder = cache::of(self.disk.host).folder(&name, &files)?.join("");
        // It also reads the folder in any order, but takes this variable's drivers first, and each only once.
        let order = std::env::join_paths(drivers).ok().filter(|_| drivers.len() > 1);
        Ok(vec![(VENDORS.to_owned(), Some(folder.into())), (FILENAMES.to_owned(), order)])
    }

    /// What a program sees under these variables. Without a loader it must bring one, or the stand-in.
    pub fn as_a_program(&self, mut variables: Vec<Assignment>) -> Listing {
        if !self.loaders.has_one() {
            return (Job::Program { test: false }, variables);
        }
        let name =
            self.loaders.linked_name.clone().filter(|_| !self.variables.is_set(PATH_VARIABLE));
        variables.extend(name.map(|name| (PATH_VARIABLE.to_owned(), Some(name))));
        (Job::Loader { test: false }, variables)
    }

    /// What one driver has. Where it can be, this is the listing that checks the final choice too.
    pub fn alone(&self, driver: &OsString, settings: &[Assignment]) -> Listing {
        match self.can_hide.then(|| self.leading_to(std::slice::from_ref(driver))) {
            Some(Ok(variables)) => self.as_a_program([&variables, settings].concat()),
            _ => (Job::Driver { test: false, library: driver.clone() }, settings.to_vec()),
        }
    }

    pub fn list(&self, listing: Listing) -> Run {
        self.list_each(&[listing]).remove(0)
    }

    pub fn list_each(&self, listings: &[Listing]) -> Vec<Run> {
        let (runs, timeout) = (&self.runs, self.timeout);
        let runs = || runs.lock().expect("nothing panics under the lock");
        side_by_side(listings, |listing| {
            let known = runs().get(listing).cloned();
            let run =
                known.unwrap_or_else(|| supervisor::run_unwatched(&listing.0, &listing.1, timeout));
            runs().insert(listing.clone(), run.clone());
            run
        })
    }
}
