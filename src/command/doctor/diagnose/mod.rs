//! The rules of the diagnosis, which do no I/O. `cases` lists the possible causes of each fault, for the
//! trials to test. `conclude` turns the causes that a trial confirmed into the findings of the report.

mod build;
mod changes;
mod device_files;
mod devices;
mod drivers;
mod evidence;
mod experiments;
mod gpus;
mod hidden;
mod kernel_modules;
mod list;
mod loader;
pub mod notes;
mod old_gpus;
mod permissions;
mod programs;
mod providers;
mod remedies;
mod shortfall;
#[cfg(all(test, unix))]
mod tests;
mod unread;

use super::finding::{Cause, Code, Finding, Severity};
use super::fix::step::Step;
use super::goal::Goal;
use super::hypothesis::Case;
use crate::command::doctor::facts::{Machine, Run};
use crate::runtime::select::Wanted;

const UNKNOWN: &str = "The cause is unknown. Put the output of `opencl-link doctor --json`, the \
    system's version and the GPU's model in a bug report.";

pub fn cases(machine: &Machine) -> Vec<Case> {
    let mut cases = build::cases(machine);
    if machine.not_started().is_none() {
        cases.extend(programs::cases(machine));
        cases.extend(loader::cases(machine));
        cases.extend(hidden::cases(machine));
        cases.extend(drivers::cases(machine));
        cases.extend(devices::cases(machine));
    }
    cases
}

/// Merges the findings that share a cause. Problems come before warnings, and each group is ordered from
/// the build through the loader and the drivers to the devices.
pub fn conclude(machine: &Machine, mut findings: Vec<Finding>, require_gpu: bool) -> Vec<Finding> {
    if let Some(why) = machine.not_started() {
        let message = format!("The doctor could not look at the loader and the drivers: {why}.");
        let advice =
            "raise the limits on processes and open files (ulimit -u, ulimit -n), and mount /proc";
        findings.push(Finding::new(Code::CannotExamine, &message, vec![Step::advise(advice)]));
    } else {
        gpus::explain(machine, &mut findings);
    }
    let steps = Vec::from_iter(findings.iter().flat_map(|finding| finding.fix.clone()));
    findings.retain(|finding| !finding.moot_after.iter().any(|step| steps.contains(step)));
    spare_idle_drivers(machine, &mut findings);
    list::make_way(machine, &mut findings);
    unread::explain(machine, &mut findings);
    let mut findings = merged(findings);
    if !findings.iter().any(|finding| finding.is_problem() && finding.code != Code::BuildFails) {
        findings.extend(shortfall::finding(machine, require_gpu));
    }
    for finding in findings.iter_mut().filter(|finding| finding.cause == Cause::Unknown) {
        finding.lines.push(UNKNOWN.to_owned());
    }
    list::judge(machine, &mut findings);
    add_prerequisites(machine, &mut findings);
    findings.sort_by_key(|finding| (finding.severity, finding.code));
    findings
}

/// Warns of what is wrong with the devices that programs get `after` the fixes, so that the next report has nothing new.
pub fn foresee(machine: &Machine, after: &Run, findings: &mut Vec<Finding>) {
    let is_told = |flaw: &Finding| findings.iter().any(|it| it.code == flaw.code);
    let of_list = list::flaws(machine, after).filter(|flaw| !is_told(flaw));
    let of_list =
        of_list.map(|flaw| flaw.and_says("A trial shows that list after the other fixes."));
    for flaw in Vec::from_iter(devices::new_in(machine, after).chain(of_list)) {
        // Any other choice of devices would take away what the fixes bring.
        let (fix, goals) = match flaw.code {
            Code::GpuListedTwice => (Step::choose(Wanted::All), vec![Goal::TidyList]),
            _ => (Step::advise("apply the other fixes, then run the doctor again"), Vec::new()),
        };
        findings.push(Finding { fix: vec![fix], goals, severity: Severity::Warning, ..flaw });
    }
}

/// A driver without a device is only a warning if another finding's fix brings a device, unless that driver's GPU is present.
fn spare_idle_drivers(machine: &Machine, findings: &mut [Finding]) {
    let has_a_cure =
        findings.iter().any(|finding| finding.is_problem() && !finding.goals.is_empty());
    let unreached = machine.unreached_vendors();
    for finding in findings.iter_mut().filter(|_| has_a_cure) {
        let mut driver =
            machine.drivers.iter().filter(|d| finding.driver.as_ref() == Some(&d.name));
        let has_gpu =
            driver.any(|d| !d.is_mesa() && unreached.iter().any(|v| machine.may_serve(d, *v)));
        if finding.code == Code::DriverNoDevice && finding.appeared.is_empty() && !has_gpu {
            finding.severity = Severity::Warning;
        }
    }
}

/// Faults that the same commands fix, or that have the same explanation and advice, have one cause.
fn merged(findings: Vec<Finding>) -> Vec<Finding> {
    let mut merged: Vec<Finding> = Vec::new();
    for finding in findings {
        let has_command = !finding.fix.iter().all(Step::is_advice);
        let is_same = |first: &&mut Finding| {
            let has_same_cause =
                finding.lines.get(1).is_some_and(|cause| first.lines.contains(cause));
            let is_one_folder = [first.code, finding.code] == [Code::VendorsFolderMissed; 2]
                && finding.lines.iter().any(|line| first.lines.contains(line));
            first.fix == finding.fix && (has_command || has_same_cause) || is_one_folder
        };
        let Some(first) = merged.iter_mut().find(is_same) else {
            merged.push(finding);
            continue;
        };
        first.severity = first.severity.min(finding.severity);
        first.goals.extend(finding.goals);
        let more = Vec::from_iter(finding.fix.into_iter().filter(|it| !first.fix.contains(it)));
        first.fix.extend(more);
        for (lines, more) in
            [(&mut first.lines, finding.lines), (&mut first.evidence, finding.evidence)]
        {
            // What both say, such as the cause, stays at the end.
            lines.retain(|line| !more.contains(line));
            lines.extend(more);
        }
    }
    merged
}

/// If a driver crashes or hangs each program that lists the devices, or the loader reads no folder, every
/// other fix works only together with the fix for that.
fn add_prerequisites(machine: &Machine, findings: &mut [Finding]) {
    let unblocks = |finding: &&Finding| match finding.code {
        Code::DriverCrashes | Code::DriverHangs | Code::LoaderFails => {
            machine.listings.linked.is_fatal() && !finding.goals.is_empty()
        }
        code => code == Code::VendorsNotAFolder,
    };
    let steps = findings.iter().filter(unblocks).flat_map(|finding| &finding.fix);
    let steps = Vec::from_iter(steps.filter(|step| step.is_for_this_shell()).cloned());
    for finding in findings.iter_mut().filter(|finding| !finding.goals.is_empty()) {
        finding.fix.extend(steps.iter().cloned());
    }
}
