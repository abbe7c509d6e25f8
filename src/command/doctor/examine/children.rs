//! Opens the drivers and the loader in child processes.

use std::path::Path;
use std::time::Duration;

use super::compilers;
use crate::command::child::pool::side_by_side;
use crate::command::child::protocol::Job;
use crate::command::child::supervisor;
use crate::command::doctor::facts::{
    DeviceFacts, Driver, Ending, LIBRARY_PATH, Listings, Loader, Loaders, Machine, Run, Unopened,
    Variables, counterpart,
};
use crate::command::inventory::loaders;
use crate::command::variables::Assignment;
use crate::opencl::icd::names::PATH_VARIABLE;

pub struct Children<'a> {
    pub variables: &'a Variables,
    pub loaders: &'a Loaders,
    pub timeout: Duration,
}

impl<'a> Children<'a> {
    pub fn on(machine: &'a Machine) -> Self {
        let Machine { variables, loaders, .. } = machine;
        Self { variables, loaders, timeout: machine.later_timeout() }
    }

    /// The variables under which a job meets what a user's program would.
    pub fn assignments(&self, job: &Job) -> Vec<Assignment> {
        let loader = match job {
            Job::OtherLoader { path, .. } => Some(path.as_os_str()),
            Job::Loader { .. } if !self.variables.is_set(PATH_VARIABLE) => {
                self.loaders.linked_name.as_deref()
            }
            _ => None,
        };
        // PyOpenCL sets this for its wheel's loader, which then takes the drivers beside it too.
        let sites = loader.into_iter().flat_map(|file| Path::new(file).ancestors().skip(2).take(2));
        let home =
            sites.map(|site| site.join("pyopencl")).find(|it| it.is_absolute() && it.is_dir());
        // Those go by bare names, which the RPATH of PyOpenCL's module leads to.
        let path = home.as_ref().and_then(|home| {
            let usual = self.variables.list(LIBRARY_PATH).into_iter();
            std::env::join_paths(usual.chain([home.join(".libs").into()])).ok()
        });
        let values = [
            (PATH_VARIABLE, loader.map(Into::into)),
            ("PYOPENCL_HOME", home.map(Into::into)),
            (LIBRARY_PATH, path),
        ];
        values
            .into_iter()
            .filter(|(_, value)| value.is_some())
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }

    pub fn run(&self, job: &Job) -> Run {
        supervisor::run(job, &self.assignments(job), self.timeout)
    }

    pub fn watch(&self, job: &Job) -> Run {
        supervisor::watch(job, &self.assignments(job), self.timeout)
    }

    /// Opens each driver alone.
    pub fn open(&self, unopened: Vec<Unopened>) -> Vec<Driver> {
        self.open_beside(unopened, None).0
    }

    /// Opens each driver alone, and all of them as programs do. `opening` is the loader's first run.
    pub fn open_all(&self, unopened: Vec<Unopened>, opening: Run) -> (Vec<Driver>, Listings) {
        let test = !unopened.iter().any(|driver| driver.registrations[0].is_read());
        let listing = self.loaders.has_one().then_some(Job::Loader { test });
        let (drivers, listed) = self.open_beside(unopened, listing);
        let mut linked = listed.unwrap_or(opening);

        // The loader may know drivers in ways that the doctor does not.
        let is_untested = |shown| !drivers.iter().any(|d| d.is_read() && d.alone.has(shown));
        if !test && linked.devices.iter().any(is_untested) {
            linked = self.run(&Job::Loader { test: true });
        }
        let mut fallback = match linked.finished() && linked.platforms.is_empty() {
            true => self.run(&Job::Program { test: true }),
            false => Run::default(),
        };
        for run in [&mut linked, &mut fallback] {
            take_tests(&drivers, &mut run.devices);
        }
        (drivers, Listings { linked, fallback, environments: Vec::new() })
    }

    /// Lists the devices through another loader, and tests them if it has one that is new.
    pub fn through(&self, path: &Path, linked: &Run) -> (Loader, Run) {
        let list = |test| self.run(&Job::OtherLoader { test, path: path.to_owned() });
        let run = list(false);
        (
            loaders::read(path),
            if run.devices.iter().all(|it| linked.has(it)) { run } else { list(true) },
        )
    }

    fn open_beside(
        &self,
        unopened: Vec<Unopened>,
        other: Option<Job>,
    ) -> (Vec<Driver>, Option<Run>) {
        let job_for = |driver: &Unopened| Job::Driver { test: true, library: driver.name.clone() };
        let jobs = Vec::from_iter(unopened.iter().map(job_for).chain(other));
        // The longer limit tells a slow driver from one that hangs.
        let patient = Self { timeout: self.timeout.mul_f64(1.75), ..*self };
        let run = |job: &Job| {
            let run = match job {
                Job::Driver { library, .. } => compilers::test(&patient, library),
                _ => patient.run(job),
            };
            if run.has_hung() { Run { ending: Ending::TimedOut(self.timeout), ..run } } else { run }
        };
        let mut runs = side_by_side(&jobs, run);
        if runs.iter().any(|run| matches!(run.ending, Ending::NotStarted(_))) {
            // Processes or files ran short, which may have spoiled the other runs too.
            runs = jobs.iter().map(run).collect();
        }
        let mut runs = runs.into_iter();
        let drivers = unopened.into_iter().zip(runs.by_ref());
        (drivers.map(|(driver, run)| Driver::new(driver, run)).collect(), runs.next())
    }
}

/// Gives each device the tests that it had alone, where no other driver could spoil them.
fn take_tests(drivers: &[Driver], listed: &mut [DeviceFacts]) {
    let tested = drivers.iter().filter(|driver| driver.is_read()).flat_map(|it| &it.alone.devices);
    for index in 0..listed.len() {
        if let Some(alone) = counterpart(listed, index, tested.clone()) {
            listed[index].tests.clone_from(&alone.tests);
        }
    }
}
