//! Drivers that do not load, end the process, or have no device.

use std::path::Path;

use super::changes::Change;
use super::experiments::Experiments;
use super::remedies::{about, code_for, listing, names, turn_off};
use crate::doctor::facts::driver::{Driver, FileFault};
use crate::doctor::facts::known::DriverKind;
use crate::doctor::facts::machine::Machine;
use crate::doctor::facts::registration::Origin;
use crate::doctor::finding::{Code, Finding};
use crate::doctor::fix::Step;
use crate::doctor::hypothesis::{Case, Goal, Hypothesis};

const RUSTICL_ENABLE: &str = "RUSTICL_ENABLE";

/// Kernel modules, and what Rusticl calls its driver for each.
const RUSTICL_DRIVERS: [(&[&str], &str); 7] = [
    (&["amdgpu", "radeon"], "radeonsi"),
    (&["i915", "xe"], "iris"),
    (&["nouveau"], "nouveau"),
    (&["panfrost", "panthor"], "panfrost"),
    (&["msm", "msm_dpu"], "freedreno"),
    (&["asahi"], "asahi"),
    (&["v3d"], "v3d"),
];

pub fn cases(machine: &Machine) -> Vec<Case> {
    let is_the_only_hope = machine.devices().is_empty()
        && !machine.drivers.iter().any(|d| d.first().is_intended() || d.has_device());
    // A driver that nobody registered may be as broken as it likes, unless the machine needs it.
    let matters = |driver: &&Driver| {
        driver.first().is_intended() || is_the_only_hope || has_unreached_gpu(machine, driver)
    };
    let case = |driver: &Driver| match &driver.alone {
        run if run.is_fatal() => fatal(machine, driver),
        run if !run.load_errors.is_empty() => unloadable(machine, driver),
        _ => without_device(machine, driver),
    };
    machine.drivers.iter().filter(|driver| !driver.has_device()).filter(matters).map(case).collect()
}

/// Whether it is the vendor's own driver for a GPU that no driver has.
fn has_unreached_gpu(machine: &Machine, driver: &Driver) -> bool {
    driver.vendor().is_some_and(|vendor| machine.unreached_vendors().contains(&vendor))
}

fn experiments<'a>(
    machine: &'a Machine,
    driver: &'a Driver,
    fault: &'a Finding,
) -> Experiments<'a> {
    Experiments { machine, driver, fault, failing: None }
}

fn fatal(machine: &Machine, driver: &Driver) -> Case {
    let run = &driver.alone;
    let when = if run.opened() { "asked for its platforms and devices" } else { "loaded" };
    let what = format!("{} when it was {when}", run.ending);
    let fault = about(driver, code_for(&run.ending), &what).with_evidence(run);
    let mut case = experiments(machine, driver, &fault).all();

    let unexplained = Finding { is_unexplained: true, ..fault };
    let others = Vec::from_iter(machine.registered_devices().cloned());
    let breaks_others =
        driver.is_read() && machine.has_loader() && machine.through_loader.is_fatal();
    case.push(if breaks_others && !others.is_empty() {
        let fix = turn_off(machine, &[driver]);
        let harm = format!("It also keeps programs from {}; the fix turns it off.", names(&others));
        let proof = listing(machine, &fix, Some(driver), Goal::Devices(others));
        Hypothesis { proof: Some(proof), ..Finding { fix, ..unexplained }.and_says(&harm).into() }
    } else {
        unexplained.into()
    });
    case
}

fn unloadable(machine: &Machine, driver: &Driver) -> Case {
    let advised = |code, what: &str, advice: &str| Finding {
        fix: vec![Step::advise(advice)],
        ..about(driver, code, what)
    };
    let fault = match (&driver.file, &driver.file_fault, &driver.missing_dependency) {
        (None, ..) => gone(machine, driver),
        (_, Some(FileFault::WrongProcessor(what)), _) => advised(
            Code::DriverWrongProcessor,
            what,
            "install the driver's build for this processor",
        ),
        (_, Some(FileFault::Other(what)), _) => {
            advised(Code::DriverUnloadable, what, "install the driver again")
        }
        (.., Some(lacked)) => {
            let what = format!("needs {}, and that is not on the library path", lacked.name);
            let advice = match lacked.found_in.first() {
                Some(folder) => format!(
                    "the one in {} does not help: install the driver again",
                    folder.display()
                ),
                None => format!("install the package that has {}", lacked.name),
            };
            advised(Code::DriverLacksDependency, &what, &advice).with_evidence(&driver.alone)
        }
        _ => {
            let fault = about(driver, Code::DriverUnloadable, "cannot be used")
                .with_evidence(&driver.alone);
            Finding { is_unexplained: true, ..fault }
        }
    };
    let mut case = experiments(machine, driver, &fault).all();
    case.push(fault.into());
    case
}

fn gone(machine: &Machine, driver: &Driver) -> Finding {
    let first = driver.first();
    let is_path = Path::new(&first.library).components().count() > 1;
    let what = if is_path { "does not exist" } else { "is not on the library path" };
    let (what, fix) = match (&first.origin, driver.copies.first()) {
        (Origin::Registry(key), _) => (
            format!("{what}: the entry is stale"),
            vec![Step::Registry { key, name: first.library.clone(), number: None }],
        ),
        // The library is not gone from the disk, though that file alone does not bring a device.
        (_, Some(copy)) => (what.to_owned(), Step::rewrite(first, copy.into(), &machine.variables)),
        _ => (what.to_owned(), turn_off(machine, &[driver])),
    };
    Finding { fix, ..about(driver, Code::DriverMissing, &what) }
}

fn without_device(machine: &Machine, driver: &Driver) -> Case {
    let what = match driver.alone.platforms.first() {
        Some(platform) => format!("has the platform \"{}\" but no device", platform.name),
        None => "loads, but has no platform and no device".to_owned(),
    };
    let lacks_a_gpu = !machine.has_gpu() && !machine.unreached_vendors().is_empty();
    let misses_its_gpu = has_unreached_gpu(machine, driver);
    let is_needed = machine.devices().is_empty() || lacks_a_gpu && misses_its_gpu;
    let may_matter = is_needed || lacks_a_gpu || misses_its_gpu;
    let fault = about(driver, Code::DriverNoDevice, &what).with_evidence(&driver.alone);

    let mut case = Vec::from_iter(rusticl(machine, driver));
    // Packages bring drivers for hardware that is not there, and a healthy machine is spared the trials.
    if may_matter {
        let fault = fault.clone().only_warning_if(machine.has_gpu());
        case.extend(experiments(machine, driver, &fault).all());
    }
    let absent = driver.vendor().filter(|v| machine.hardware.gpu(*v).is_none());
    let last = match absent {
        Some(vendor) => fault.because(
            &format!("The system shows no {vendor} GPU."),
            vec![Step::advise("if there is one, give it to this container or virtual machine")],
        ),
        None if !may_matter => Finding {
            fix: vec![Step::advise(
                "none is needed, unless the machine has hardware for this driver",
            )],
            ..fault
        },
        None => Finding { is_unexplained: true, ..fault },
    };
    let last = Finding { moot_after: turn_off(machine, &[driver]), ..last };
    case.push(last.only_warning_if(!is_needed).into());
    case
}

fn rusticl(machine: &Machine, driver: &Driver) -> Option<Hypothesis> {
    let is_loaded = |modules: &[&str]| {
        machine.hardware.drm_modules.iter().any(|m| modules.contains(&m.as_str()))
    };
    let for_gpus =
        Vec::from_iter(RUSTICL_DRIVERS.iter().filter(|row| is_loaded(row.0)).map(|row| row.1));
    let wanted = if for_gpus.is_empty() { "llvmpipe".to_owned() } else { for_gpus.join(",") };
    let is_rusticl = driver.kind() == Some(DriverKind::Rusticl);
    if !is_rusticl || machine.variables.get(RUSTICL_ENABLE) == Some(wanted.as_ref()) {
        return None;
    }
    let fault = about(driver, Code::RusticlNotEnabled, "is Mesa's Rusticl and has no device");
    let cause =
        format!("It serves only the drivers that {RUSTICL_ENABLE} names; here that is {wanted}.");
    let steps = vec![Step::Set(RUSTICL_ENABLE, wanted.into())];
    Some(match !machine.devices().is_empty() && (for_gpus.is_empty() || machine.has_gpu()) {
        true => fault.because(&cause, steps).only_warning_if(true).into(),
        false => experiments(machine, driver, &fault).changed(Change { steps, cause }),
    })
}
