//! Drivers that do not load, end the process, or have no device.

use std::path::Path;

use super::changes::{self, Change};
use super::evidence::{Evidence, with_other_versions};
use super::experiments::Experiments;
use super::permissions::{Wanted, let_in};
use super::remedies::{
    RUSTICL_ENABLE, about, code_for, intended, leave_out, names, reach_of_leaving_out, repoint,
    rusticl_with, set_aside,
};
use super::{programs, providers};
use crate::command::doctor::facts::{
    Driver, DriverKind, FileFault, Machine, MissKind, NamedIn, Why, known,
};
use crate::command::doctor::finding::{Cause, Code, Finding};
use crate::command::doctor::fix::step::Step;
use crate::command::doctor::goal::Goal;
use crate::command::doctor::hypothesis::{Case, Hypothesis};

const NONE_IS_NEEDED: &str = "none is needed, unless the machine has hardware for this driver";

pub fn cases(machine: &Machine) -> Vec<Case> {
    // A driver that nobody registered may be as broken as it likes, unless the machine needs it.
    let matters = |driver: &&Driver| driver.first().is_intended() || machine.misses(driver);
    let case = |driver: &Driver| {
        let evidence = Evidence::new(&machine.clues.of(driver).misses, "", &driver.alone.output);
        match &driver.alone {
            run if run.is_fatal() => fatal(machine, driver, &evidence),
            run if !run.load_errors.is_empty() => unloadable(machine, driver, &evidence),
            _ => without_device(machine, driver, &evidence),
        }
    };
    let is_unexplained = |driver: &&Driver| {
        !driver.has_device() && programs::fails_inside(machine, driver).is_none()
    };
    let failing = machine.drivers.iter().filter(is_unexplained).filter(matters);
    failing.map(case).chain(machine.read_drivers().filter_map(|it| slow(machine, it))).collect()
}

fn slow(machine: &Machine, driver: &Driver) -> Option<Case> {
    let needed = Some(driver.alone.longest_step)
        .filter(|it| driver.alone.finished() && *it > machine.timeout)?;
    let what = format!("is only slow: one step took {:.1} s", needed.as_secs_f64());
    let advice = format!("run the doctor with --timeout {}", needed.as_secs() * 2 + 1);
    Some(vec![
        Finding { fix: vec![Step::advise(advice)], ..about(driver, Code::DriverHangs, &what) }
            .into(),
    ])
}

fn experiments<'a>(
    machine: &'a Machine,
    driver: &'a Driver,
    fault: &'a Finding,
) -> Experiments<'a> {
    Experiments { machine, driver, fault, failing: None }
}

fn fatal(machine: &Machine, driver: &Driver, evidence: &Evidence<'_>) -> Case {
    let run = &driver.alone;
    let when = if run.opened() { "asked for its platforms and devices" } else { "loaded" };
    let what = format!("{} when it was {when}", run.ending);
    let fault = about(driver, code_for(&run.ending), &what).with_evidence(run);
    let mut case = experiments(machine, driver, &fault).all(evidence);

    let mut last = evidence.explain(machine, &fault);
    let meant = machine.drivers.iter().filter(|it| it.first().is_intended() && it.has_device());
    let others = Vec::from_iter(meant.flat_map(|it| it.alone.devices.clone()));
    if driver.is_read()
        && machine.loaders.has_one()
        && machine.listings.linked.is_fatal()
        && !others.is_empty()
    {
        last = last.and_says(&format!("It also keeps programs from {}.", names(&others)));
        // A driver that lacks only a permission or a device file is to be helped, not left out.
        if last.code == fault.code && last.fix.iter().all(Step::is_advice) {
            let fix = [leave_out(machine, driver), last.fix.clone()].concat();
            last = Finding { fix, ..last }.and_says(&reach_of_leaving_out(driver));
            last = last.verified_by(Goal::AnyDevice);
        }
    }
    case.push(last.into());
    case
}

fn unloadable(machine: &Machine, driver: &Driver, evidence: &Evidence<'_>) -> Case {
    let finding = |code, what: &str, fix| Finding { fix: vec![fix], ..about(driver, code, what) };
    let reinstall = Step::advise("install the driver again");
    let lacked = evidence.libraries().next().filter(|_| !driver.alone.opened());
    let fault = match (&machine.clues.of(driver).file_fault, &driver.file, lacked) {
        (Some(FileFault::Forbidden(barrier)), ..) => {
            // Other users may well have it, so no other file is tried in its place.
            let (why, fix) = let_in(machine, barrier, Wanted::Public);
            return vec![
                finding(Code::DriverForbidden, "this user cannot open", fix).and_says(&why).into(),
            ];
        }
        (Some(FileFault::For32Bits), ..) => {
            let advice =
                Step::advise("none is needed, unless a 64-bit program is to use this driver");
            let finding = finding(Code::DriverWrongArchitecture, "is for 32-bit programs", advice);
            return vec![finding.only_warning_if(!machine.devices().is_empty()).into()];
        }
        (_, None, _) => gone(machine, driver),
        (Some(FileFault::WrongArchitecture(what)), ..) => finding(
            Code::DriverWrongArchitecture,
            what,
            Step::advise("install the driver's build for this architecture"),
        ),
        (Some(FileFault::Other(what)), ..) => finding(Code::DriverUnloadable, what, reinstall),
        (.., Some(lacked)) if lacked.why == Why::Absent => {
            let what =
                format!("needs {}, and that is not on the library path", lacked.path.display());
            finding(Code::DriverLacksDependency, &what, providers::of(machine, lacked))
        }
        // The system's error is the evidence.
        _ => Finding {
            cause: Cause::Suspected,
            ..finding(Code::DriverUnloadable, "cannot be used", reinstall)
        },
    };
    let is_the_files_fault = machine.clues.of(driver).file_fault.is_some() || driver.file.is_none();
    let fault = if is_the_files_fault { fault } else { fault.with_evidence(&driver.alone) };
    let mut case = experiments(machine, driver, &fault).all(evidence);
    case.push(Hypothesis::from(match lacked.filter(|_| !is_the_files_fault) {
        Some(lacked) if lacked.why == Why::Absent => with_other_versions(machine, fault, lacked),
        Some(_) => evidence.explain(machine, &fault),
        None => fault,
    }));
    case
}

fn gone(machine: &Machine, driver: &Driver) -> Finding {
    let first = driver.first();
    let is_path = Path::new(&first.library).components().count() > 1;
    let what = if is_path { "does not exist" } else { "is not on the library path" };
    let is_on_the_system_drive = first.library.to_string_lossy().to_uppercase().starts_with("C:");
    let (what, fix) = match (&first.named_in, machine.clues.of(driver).copies.first()) {
        (NamedIn::Registry(_), _) if is_on_the_system_drive => {
            (format!("{what}: the entry is stale"), set_aside(machine, &intended(machine, driver)))
        }
        // The library is not gone from the disk, though that file alone does not bring a device.
        (_, Some(copy)) => (what.to_owned(), repoint(machine, driver, copy.into())),
        (NamedIn::Variable(_), _) => {
            (what.to_owned(), set_aside(machine, &intended(machine, driver)))
        }
        // Another user's library path may have it, or a share that is not mounted now.
        (named_in, _) => {
            let way =
                if is_path { "mount its folder" } else { "put its folder on the library path" };
            let off = match first.file() {
                Some(file) => format!("rename {0} to {0}.off", file.display()),
                None => format!("turn it off in {named_in}"),
            };
            let advice =
                format!("install the driver again, or {way}; if it is gone for good, {off}");
            let fault = about(driver, Code::DriverMissing, what);
            // Each GPU that the system shows has a driver, and this one is for no other hardware.
            let is_spare = machine.has_gpu()
                && driver.vendor().is_some()
                && !machine.hardware.gpus.is_empty()
                && machine.unreached_vendors().is_empty();
            return Finding { fix: vec![Step::advise(advice)], ..fault }.only_warning_if(is_spare);
        }
    };
    Finding { fix, ..about(driver, Code::DriverMissing, &what) }
}

fn without_device(machine: &Machine, driver: &Driver, evidence: &Evidence<'_>) -> Case {
    let what = match driver.alone.platforms.first() {
        Some(platform) => format!("has the platform \"{}\" but no device", platform.name),
        None => "loads, but has no platform and no device".to_owned(),
    };
    let fault = about(driver, Code::DriverNoDevice, &what).with_evidence(&driver.alone);
    if let Some(withheld) = withheld_by_scheduler(machine, driver, evidence, &fault) {
        return vec![withheld.only_warning_if(machine.has_gpu()).into()];
    }
    let mut case = Vec::from_iter(rusticl(machine, driver));
    if machine.misses(driver) {
        let fault = fault.clone().only_warning_if(machine.can_spare_a_gpu());
        case.extend(experiments(machine, driver, &fault).all(evidence));
    }

    // A device file that exists shows a GPU as well as the PCI bus does.
    let device_file = evidence.lead().filter(|miss| miss.kind == MissKind::DeviceFile);
    let has_hardware = device_file.is_some_and(|miss| miss.why != Why::Absent)
        || !driver.is_mesa()
            && machine.unreached_vendors().iter().any(|v| machine.may_serve(driver, *v));
    let is_needed = machine.devices().is_empty() || has_hardware && !machine.can_spare_a_gpu();
    let absent =
        driver.vendor().filter(|vendor| !has_hardware && machine.hardware.gpu(*vendor).is_none());
    let last = match absent {
        Some(vendor) if evidence.lead().is_some_and(|miss| miss.kind != MissKind::DeviceFile) => {
            evidence
                .explain(machine, &fault)
                .and_says(&format!("The system also shows no {vendor} GPU."))
        }
        Some(vendor) => {
            let advice = match machine.surroundings.container {
                Some(_) => "if the host has one, give it to this container",
                None => NONE_IS_NEEDED,
            };
            fault.because(&format!("The system shows no {vendor} GPU."), vec![Step::advise(advice)])
        }
        None if is_needed || has_hardware || evidence.lead().is_some() => {
            evidence.explain(machine, &fault)
        }
        None => Finding { fix: vec![Step::advise(NONE_IS_NEEDED)], ..fault },
    };
    let last = Finding { moot_after: leave_out(machine, driver), ..last };
    case.push(last.only_warning_if(!is_needed).into());
    case
}

/// No trial looks behind a scheduler's variable: the GPUs there are other jobs'.
fn withheld_by_scheduler(
    machine: &Machine,
    driver: &Driver,
    evidence: &Evidence<'_>,
    fault: &Finding,
) -> Option<Finding> {
    let is_its = |name: &str| {
        known::is_steered_by(driver.kind(), name) && changes::is_schedulers(machine, name)
    };
    let (name, value) =
        machine.variables.0.iter().find(|(name, _)| is_its(name) && machine.misses(driver))?;
    let value = value.to_string_lossy();
    let names_a_gpu = value.starts_with(|c: char| c.is_ascii_digit()) || value.contains("GPU-");
    let cause = format!("The scheduler has set {name}=\"{value}\", so this job has no GPU.");
    let advice = "ask the scheduler for a GPU, as with Slurm's --gres=gpu:1";
    (!names_a_gpu || evidence.lead().is_none())
        .then(|| fault.because(&cause, vec![Step::advise(advice)]))
}

fn rusticl(machine: &Machine, driver: &Driver) -> Option<Hypothesis> {
    let is_loaded = |modules: &[&str]| {
        machine.hardware.drm_modules.iter().any(|m| modules.contains(&m.as_str()))
    };
    let for_gpus = Vec::from_iter(
        known::RUSTICL_DRIVERS.iter().filter(|row| is_loaded(row.2)).map(|row| row.0),
    );
    let wanted = rusticl_with(machine, if for_gpus.is_empty() { &["llvmpipe"] } else { &for_gpus });
    let is_rusticl = driver.kind() == Some(DriverKind::Rusticl);
    if !is_rusticl || machine.variables.get(RUSTICL_ENABLE) == Some(wanted.as_ref()) {
        return None;
    }
    let fault = about(driver, Code::RusticlNotEnabled, "is Mesa's Rusticl and has no device");
    let cause =
        format!("It serves only the drivers that {RUSTICL_ENABLE} names; here that is {wanted}.");
    let has_working_gpu = machine.devices().iter().any(|it| it.is_gpu() && !it.fails_a_test());
    if !machine.devices().is_empty() && (for_gpus.is_empty() || has_working_gpu) {
        // A healthy machine gets no trial, and so no command that might do harm.
        let advice =
            Step::advise(format!("if you want its device too, set {RUSTICL_ENABLE}={wanted}"));
        return Some(fault.because(&cause, vec![advice]).only_warning_if(true).into());
    }
    let steps = vec![Step::set(RUSTICL_ENABLE, wanted.into())];
    Some(experiments(machine, driver, &fault).changed(Change { steps, cause }))
}
