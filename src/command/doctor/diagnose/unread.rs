//! `.icd` files that this user may not read.
//!
//! Nothing tells what such a file names. It may be a second registration, or a driver that crashes and
//! was turned off in this way. So it is opened up only where that can neither cost a device nor double one.

use std::path::Path;

use super::hidden::wanted_drivers;
use super::permissions::{Wanted, let_in};
use crate::command::doctor::facts::{Barrier, Driver, Machine, known};
use crate::command::doctor::finding::{Code, Finding};
use crate::command::doctor::fix::step::Step;
use crate::command::quote::shell;

const ASK_ROOT: &str =
    "run the doctor as root, who can read it, and make it readable if that finds no fault there";

pub fn explain(machine: &Machine, findings: &mut Vec<Finding>) {
    let files = Vec::from_iter(machine.registrations.unread());
    let may_be_opened = |barrier| !let_in(machine, barrier, Wanted::Public).1.is_advice();
    if let Some((file, _)) = files.iter().find(|(_, barrier)| may_be_opened(barrier)) {
        wait_for(file, findings);
    }
    let has_nothing_to_lose = files.len() == 1
        && machine.shown().is_empty()
        && findings.iter().all(|it| it.goals.is_empty());
    let misses_nothing = machine.has_gpu()
        && machine.unreached_vendors().is_empty()
        && wanted_drivers(machine).next().is_none();

    for &(file, barrier) in &files {
        let (why, opening) = let_in(machine, barrier, Wanted::Public);
        let fix = match likely_driver(machine, &files, file, barrier) {
            _ if opening.is_advice() || has_nothing_to_lose => vec![opening],
            Some(driver) => {
                let name = known::stem(&driver.name) + ".so";
                let check = Step::as_root(format!("grep -qFe {} {}", shell(&name), shell(file)));
                let advice =
                    format!("if it names another driver, it stays closed. Then {ASK_ROOT}");
                vec![check, opening, Step::advise(advice)]
            }
            None => vec![Step::advise(ASK_ROOT)],
        };
        let message =
            format!("{} may not be read, so the loader finds no driver there.", file.display());
        let finding = Finding::new(Code::IcdMalformed, &message, fix).and_says(&why);
        findings.push(finding.only_warning_if(misses_nothing));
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
    files: &[(&Path, &Barrier)],
    file: &Path,
    barrier: &Barrier,
) -> Option<&'a Driver> {
    let own_file = |driver: &Driver| {
        let name = known::icd_name(&driver.name) + ".icd";
        files.iter().map(|(file, _)| *file).find(|file| file.ends_with(&name))
    };
    let opens_only_this =
        !barrier.is_folder && files.iter().filter(|(_, other)| *other == barrier).count() == 1;
    let named = wanted_drivers(machine).find(|driver| own_file(driver) == Some(file));
    let other = || wanted_drivers(machine).find(|it| own_file(it).is_none() && file == files[0].0);
    named.or_else(other).filter(|_| opens_only_this)
}
