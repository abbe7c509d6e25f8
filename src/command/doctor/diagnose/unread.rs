//! `.icd` files that this user may not read.
//!
//! Nothing tells what such a file names. It may be a second registration, or a driver that crashes and
//! was turned off in this way. So it is opened up only where that can neither cost a device nor double one.

use std::path::Path;

use super::hidden::wanted_drivers;
use super::permissions::{Wanted, let_in};
use super::remedies::{advise_run_with, names};
use crate::command::doctor::facts::{Barrier, Driver, Machine, known};
use crate::command::doctor::finding::{Code, Finding};
use crate::command::doctor::fix::step::Step;
use crate::command::doctor::fix::written::ANY_PROGRAM;
use crate::command::quote::shell;

type Unread<'a> = (&'a Path, &'a Barrier);

const ASK_ROOT: &str =
    "run the doctor as root, who can read it, and make it readable if that finds no fault there";

pub fn explain(machine: &Machine, findings: &mut Vec<Finding>) {
    let files = Vec::from_iter(machine.registrations.unread());
    if files.is_empty() {
        return;
    }
    let may_be_opened = |barrier| !let_in(machine, barrier, Wanted::Public).1.is_advice();
    if let Some((file, _)) = files.iter().find(|(_, barrier)| may_be_opened(barrier)) {
        wait_for(file, findings);
    }
    let has_a_cure = findings.iter().any(|it| !it.goals.is_empty());
    let has_nothing_to_lose = files.len() == 1 && machine.shown().is_empty() && !has_a_cure;
    let misses_nothing = machine.has_gpu()
        && machine.unreached_vendors().is_empty()
        && wanted_drivers(machine).next().is_none();

    for &(file, barrier) in &files {
        let (why, opening) = let_in(machine, barrier, Wanted::Public);
        let is_beside_the_point = misses_nothing || opening.is_advice() && has_a_cure;
        let driver = likely_driver(machine, &files, file).filter(|_| !is_beside_the_point);
        let opens_only_this =
            !barrier.is_folder && files.iter().filter(|(_, other)| *other == barrier).count() == 1;
        let mut fix = match driver.filter(|_| opens_only_this) {
            _ if opening.is_advice() || has_nothing_to_lose => vec![opening],
            Some(driver) => {
                let name = known::stem(&driver.name) + ".so";
                let check = Step::as_root(format!("grep -qFe {} {}", shell(&name), shell(file)));
                let advice = format!(
                    "the fix changes nothing if the file names another driver. In that case, {ASK_ROOT}"
                );
                vec![check, opening, Step::advise(advice)]
            }
            None => vec![Step::advise(ASK_ROOT)],
        };
        let mut message =
            format!("{} may not be read, so the loader finds no driver there.", file.display());
        if let Some(driver) = driver {
            let (library, devices) = (driver.name.to_string_lossy(), names(&driver.alone.devices));
            message += &format!(" It may name {library}: programs miss its {devices}.");
            // `run` takes a closed file with the driver's own name for a way to turn it off.
            if own_file(&files, driver).is_none() {
                fix.push(advise_run_with(machine, driver, "without root", &[ANY_PROGRAM]));
            }
        }
        let finding = Finding::new(Code::IcdMalformed, &message, fix).and_says(&why);
        findings.push(finding.only_warning_if(is_beside_the_point));
    }
}

/// A driver that another fix registers may be in the file too, and would then be listed twice.
fn wait_for(file: &Path, findings: &mut [Finding]) {
    let registers = |step: &Step| matches!(step, Step::Register(_) | Step::Rewrite { .. });
    for finding in findings.iter_mut().filter(|it| it.fix.iter().any(registers)) {
        finding.fix = vec![Step::advise(format!(
            "run the doctor as root, or once you may read {}, which may name this driver too",
            file.display()
        ))];
        finding.goals.clear();
    }
}

/// A driver goes with the file that is named after it, or else with the first, and so with no two.
fn likely_driver<'a>(
    machine: &'a Machine,
    files: &[Unread<'_>],
    file: &Path,
) -> Option<&'a Driver> {
    let named = wanted_drivers(machine).find(|driver| own_file(files, driver) == Some(file));
    named.or_else(|| {
        wanted_drivers(machine).find(|it| own_file(files, it).is_none() && file == files[0].0)
    })
}

fn own_file<'a>(files: &[Unread<'a>], driver: &Driver) -> Option<&'a Path> {
    let name = known::icd_file_name(&driver.name);
    files.iter().map(|(file, _)| *file).find(|file| file.ends_with(&name))
}
