//! The doctor's report, for a terminal and as JSON.

use serde_json::{Value, json};

use super::examine::{Driver, Machine};
use super::finding::{Finding, Severity};
use super::loader::{FILENAMES, Loader, LoaderKind};
use super::registrations::{Standing, Vendors};
use super::remedy::command_line;
use crate::cli::output::{BAD, GOOD, LABEL, WARN, row};
use crate::doctor::child::{DeviceFacts, Verdict};
use crate::probe::summary::{self, Summary};
use crate::runtime::DeviceKind;
use crate::text::printable;

pub struct Report<'a> {
    machine: &'a Machine,
    findings: &'a [Finding],
    devices: Vec<&'a DeviceFacts>,
}

impl<'a> Report<'a> {
    pub fn new(machine: &'a Machine, findings: &'a [Finding]) -> Self {
        Self { machine, findings, devices: machine.devices() }
    }

    fn problems(&self) -> usize {
        self.findings.iter().filter(|finding| finding.severity == Severity::Problem).count()
    }

    pub fn is_well(&self) -> bool {
        self.problems() == 0 && self.devices.iter().any(|device| device.passed())
    }

    fn notes(&self) -> Vec<&'static str> {
        let mut notes = Vec::new();
        if !self.devices.is_empty()
            && self.devices.iter().all(|device| device.kind != DeviceKind::Gpu)
        {
            notes.push("OpenCL has no GPU here; kernels run on the CPU.");
            if std::path::Path::new("/dev/dxg").exists() {
                notes.push(
                    "This is WSL, where NVIDIA offers no OpenCL. A Windows build reaches the GPU.",
                );
            }
        }
        notes
    }

    /// Where the loader looks, in its order.
    fn search(&self) -> Vec<String> {
        let Ok(loader) = &self.machine.loader else {
            return Vec::new();
        };
        let mut places = Vec::new();
        if let Some(list) =
            self.machine.variables.filenames.as_ref().filter(|list| !list.is_empty())
        {
            let ignored = if loader.reads(FILENAMES) { "" } else { " (ignored by this loader)" };
            places.push(format!("{FILENAMES}={}{ignored}", printable(list)));
        }
        match &self.machine.vendors {
            Vendors::Folder { path, by: None } => places.push(printable(path)),
            Vendors::Folder { path, by: Some(variable) } => {
                places.push(format!("{variable}={}", printable(path)))
            }
            Vendors::File(_) | Vendors::Library(_) | Vendors::Useless(_) => {
                let value = self.machine.variables.vendors.clone().unwrap_or_default();
                places.push(format!("OCL_ICD_VENDORS={}", printable(value)));
            }
            Vendors::Nothing if loader.kind == LoaderKind::Other => {
                places.push("its own drivers".to_owned())
            }
            Vendors::Nothing => {
                places.push("the display adapters' registry keys".to_owned());
                places.push(r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors".to_owned());
            }
        }
        places
    }

    /// Those that are registered, or would add a device if they were.
    fn drivers(&self) -> impl Iterator<Item = &Driver> {
        self.machine.drivers.iter().filter(|driver| {
            driver.first().standing <= Standing::WrongExtension
                || driver.seen.devices.iter().any(|d| !self.machine.shows(d))
        })
    }

    pub fn to_json(&self) -> Value {
        let loader = |loader: &Loader| json!({ "path": loader.path.to_string_lossy(), "kind": loader.kind.to_string().to_lowercase() });
        let driver = |driver: &Driver| {
            json!({
                "library": driver.first().library.to_string_lossy(),
                "path": driver.file.as_ref().map(|file| file.to_string_lossy()),
                "origin": driver.first().origin.to_string(),
                "registered": driver.is_read(),
                "devices": Vec::from_iter(driver.seen.devices.iter().map(|device| &device.name)),
            })
        };
        let finding = |finding: &Finding| {
            json!({
                "code": finding.code.name(),
                "severity": finding.severity,
                "message": finding.message,
                "fix": command_line(&finding.fix),
                "verified": finding.verified,
            })
        };
        json!({
            "ok": self.is_well(),
            "version": env!("CARGO_PKG_VERSION"),
            "build": self.machine.build.as_ref().ok().map(Summary::of),
            "loader": self.machine.loader.as_ref().ok().map(loader),
            "other_loaders": Vec::from_iter(self.machine.other_loaders.iter().map(loader)),
            "search": self.search(),
            "drivers": Vec::from_iter(self.drivers().map(driver)),
            "devices": self.devices,
            "notes": self.notes(),
            "findings": Vec::from_iter(self.findings.iter().map(finding)),
        })
    }

    pub fn to_text(&self) -> String {
        let machine = self.machine;
        let mut text = match &machine.build {
            Ok(library) => row(LABEL, "build", &summary::line(library)),
            Err(_) => row(BAD, "build", "would fail"),
        };
        text += &match &machine.loader {
            Ok(loader) => row(LABEL, "loader", &loader.to_string()),
            Err(_) => row(BAD, "loader", "none"),
        };
        text.extend(
            machine
                .other_loaders
                .iter()
                .map(|other| row(LABEL, "", &format!("also installed: {other}"))),
        );
        text.extend(self.search().iter().map(|place| row(LABEL, "looks in", place)));
        text.extend(self.drivers().map(driver_row));
        text.extend(self.devices.iter().map(|device| device_rows(device)));
        text.extend(self.notes().iter().map(|note| row(LABEL, "note", note)));
        text.extend(self.findings.iter().map(finding_rows));
        text + &match (self.is_well(), self.problems()) {
            (true, _) => format!("\n{GOOD}OpenCL works.{GOOD:#}\n"),
            (false, 1) => format!("\n{BAD}1 problem found.{BAD:#}\n"),
            (false, count) => format!("\n{BAD}{count} problems found.{BAD:#}\n"),
        }
    }
}

fn driver_row(driver: &Driver) -> String {
    let (mention, seen) = (driver.first(), &driver.seen);
    let (style, mut state) = match seen.devices.len() {
        _ if !seen.finished() => (BAD, seen.ending.to_string()),
        _ if !seen.opened => (BAD, "does not load".to_owned()),
        0 => (WARN, "no device".to_owned()),
        1 => (LABEL, "1 device".to_owned()),
        count => (LABEL, format!("{count} devices")),
    };
    if !driver.is_read() {
        state += ", unseen by the loader";
    }
    row(style, "driver", &format!("{} ({}): {state}", printable(&mention.library), mention.origin))
}

fn device_rows(device: &DeviceFacts) -> String {
    let title = format!(
        "{} ({}, {}, driver {})",
        device.name, device.kind, device.platform, device.driver_version
    );
    let tests = device.tests.iter().map(|test| match test.result {
        Verdict::Passed => {
            format!("{} {GOOD}passed{GOOD:#} in {:.0} ms", test.kernel, test.milliseconds)
        }
        _ => format!("{} {BAD}failed{BAD:#}", test.kernel),
    });
    let tests = Vec::from_iter(tests).join(", ");
    row(LABEL, "device", &printable(title))
        + &row(LABEL, "", if tests.is_empty() { "no test finished" } else { &tests })
}

fn finding_rows(finding: &Finding) -> String {
    let (style, label) = match finding.severity {
        Severity::Problem => (BAD, "problem"),
        Severity::Warning => (WARN, "warning"),
    };
    let mut text = "\n".to_owned() + &row(style, label, finding.code.name());
    text.extend(finding.message.lines().map(|line| row(LABEL, "", &printable(line))));
    text += &row(LABEL, "fix", &command_line(&finding.fix));
    if finding.verified {
        text += &row(GOOD, "verified", "tried in a child process: the device then appears");
    }
    text
}
