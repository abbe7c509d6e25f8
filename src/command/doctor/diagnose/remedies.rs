//! Fixes, experiments and phrases that several rules share.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::command::child::protocol::Job;
use crate::command::doctor::facts::{
    DeviceFacts, Driver, Ending, FILENAMES, Machine, NamedIn, Registration, VENDORS, Vendors,
    VendorsFlaw,
};
use crate::command::doctor::finding::{Code, Finding};
use crate::command::doctor::fix::step::Step;
use crate::command::doctor::fix::written;
use crate::command::doctor::goal::Goal;
use crate::command::doctor::hypothesis::Experiment;

pub const REPORT_IT: &str = "try another version of the driver, and report this to its vendor";

pub const RUSTICL_ENABLE: &str = "RUSTICL_ENABLE";

/// The value that enables these of Rusticl's drivers, and keeps those that are enabled now.
pub fn rusticl_with(machine: &Machine, drivers: &[&str]) -> String {
    let now = machine.variables.get(RUSTICL_ENABLE).unwrap_or_default().to_string_lossy();
    let now = Vec::from_iter(now.split(',').filter(|name| !name.is_empty()));
    let new = drivers.iter().filter(|name| !now.contains(name));
    Vec::from_iter(now.iter().chain(new).copied()).join(",")
}

/// Hides a driver from the programs of this shell.
pub fn leave_out(machine: &Machine, driver: &Driver) -> Vec<Step> {
    Step::turn_off(&Vec::from_iter(driver.read()), &machine.variables, Step::LeaveOut)
}

/// Advice to give a program the driver's first device.
pub fn advise_run_with(
    machine: &Machine,
    driver: &Driver,
    purpose: &str,
    program: &[impl AsRef<OsStr>],
) -> Step {
    let name = driver.alone.devices.first().map_or("", |device| &device.name);
    Step::advise(written::advise_run(machine, purpose, &["--device", name], program))
}

/// Renames registrations that serve nobody.
pub fn set_aside(machine: &Machine, registrations: &[&Registration]) -> Vec<Step> {
    Step::turn_off(registrations, &machine.variables, Step::SetAside)
}

/// The registrations that were meant for this loader, but for files that are only the targets of links.
pub fn intended<'a>(machine: &Machine, driver: &'a Driver) -> Vec<&'a Registration> {
    let is_only_a_target =
        |file: &Path| file.extension() != Some("icd".as_ref()) && machine.files.is_linked_to(file);
    let all = driver.registrations.iter().filter(|registration| registration.is_intended());
    all.filter(|registration| !registration.file().is_some_and(is_only_a_target)).collect()
}

/// Leaves the driver with one registration, which names this library.
pub fn repoint(machine: &Machine, driver: &Driver, library: OsString) -> Vec<Step> {
    let all = intended(machine, driver);
    // A path that is absent may be on a share that comes back. Only another version of it replaces it for all.
    let without_version =
        |path: &OsStr| path.to_string_lossy().replace(|c| "0123456789.-".contains(c), "");
    let old = &driver.first().library;
    if cfg!(unix)
        && driver.file.is_none()
        && Path::new(old).is_absolute()
        && without_version(old) != without_version(&library)
    {
        return vec![Step::Reach(library)];
    }
    let is_ignored = |file: &Path| file.extension() != Some("icd".as_ref());
    match all.split_first() {
        Some((first, rest)) if !first.file().is_some_and(is_ignored) => {
            [Step::rewrite(first, library, &machine.variables), set_aside(machine, rest)].concat()
        }
        _ => [register(machine, &library), set_aside(machine, &all)].concat(),
    }
}

pub fn register(machine: &Machine, library: &OsStr) -> Vec<Step> {
    let step = Step::Register(library.to_owned());
    match &machine.registrations.vendors {
        Vendors::Unusable(flaw) => [correct_vendors(machine, flaw), vec![step]].concat(),
        Vendors::None if cfg!(windows) => vec![Step::registry(library.to_owned(), true)],
        Vendors::None => {
            vec![Step::advise("install the driver again, so that it registers itself")]
        }
        _ => vec![step],
    }
}

/// Gives `OCL_ICD_VENDORS` the value that was meant, in a form that the loader takes.
pub fn correct_vendors(machine: &Machine, flaw: &VendorsFlaw) -> Vec<Step> {
    let works = |file: &Path| {
        machine.drivers.iter().any(|driver| driver.is_named_like(file) && driver.has_device())
    };
    match (flaw, flaw.folder()) {
        (_, Some(folder)) => vec![Step::set(VENDORS, machine.loaders.used.spell(folder))],
        (VendorsFlaw::Library(file), _) if works(file) => {
            let libraries = machine.variables.list(FILENAMES).into_iter().chain([file.into()]);
            vec![Step::unset(VENDORS), Step::set_list(FILENAMES, libraries)]
        }
        _ => vec![Step::unset(VENDORS)],
    }
}

/// A listing through the loader after the steps, without the drivers that would end it.
pub fn listing(machine: &Machine, steps: &[Step], goal: Goal) -> Experiment {
    let in_the_way = machine.read_drivers().filter(|driver| driver.alone.is_fatal());
    let clearing = in_the_way.flat_map(|driver| leave_out(machine, driver));
    let job = Job::Loader { test: goal.needs_tests() };
    Experiment { steps: clearing.chain(steps.iter().cloned()).collect(), job, goal }
}

/// Says so if some of the devices that linked programs miss are there for others.
pub fn who_is_affected(machine: &Machine, finding: Finding, missed: &[DeviceFacts]) -> Finding {
    let reached = Vec::from_iter(missed.iter().filter(|d| machine.listings.fallback.has(d)));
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
    format!("{} ({})", first.library.to_string_lossy(), first.named_in)
}

/// How far a fix that leaves the driver out reaches, as a sentence.
pub fn reach_of_leaving_out(driver: &Driver) -> String {
    match driver.first().file() {
        Some(file) => format!(
            "The fix changes no file. To turn that driver off for all users, rename {}.",
            file.display()
        ),
        None => "The fix turns that driver off.".to_owned(),
    }
}

/// A finding that says that the driver does `what`.
pub fn about(driver: &Driver, code: Code, what: &str) -> Finding {
    let (library, named_in) = (driver.first().library.to_string_lossy(), &driver.first().named_in);
    let message = match named_in {
        NamedIn::Nothing => format!("{library} is installed but not registered, and {what}."),
        _ => format!("{named_in} names {library}, which {what}."),
    };
    let finding = Finding::new(code, &message, vec![Step::advise(REPORT_IT)]);
    Finding { driver: Some(driver.name.clone()), ..finding }
}

pub fn code_for(ending: &Ending) -> Code {
    if matches!(ending, Ending::TimedOut(_)) { Code::DriverHangs } else { Code::DriverCrashes }
}
