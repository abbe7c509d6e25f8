//! Devices that fail a query or a kernel, and platforms of no known driver that have no device.

use super::evidence::Evidence;
use super::experiments::Experiments;
use super::remedies::{REPORT_IT, code_for};
use crate::command::doctor::facts::{DeviceFacts, Driver, Machine, Run, Verdict, log};
use crate::command::doctor::finding::{Code, Finding};
use crate::command::doctor::fix::step::Step;
use crate::command::doctor::fix::written::{ANY_PROGRAM, advise_run};
use crate::command::doctor::hypothesis::Case;
use crate::text::printable;

/// Of a compiler's log.
const MAX_LOG_LINES: usize = 8;

pub fn cases(machine: &Machine) -> Vec<Case> {
    let mut cases = Vec::new();
    for driver in machine.read_drivers() {
        let whose = format!(
            "{}, from {}",
            driver.first().library.to_string_lossy(),
            driver.first().named_in
        );
        cases.extend(of_run(machine, &driver.alone, Some(driver), &[], &whose));
    }
    let alone = Vec::from_iter(machine.read_drivers().map(|driver| &driver.alone));
    let environments = machine.listings.environments.iter().map(|(_, run)| run);
    for run in
        [&machine.listings.linked, &machine.listings.fallback].into_iter().chain(environments)
    {
        if let Some(file) = &run.file {
            let whose = format!("through {}", file.display());
            cases.extend(of_run(machine, run, None, &alone, &whose));
        }
    }
    cases
}

/// The faults of the platforms and devices that only this listing has.
pub fn new_in(machine: &Machine, run: &Run) -> impl Iterator<Item = Finding> {
    let alone = machine.read_drivers().map(|driver| &driver.alone);
    let known = Vec::from_iter(alone.chain([&machine.listings.linked, &machine.listings.fallback]));
    let cases = of_run(machine, run, None, &known, "after the other fixes");
    cases.into_iter().flatten().map(|hypothesis| hypothesis.finding)
}

/// It leaves out what the runs `elsewhere` account for.
fn of_run(
    machine: &Machine,
    run: &Run,
    driver: Option<&Driver>,
    elsewhere: &[&Run],
    whose: &str,
) -> Vec<Case> {
    let misses = driver.map_or(&machine.clues.loader, |driver| &machine.clues.of(driver).misses);
    let mut cases = Vec::new();
    for (index, platform) in run.platforms.iter().enumerate().filter(|_| !run.is_fatal()) {
        let is_known =
            elsewhere.iter().flat_map(|run| &run.platforms).any(|p| p.name == platform.name);
        let has_device = run.devices.iter().any(|device| device.platform_index == index);
        let (code, what) =
            match run.failed_queries.iter().any(|query| query.platform_index == index) {
                _ if is_known => continue,
                true if has_device => {
                    (Code::DeviceQueryFails, "has a device that fails a query, so it is not listed")
                }
                // A driver without any device has a finding of its own.
                _ if has_device || driver.is_some() => continue,
                _ => (Code::DriverNoDevice, "has no device"),
            };
        let message = format!("The platform \"{}\" ({whose}) {what}.", platform.name);
        let finding =
            Finding::new(code, &message, vec![Step::advise(REPORT_IT)]).with_evidence(run);
        let is_harmless = !has_device && !machine.devices().is_empty();
        let finding = Evidence::new(misses, "", &run.output).explain(machine, &finding);
        cases.push(vec![finding.only_warning_if(is_harmless).into()]);
    }
    for (index, device) in run.devices.iter().enumerate() {
        if elsewhere.iter().any(|run| run.has(device)) {
            continue;
        }
        let title = format!("{} ({whose})", device.name);
        cases.extend(coarse_filter(device, &title).map(|finding| vec![finding.into()]));
        let Some(fault) = failure(run, index, &title) else { continue };
        // A driver that gives a result has what it needs to run.
        let misses = if fault.code == Code::KernelWrongResult { &[][..] } else { misses };
        let evidence = Evidence::new(misses, build_log(device), &run.output);
        let experiments =
            |driver| Experiments { machine, driver, fault: &fault, failing: Some(device) };
        let mut case = driver.map(|driver| experiments(driver).all(&evidence)).unwrap_or_default();
        let mut last = evidence.explain(machine, &fault);
        let can_be_spared =
            |it: &&Driver| it.is_broken() && machine.read_drivers().any(Driver::may_work);
        last.fix.extend(driver.filter(can_be_spared).filter(|_| cfg!(unix)).map(|driver| {
            let options =
                ["--device".as_ref(), "all".as_ref(), "--without".as_ref(), &*driver.name];
            let purpose = "to keep a program from that driver";
            Step::advise(advise_run(machine, purpose, &options, &[ANY_PROGRAM]))
        }));
        case.push(last.into());
        cases.push(case);
    }
    cases
}

/// A crash, or else the first failure: the second seldom says more.
fn failure(run: &Run, index: usize, title: &str) -> Option<Finding> {
    let fix = vec![Step::advise(REPORT_IT)];
    if let Some((_, kernel)) = run.unfinished.filter(|(running, _)| *running == index) {
        let message = format!("{title} {} in the {kernel} test.", run.ending);
        return Some(Finding::new(code_for(&run.ending), &message, fix).with_evidence(run));
    }
    let test = run.devices[index].tests.iter().find(|test| test.result.is_failure())?;
    let code = match test.result {
        Verdict::WrongResult => Code::KernelWrongResult,
        Verdict::BuildFailed => Code::KernelBuildFails,
        _ => Code::KernelFails,
    };
    let log = test.error.iter().flat_map(|error| error.lines()).take(MAX_LOG_LINES);
    let finding = Finding::new(code, &format!("{title} fails the {} test.", test.kernel), fix);
    Some(Finding { evidence: log.map(printable).collect(), ..finding }.with_evidence(run))
}

fn build_log(device: &DeviceFacts) -> &str {
    let failed = device.tests.iter().find(|test| test.result == Verdict::BuildFailed);
    failed.and_then(|test| test.error.as_deref()).map_or("", log::of_build)
}

fn coarse_filter(device: &DeviceFacts, title: &str) -> Option<Finding> {
    let warning = device.tests.iter().find_map(|test| test.warning.as_ref())?;
    let message = format!("{title} has a coarse linear image filter, which OpenCL allows.");
    let fix = Step::advise("where the last bits matter, interpolate in the kernel");
    let finding = Finding::new(Code::CoarseFilter, &message, vec![fix]).only_warning_if(true);
    Some(Finding { evidence: vec![printable(warning)], ..finding })
}
