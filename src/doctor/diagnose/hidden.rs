//! Drivers that the loader never opens, because of how they are registered or because they are not.

use std::path::Path;

use super::has_gpu;
use crate::doctor::examine::{Driver, Machine};
use crate::doctor::finding::{Code, Finding, Proof};
use crate::doctor::installed::free_icd_file;
use crate::doctor::loader::{Loader, VENDORS};
use crate::doctor::registrations::{Origin, Registration, Standing, Vendors};
use crate::doctor::remedy::{Step, sudo_for};
use crate::text::printable;
use crate::text::quote::shell;

pub fn findings(machine: &Machine) -> Vec<Finding> {
    let Ok(loader) = &machine.loader else {
        return Vec::new();
    };
    let mut findings =
        Vec::from_iter(machine.blank.iter().filter_map(|mention| blank(machine, mention)));
    for driver in &machine.drivers {
        let devices = &driver.seen.devices;
        let is_hidden = !driver.is_read() && devices.iter().any(|device| !machine.shows(device));
        let proof = || if is_hidden { Proof::Devices(devices.clone()) } else { Proof::None };
        for mention in &driver.registrations {
            findings.extend(
                miswritten(machine, loader, driver, mention)
                    .map(|finding| finding.proven_by(proof())),
            );
        }
        if is_hidden && driver.seen.finished() {
            // Leaving out a second way to use the CPU is no fault.
            let harmless = !has_gpu(devices) && !machine.devices().is_empty();
            findings.extend(
                overlooked(machine, loader, driver)
                    .map(|f| f.proven_by(proof()).only_warning_if(harmless)),
            );
        }
    }
    findings
}

fn blank(machine: &Machine, mention: &Registration) -> Option<Finding> {
    let Standing::Misread { flaw, .. } = &mention.standing else {
        return None;
    };
    let fix = match &mention.origin {
        Origin::File(file) if file.is_file() && std::fs::File::open(file).is_err() => Step::Run(
            format!("{}chmod a+r {}", sudo_for(file), shell(std::path::absolute(file).ok()?)),
        ),
        Origin::File(file) if file.symlink_metadata().is_err() => Step::Unset(VENDORS),
        _ => Step::turn_off(mention, &machine.variables),
    };
    let message = format!("{} {}, so it names no driver.", mention.origin, printable(flaw));
    Some(Finding::new(Code::IcdMalformed, message, vec![fix]))
}

fn miswritten(
    machine: &Machine,
    loader: &Loader,
    driver: &Driver,
    mention: &Registration,
) -> Option<Finding> {
    let (origin, library) = (&mention.origin, printable(&mention.library));
    let (code, message, mend) = match (&mention.standing, origin) {
        (Standing::Misread { flaw, read }, _) => (
            Code::IcdMalformed,
            format!(
                "{origin} {flaw}, so the loader ({}) looks for \"{}\" instead of {library}.",
                loader.kind,
                printable(read)
            ),
            Step::rewrite(mention, mention.library.clone(), &machine.variables),
        ),
        (Standing::WrongExtension, Origin::File(file)) => (
            Code::IcdWrongExtension,
            format!(
                "{origin} names {library}, but the loader reads only files that end in .icd, in lower case."
            ),
            vec![register_in(file.parent()?, mention), Step::SetAside(file.clone())],
        ),
        _ => return None,
    };
    Some(match driver.is_read() {
        // Mending it would register the driver twice.
        true => Finding::new(code, message, vec![Step::turn_off(mention, &machine.variables)])
            .only_warning_if(true),
        false => Finding::new(code, message, mend),
    })
}

fn overlooked(machine: &Machine, loader: &Loader, driver: &Driver) -> Option<Finding> {
    let mention = driver.first();
    let (origin, library) = (&mention.origin, printable(&mention.library));
    let devices = printable(
        Vec::from_iter(driver.seen.devices.iter().map(|device| &*device.name)).join(", "),
    );
    let register = || match (machine.vendors.folder(), &loader.own_folder) {
        (Some(folder), _) => vec![register_in(folder, mention)],
        (None, Some(own)) => vec![Step::Unset(VENDORS), register_in(own, mention)],
        (None, None) => {
            vec![Step::Advise("install the driver again, so that it registers itself".to_owned())]
        }
    };
    Some(match (&mention.standing, origin) {
        (Standing::Unregistered, _) => {
            let place = machine
                .vendors
                .folder()
                .map(|folder| format!(" in {}", printable(folder)))
                .unwrap_or_default();
            let message = format!(
                "{library} is installed and has {devices}, but no .icd file{place} names it."
            );
            Finding::new(Code::DriverUnregistered, message, register())
        }
        (Standing::IgnoredVariable(variable), _) => {
            let message = format!(
                "{library} has {devices}, but only {variable} names it, and the loader in use, {loader}, ignores that variable."
            );
            Finding::new(Code::VariableIgnored, message, register())
        }
        // A useless variable has a finding of its own.
        (Standing::OtherFolder, Origin::File(file))
            if !matches!(machine.vendors, Vendors::Useless(_)) =>
        {
            let (looks, by) = match &machine.vendors {
                Vendors::Folder { path, by: None } => {
                    (format!("in its own folder, {}", printable(path)), None)
                }
                Vendors::Folder { path, by: Some(by) } => {
                    (format!("in {}, which {by} names", printable(path)), Some(*by))
                }
                _ => (format!("at what {VENDORS} names"), Some(VENDORS)),
            };
            let message = format!(
                "The loader in use, {loader}, looks only {looks}. It misses {origin}, whose driver has {devices}."
            );
            let fix = match by {
                // Changing the folder would lose the devices that this one gives.
                _ if !machine.devices().is_empty() && machine.vendors.folder().is_some() => {
                    register()
                }
                Some(variable) if file.parent() == loader.own_folder.as_deref() => {
                    vec![Step::Unset(variable)]
                }
                _ => vec![Step::Set(VENDORS, loader.spell(file.parent()?))],
            };
            Finding::new(Code::VendorsFolderMissed, message, fix)
        }
        _ => return None,
    })
}

fn register_in(folder: &Path, mention: &Registration) -> Step {
    Step::Write { file: free_icd_file(folder, &mention.library), line: mention.library.clone() }
}
