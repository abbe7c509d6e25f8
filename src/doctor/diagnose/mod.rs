//! The rules, all pure. `cases` turns facts into hypotheses, and `conclude` turns those that held into
//! the findings of the report.

mod build;
mod changes;
mod devices;
mod drivers;
mod experiments;
mod gpus;
mod hidden;
mod loader;
pub mod notes;
mod remedies;
#[cfg(all(test, unix))]
mod tests;

use super::facts::machine::Machine;
use super::finding::{Code, Finding, Severity};
use super::fix::Step;
use super::hypothesis::Case;
use crate::advice::Need;

pub fn cases(machine: &Machine) -> Vec<Case> {
    let mut cases = build::cases(machine);
    if machine.not_started().is_none() {
        for rule in [loader::cases, hidden::cases, drivers::cases, devices::cases] {
            cases.extend(rule(machine));
        }
    }
    cases
}

/// One finding for each cause: problems first, and each severity in the order of the chain.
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
    let mut findings = merged(findings);
    if !findings.iter().any(|finding| finding.is_problem() && finding.code != Code::BuildFails) {
        findings.extend(shortfall(machine, require_gpu));
    }
    for finding in findings.iter_mut().filter(|finding| finding.is_unexplained) {
        finding.lines.push("The cause is unknown.".to_owned());
    }
    findings.sort_by_key(|finding| (finding.severity, finding.code));
    findings
}

/// Once a fix brings a device, another driver without one is no problem, unless its GPU is there.
fn spare_idle_drivers(machine: &Machine, findings: &mut [Finding]) {
    let has_a_cure = findings.iter().any(|finding| finding.verified);
    for finding in findings.iter_mut().filter(|_| has_a_cure) {
        let gpu = finding.driver.and_then(|kind| machine.hardware.gpu(kind.vendor()?));
        if finding.code == Code::DriverNoDevice && finding.appeared.is_empty() && gpu.is_none() {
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
            first.fix == finding.fix && (has_command || has_same_cause)
        };
        let Some(first) = merged.iter_mut().find(is_same) else {
            merged.push(finding);
            continue;
        };
        first.severity = first.severity.min(finding.severity);
        first.verified |= finding.verified;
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

/// What is lacking on a machine where nothing else is wrong.
fn shortfall(machine: &Machine, require_gpu: bool) -> Option<Finding> {
    let devices = machine.devices();
    if devices.is_empty() {
        let no_platform = "so programs get CL_PLATFORM_NOT_FOUND_KHR (-1001)";
        return Some(match machine.turned_off.first() {
            Some(off) => {
                let library = off.library.display();
                let message = format!("{library} is turned off in {}, {no_platform}.", off.origin);
                Finding::new(Code::NoDriver, &message, remedies::register(machine, &off.library))
            }
            None if !machine.drivers.is_empty() => {
                let message = format!("No registered driver has a device, {no_platform}.");
                let fix = Step::advise("install the driver of the GPU's vendor");
                Finding::new(Code::NoDriver, &message, vec![fix])
            }
            None => {
                let message = format!("No OpenCL driver is installed, {no_platform}.");
                Finding::new(
                    Code::NoDriver,
                    &message,
                    vec![Step::install(machine.family, Need::CpuDriver)],
                )
                .and_says("A GPU needs its vendor's driver; the fix gives one for the CPU.")
            }
        });
    }
    let gpus = Vec::from_iter(devices.iter().filter(|device| device.is_gpu()));
    if !require_gpu || gpus.iter().any(|gpu| gpu.passed()) {
        return None;
    }
    let (lack, advice) = match gpus.first() {
        Some(gpu) => {
            (format!("{} could not be tested", gpu.name), "use a driver that has a compiler")
        }
        None if machine.hardware.is_wsl_with_nvidia => {
            (format!("OpenCL has none. {}", notes::WSL.trim_end_matches('.')), "build for Windows")
        }
        None => (
            "OpenCL has none, and the system shows none of NVIDIA, AMD or Intel".to_owned(),
            "give the container or virtual machine a GPU (docker run --gpus all), or install \
             the GPU's driver",
        ),
    };
    Some(Finding::new(
        Code::NoGpu,
        &format!("A GPU is required, but {lack}."),
        vec![Step::advise(advice)],
    ))
}
