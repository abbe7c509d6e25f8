//! Devices that are there but fail a kernel.

use super::drivers::turn_off;
use crate::doctor::child::{Ending, Seen, Verdict};
use crate::doctor::examine::Machine;
use crate::doctor::finding::{Code, Finding};
use crate::doctor::remedy::Step;
use crate::text::printable;

pub fn findings(machine: &Machine) -> Vec<Finding> {
    let mut findings = Vec::new();
    for driver in machine.drivers.iter().filter(|driver| driver.is_read()) {
        let mention = driver.first();
        let whose = format!("{}, from {}", printable(&mention.library), mention.origin);
        findings.extend(failures(&driver.seen, &whose, &turn_off(machine, driver)));
    }
    if let (Ok(loader), true) = (&machine.loader, findings.is_empty()) {
        let update = [Step::Advise("update the device's driver".to_owned())];
        findings.extend(failures(
            &machine.through_loader,
            &format!("through {}", printable(&loader.path)),
            &update,
        ));
    }
    findings
}

fn failures(seen: &Seen, whose: &str, fix: &[Step]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, device) in seen.devices.iter().enumerate() {
        let mut add = |code, kernel, what: &str| {
            let name = printable(&device.name);
            let message = format!(
                "{name} ({whose}) fails the {kernel} test; update its driver, or turn that off: {what}"
            );
            findings.push(Finding::new(code, message, fix.to_vec()));
        };
        // The second failure of a device seldom says more than the first.
        if let Some(test) = device.tests.iter().find(|test| test.result != Verdict::Passed) {
            let code = match test.result {
                Verdict::WrongResult => Code::KernelWrongResult,
                Verdict::BuildFailed => Code::KernelBuildFails,
                Verdict::Passed | Verdict::Failed => Code::KernelFails,
            };
            let lines = test.error.as_deref().unwrap_or_default().lines().take(20).map(printable);
            add(code, test.kernel, &Vec::from_iter(lines).join("\n"));
        }
        if let Some((_, kernel)) = seen.unfinished.filter(|(running, _)| *running == index) {
            let code = if matches!(seen.ending, Ending::TimedOut(_)) {
                Code::DriverHangs
            } else {
                Code::DriverCrashes
            };
            add(code, kernel, &format!("it {}.", seen.ending));
        }
    }
    findings
}
