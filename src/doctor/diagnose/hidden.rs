//! Drivers that the loader never opens, because of how they are registered or because they are not.

use std::path::Path;

use super::remedies::{listing, names, provable, register, register_in, who_is_affected};
use crate::doctor::facts::driver::Driver;
use crate::doctor::facts::known;
use crate::doctor::facts::loader::LoaderKind;
use crate::doctor::facts::machine::Machine;
use crate::doctor::facts::registration::{
    Origin, Registration, RegistrationState, Vendors, VendorsFlaw,
};
use crate::doctor::facts::variables::{FILENAMES, VENDORS};
use crate::doctor::finding::{Code, Finding};
use crate::doctor::fix::Step;
use crate::doctor::hypothesis::{Case, Goal, Hypothesis};
use crate::text::quote::shell;

pub fn cases(machine: &Machine) -> Vec<Case> {
    let mut hypotheses = Vec::new();
    if let Vendors::Unusable(flaw) = &machine.vendors {
        hypotheses.push(provable(machine, unusable_vendors(machine, flaw), Goal::NewDevice));
    }
    hypotheses.extend(machine.blank.iter().filter_map(|file| blank(machine, file)));
    // A file that cannot be read may well name the driver that seems to be unregistered.
    let is_forbidden =
        |file: &Registration| matches!(file.state, RegistrationState::Forbidden { .. });
    let all_is_known = machine.has_loader() && !machine.blank.iter().any(is_forbidden);

    for driver in &machine.drivers {
        let devices = &driver.alone.devices;
        let mut findings = Vec::from_iter(
            driver.registrations.iter().filter_map(|r| miswritten(machine, driver, r)),
        );
        if all_is_known && is_hidden(machine, driver) && own_blank_file(machine, driver).is_none() {
            findings.extend(overlooked(machine, driver));
        }
        hypotheses.extend(findings.into_iter().map(|finding| match is_hidden(machine, driver) {
            true => provable(
                machine,
                who_is_affected(machine, finding, devices),
                Goal::Devices(devices.clone()),
            ),
            false => finding.into(),
        }));
        hypotheses.extend(duplicate(machine, driver));
    }
    hypotheses.into_iter().map(|hypothesis| vec![hypothesis]).collect()
}

fn is_hidden(machine: &Machine, driver: &Driver) -> bool {
    !driver.is_read()
        && driver.has_device()
        && driver.alone.devices.iter().any(|d| !machine.shows(d))
}

/// The file that is named after the driver and names nothing.
fn own_blank_file<'a>(machine: &'a Machine, driver: &Driver) -> Option<&'a Registration> {
    let name = known::icd_name(&driver.first().library) + ".icd";
    let is_own = |blank: &&Registration| match &blank.origin {
        Origin::File(file) => file.ends_with(&name),
        _ => false,
    };
    machine.blank.iter().find(is_own).filter(|_| !driver.first().is_intended())
}

fn unusable_vendors(machine: &Machine, flaw: &VendorsFlaw) -> Finding {
    let loader = &machine.loader;
    let set = |folder: &Path| vec![Step::Set(VENDORS, loader.spell(folder))];
    let (what, fix) = match flaw {
        VendorsFlaw::NoLastSlash(folder) => ("does not end in a slash", set(folder)),
        VendorsFlaw::Quoted(folder) => ("has quotes or white space around it", set(folder)),
        VendorsFlaw::IcdFile(file) => ("is a file", set(file.parent().unwrap_or(file))),
        VendorsFlaw::Library(file) => {
            ("is a file", vec![Step::unset(VENDORS), Step::Set(FILENAMES, file.into())])
        }
        VendorsFlaw::Empty => ("is empty", vec![Step::unset(VENDORS)]),
        VendorsFlaw::Missing => ("does not exist", vec![Step::unset(VENDORS)]),
    };
    let message = format!(
        "{VENDORS} is \"{}\", which {what}. The loader ({}) wants a folder there{}, so it \
         reads no .icd file.",
        machine.variables.get(VENDORS).unwrap_or_default().display(),
        loader.kind,
        if loader.needs_last_slash() { ", with a slash at its end" } else { "" }
    );
    let finding = Finding::new(Code::VendorsNotAFolder, &message, fix);
    who_is_affected(machine, finding, &machine.through_fallback.devices)
}

fn blank(machine: &Machine, blank: &Registration) -> Option<Hypothesis> {
    let finding = |flaw: &str, fix| {
        let message = format!("{} {flaw}, so it names no driver.", blank.origin);
        Finding::new(Code::IcdMalformed, &message, fix)
    };
    let is_its_driver = |driver: &&Driver| {
        is_hidden(machine, driver)
            && own_blank_file(machine, driver).is_some_and(|own| std::ptr::eq(own, blank))
    };
    Some(match (&blank.state, &blank.origin, machine.drivers.iter().find(is_its_driver)) {
        (RegistrationState::Forbidden { is_folder }, Origin::File(path), _) => {
            let command =
                format!("sudo chmod a+r{} {}", if *is_folder { "x" } else { "" }, shell(path));
            finding("may not be read by this user", vec![Step::Run(command)]).into()
        }
        (RegistrationState::Missing, ..) => provable(
            machine,
            finding("does not exist", vec![Step::unset(VENDORS)]),
            Goal::NewDevice,
        ),
        (RegistrationState::Misread { flaw, .. }, _, Some(driver)) => {
            let fix = Step::rewrite(blank, driver.first().library.clone(), &machine.variables);
            provable(machine, finding(flaw, fix), Goal::NewDevice)
        }
        (RegistrationState::Misread { flaw, .. }, ..) => {
            finding(flaw, Step::turn_off(&[blank], &machine.variables)).into()
        }
        _ => return None,
    })
}

fn miswritten(machine: &Machine, driver: &Driver, registration: &Registration) -> Option<Finding> {
    let Registration { library, origin, state } = registration;
    let shown = library.display();
    let (code, message, fix) = match (state, origin) {
        (RegistrationState::Misread { flaw, read }, _) => (
            Code::IcdMalformed,
            format!(
                "{origin} {flaw}, so the loader ({}) looks for \"{}\" instead of {shown}.",
                machine.loader.kind,
                read.display()
            ),
            Step::rewrite(registration, library.clone(), &machine.variables),
        ),
        (RegistrationState::WrongExtension, Origin::File(file)) => (
            Code::IcdWrongExtension,
            format!(
                "{origin} names {shown}, but the loader reads only files that end in .icd, in \
                 lower case."
            ),
            vec![register_in(machine, file.parent()?, library), Step::SetAside(file.clone())],
        ),
        _ => return None,
    };
    // Correcting a second registration would make a duplicate.
    let fix =
        if driver.is_read() { Step::turn_off(&[registration], &machine.variables) } else { fix };
    Some(Finding::new(code, &message, fix).only_warning_if(driver.is_read()))
}

fn overlooked(machine: &Machine, driver: &Driver) -> Option<Finding> {
    let (Registration { library, origin, state }, loader) = (driver.first(), &machine.loader);
    let (shown, devices) = (library.display(), names(&driver.alone.devices));
    let has_others =
        machine.drivers.iter().any(|other| other.first().is_intended() && other.file.is_some());
    let mut fix = register(machine, library);
    let (code, message) = match (state, origin) {
        // An unusable variable has a finding of its own.
        (RegistrationState::OtherFolder, _) if matches!(machine.vendors, Vendors::Unusable(_)) => {
            return None;
        }
        (RegistrationState::OtherFolder, Origin::File(file)) => {
            let (looks, by) = match &machine.vendors {
                Vendors::Folder { path, by: None } => {
                    (format!("in its own folder, {}", path.display()), None)
                }
                Vendors::Folder { path, by: Some(by) } => {
                    (format!("in {}, which {by} names", path.display()), Some(*by))
                }
                _ => (format!("at what {VENDORS} names"), Some(VENDORS)),
            };
            fix = match by {
                // Changing the folder would lose the drivers that this one has.
                _ if has_others && machine.vendors.folder().is_some() => fix,
                Some(by) if file.parent() == loader.own_folder.as_deref() => vec![Step::unset(by)],
                _ => vec![Step::Set(VENDORS, loader.spell(file.parent()?))],
            };
            let message = format!(
                "The loader, {loader}, looks only {looks}. It misses {origin}, whose driver \
                 has {devices}."
            );
            (Code::VendorsFolderMissed, message)
        }
        (RegistrationState::Unregistered, _) => {
            let place = machine.vendors.folder().map(|folder| format!(" in {}", folder.display()));
            let place = place.unwrap_or_default();
            let message = format!(
                "{shown} is installed and has {devices}, but no .icd file{place} names it."
            );
            (Code::DriverUnregistered, message)
        }
        (RegistrationState::IgnoredVariable(variable), _) => {
            let when =
                if loader.is_elevated { " in an elevated process, as this one is" } else { "" };
            let message = format!(
                "{shown} has {devices}, but only {variable} names it, and the loader, \
                 {loader}, ignores that variable{when}."
            );
            (Code::VariableIgnored, message)
        }
        _ => return None,
    };
    let others_reach_it = driver.alone.devices.iter().any(|d| machine.through_fallback.has(d));
    // Leaving out a second way to use the CPU is no fault.
    let is_spare = !driver.alone.devices.iter().any(|device| device.is_gpu())
        && (!machine.shown().is_empty() || has_others && !others_reach_it);
    Some(Finding::new(code, &message, fix).only_warning_if(is_spare))
}

fn duplicate(machine: &Machine, driver: &Driver) -> Option<Hypothesis> {
    let lists_twice = machine.loader.kind == LoaderKind::OclIcd;
    // Khronos' loader takes a driver once; naming it in a variable as well is common, and means nothing.
    let mut read =
        driver.read().filter(|read| lists_twice || matches!(read.origin, Origin::File(_)));
    let (first, extra) = (read.next()?, Vec::from_iter(read));
    let effect = match lists_twice {
        true => "programs see each of its devices twice",
        false => "this loader takes it once, but ocl-icd would not",
    };
    let message =
        format!("{} names the same driver as {}: {effect}.", extra.first()?.origin, first.origin);
    let fix = Step::turn_off(&extra, &machine.variables);
    let proof = listing(machine, &fix, None, Goal::Exactly(driver.alone.devices.clone()));
    let finding = Finding::new(Code::DriverDuplicate, &message, fix).only_warning_if(!lists_twice);
    Some(Hypothesis { proof: Some(proof), ..finding.into() })
}
