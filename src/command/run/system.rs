//! The machine's loader and drivers, and the variables that lead any loader to some of those drivers.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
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

const PLATFORM_SORT: &str = "OCL_ICD_PLATFORM_SORT";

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
        let folder = self.vendors_folder(drivers)?;
        if drivers.len() == 1 {
            return Ok(vec![
                (VENDORS.to_owned(), Some(folder.into())),
                (FILENAMES.to_owned(), None),
            ]);
        }
        // ocl-icd goes by the file system's order, which a second folder with the same names mostly has too.
        // Where it has not, as on ZFS, ocl-icd's own sorting at least puts the GPUs first.
        let names = in_read_order(&folder);
        let mut placed = Vec::from_iter(names.iter().zip(drivers));
        placed.sort();
        let placed = Vec::from_iter(placed.into_iter().map(|(_, driver)| driver.clone()));
        let folder = self.vendors_folder(&placed)?;
        let sort = (in_read_order(&folder) == names).then(|| "none".into());
        Ok(vec![
            (VENDORS.to_owned(), Some(folder.into())),
            (PLATFORM_SORT.to_owned(), sort),
            // Khronos' loader takes this variable's drivers first, and each only once.
            (FILENAMES.to_owned(), std::env::join_paths(drivers).ok()),
        ])
    }

    /// The names of its files sort as the drivers come.
    fn vendors_folder(&self, drivers: &[OsString]) -> Result<PathBuf, Error> {
        let file = |(index, driver): (usize, &OsString)| {
            (format!("{index:02}.icd"), [driver.as_encoded_bytes(), b"\n"].concat())
        };
        let files = Vec::from_iter(drivers.iter().enumerate().map(file));
        let name = cache::name("vendors", &format!("{drivers:?}"));
        // CUDA's loader needs the last slash.
        Ok(cache::of(self.disk.host).folder(&name, &files)?.join(""))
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

fn in_read_order(folder: &Path) -> Vec<OsString> {
    folder.read_dir().into_iter().flatten().flatten().map(|file| file.file_name()).collect()
}
