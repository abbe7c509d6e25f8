//! Fixes, proofs and phrases that several rules share.

use std::ffi::OsStr;
use std::path::Path;

use crate::doctor::child::protocol::Job;
use crate::doctor::facts::driver::Driver;
use crate::doctor::facts::known;
use crate::doctor::facts::machine::Machine;
use crate::doctor::facts::registration::{Origin, VENDORS_KEY};
use crate::doctor::facts::run::{DeviceFacts, Ending};
use crate::doctor::facts::variables::VENDORS;
use crate::doctor::finding::{Code, Finding};
use crate::doctor::fix::Step;
use crate::doctor::hypothesis::{Check, Goal, Hypothesis, Trial};

pub const REPORT_IT: &str = "try another version of the driver, and report this to its vendor";

/// Makes the loader pass over the drivers.
pub fn turn_off(machine: &Machine, drivers: &[&Driver]) -> Vec<Step> {
    let all = drivers.iter().flat_map(|driver| &driver.registrations);
    Step::turn_off(&Vec::from_iter(all.filter(|r| r.is_intended())), &machine.variables)
}

pub fn register(machine: &Machine, library: &OsStr) -> Vec<Step> {
    match (machine.vendors.folder(), &machine.loader.own_folder) {
        (Some(folder), _) => vec![register_in(machine, folder, library)],
        (None, Some(own)) => vec![Step::unset(VENDORS), register_in(machine, own, library)],
        (None, None) if cfg!(windows) => {
            vec![Step::Registry { key: VENDORS_KEY, name: library.to_owned(), number: Some(0) }]
        }
        (None, None) => vec![Step::advise("install the driver again, so that it registers itself")],
    }
}

pub fn register_in(machine: &Machine, folder: &Path, library: &OsStr) -> Step {
    let file = machine.files.free_icd_file(folder, &known::icd_name(library));
    Step::Write { file, line: library.to_owned() }
}

/// A listing through the loader after the steps. Drivers that would end it are left out, but for `patient`.
pub fn listing(machine: &Machine, steps: &[Step], patient: Option<&Driver>, goal: Goal) -> Check {
    let is_in_the_way = |driver: &&Driver| {
        driver.alone.is_fatal() && patient.is_none_or(|patient| !std::ptr::eq(patient, *driver))
    };
    let clearing = turn_off(machine, &Vec::from_iter(machine.read_drivers().filter(is_in_the_way)));
    let job = Job::Loader { test: matches!(goal, Goal::Healthy(_)) };
    Check { trial: Trial { steps: [&clearing, steps].concat(), job }, goal }
}

/// The finding, verified if its fix meets the goal. A warning is not worth a trial.
pub fn provable(machine: &Machine, finding: Finding, goal: Goal) -> Hypothesis {
    let proof = finding.is_problem().then(|| listing(machine, &finding.fix, None, goal));
    Hypothesis { proof, ..finding.into() }
}

/// Says so if some of the devices that linked programs miss are there for others.
pub fn who_is_affected(machine: &Machine, finding: Finding, missed: &[DeviceFacts]) -> Finding {
    let reached = Vec::from_iter(missed.iter().filter(|d| machine.through_fallback.has(d)));
    if reached.is_empty() {
        return finding;
    }
    finding.and_says(&format!(
        "Programs built with opencl-link's stand-in or `runtime` still reach {}; other \
         programs do not.",
        names(reached)
    ))
}

/// Each name once.
pub fn names<'a>(devices: impl IntoIterator<Item = &'a DeviceFacts>) -> String {
    let mut names = Vec::from_iter(devices.into_iter().map(|device| device.name.as_str()));
    names.dedup();
    names.join(", ")
}

/// The driver with its registration, for the middle of a sentence.
pub fn title(driver: &Driver) -> String {
    let first = driver.first();
    format!("{} ({})", first.library.display(), first.origin)
}

/// A finding that says that the driver does `what`.
pub fn about(driver: &Driver, code: Code, what: &str) -> Finding {
    let (library, origin) = (driver.first().library.display(), &driver.first().origin);
    let message = match origin {
        Origin::Disk => format!("{library} is installed but not registered, and {what}."),
        _ => format!("{origin} names {library}, which {what}."),
    };
    Finding { driver: driver.kind(), ..Finding::new(code, &message, vec![Step::advise(REPORT_IT)]) }
}

pub fn code_for(ending: &Ending) -> Code {
    if matches!(ending, Ending::TimedOut(_)) { Code::DriverHangs } else { Code::DriverCrashes }
}
