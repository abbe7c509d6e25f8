//! Tries fixes in child processes, with other variables and a temporary copy of the vendors folder.

use std::time::Duration;

use tempfile::TempDir;

use super::examine::Machine;
use super::finding::{Finding, Proof};
use super::icd_file;
use super::loader::{VENDOR_PATH, VENDORS};
use super::registrations::{Vendors, files_in};
use super::remedy::Step;
use crate::doctor::child::{self, Change, DeviceFacts, Job};

pub fn verify(machine: &Machine, findings: &mut [Finding], timeout: Duration) {
    // While a driver takes every program down, no fix can show a device; so each trial leaves those out.
    let fatal = machine.drivers.iter().filter(|driver| driver.seen.is_fatal());
    let mut variables = machine.variables.clone();
    let mut clearing = Vec::new();
    for mention in fatal.flat_map(|driver| driver.read()) {
        let step = Step::turn_off(mention, &variables);
        if let Step::Set(_, rest) = &step {
            variables.filenames = Some(rest.clone());
        }
        clearing.push(step);
    }

    let verdicts = child::side_by_side(findings, |finding| {
        let steps = [finding.fix.clone(), clearing.clone()].concat();
        let shown = || devices_after(machine, &steps, timeout).unwrap_or_default();
        let count = |devices: &[DeviceFacts], like: &DeviceFacts| {
            devices.iter().filter(|d| d.is(like)).count()
        };
        match &finding.proof {
            Proof::None => false,
            Proof::NewDevice => shown().iter().any(|device| !machine.shows(device)),
            Proof::Devices(wanted) => {
                let shown = shown();
                !wanted.is_empty()
                    && wanted.iter().all(|device| count(&shown, device) == count(wanted, device))
            }
        }
    });
    for (finding, verified) in findings.iter_mut().zip(verdicts) {
        finding.verified = verified;
    }
}

/// `None` if a step cannot be tried, or the program would not survive.
fn devices_after(machine: &Machine, steps: &[Step], timeout: Duration) -> Option<Vec<DeviceFacts>> {
    let mut changes: Vec<Change> = Vec::new();
    let mut variables = machine.variables.clone();
    for step in steps {
        let change = match step {
            Step::Set(name, value) => (*name, Some(value.clone())),
            Step::Unset(name) => (*name, None),
            Step::Write { .. } | Step::SetAside(_) => continue,
            Step::Registry { .. } | Step::Run(_) | Step::Advise(_) => return None,
        };
        match change.0 {
            VENDORS => variables.vendors = change.1.clone(),
            VENDOR_PATH => variables.vendor_path = change.1.clone(),
            _ => {}
        }
        changes.push(change);
    }

    let mut copy = None;
    if steps.iter().any(|step| matches!(step, Step::Write { .. } | Step::SetAside(_))) {
        let loader = machine.loader.as_ref().ok().filter(|loader| loader.reads(VENDORS))?;
        let folder = copy.insert(changed_copy(&variables.vendors(loader), steps)?);
        changes.push((VENDORS, Some(loader.spell(folder.path()))));
    }
    let seen = child::run(&Job::Loader { test: false }, &changes, timeout);
    seen.finished().then_some(seen.devices)
}

/// The files that the loader reads, as they would be after the steps.
fn changed_copy(vendors: &Vendors, steps: &[Step]) -> Option<TempDir> {
    let files = match vendors {
        Vendors::Folder { path, .. } => files_in(path),
        Vendors::File(file) => vec![file.clone()],
        _ => return None,
    };
    let copy = tempfile::Builder::new().prefix("opencl-link-").tempdir().ok()?;
    let put = |file: &std::path::Path, bytes: &[u8]| {
        std::fs::write(copy.path().join(file.file_name()?), bytes).ok()
    };
    for file in files.iter().filter(|file| !steps.contains(&Step::SetAside(file.to_path_buf()))) {
        if let Some(Ok(bytes)) = icd_file::contents(file) {
            put(file, &bytes)?;
        }
    }
    for step in steps {
        if let Step::Write { file, line } = step
            && (file.parent() == vendors.folder() || files.contains(file))
        {
            put(file, &[line.as_encoded_bytes(), b"\n"].concat())?;
        }
    }
    Some(copy)
}
