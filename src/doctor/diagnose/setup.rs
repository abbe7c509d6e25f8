//! The start of the chain: the build, the loader and the loader's variables.

use std::ffi::OsStr;
use std::path::Path;

use super::has_gpu;
use crate::advice::Need;
use crate::doctor::examine::Machine;
use crate::doctor::finding::{Code, Finding, Proof};
use crate::doctor::loader::{FILENAMES, Loader, VENDORS};
use crate::doctor::registrations::{Vendors, is_icd};
use crate::doctor::remedy::Step;
use crate::host::Host;
use crate::icd::names::PATH_VARIABLE;
use crate::inspect::compatible::CYGWIN_LOADER;
use crate::probe::link::Link;
use crate::text::quote::shell;
use crate::text::{printable, trimmed};

pub fn findings(host: &Host, machine: &Machine) -> Vec<Finding> {
    let mut findings = Vec::from_iter(build(machine));
    findings.extend(cygwin(host, machine));
    match &machine.loader {
        Err(reason) => findings.push(no_loader(host, reason)),
        Ok(loader) => {
            if let Vendors::Useless(value) = &machine.vendors {
                findings.push(useless_vendors(loader, value));
            }
            findings.extend(loader_fails(host, machine, loader));
        }
    }
    findings
}

fn build(machine: &Machine) -> Option<Finding> {
    let error = machine.build.as_ref().err()?;
    let fix = match error.variable().unwrap_or_default() {
        variable if cfg!(unix) => Step::Run(format!("unset {}", shell(variable))),
        variable if variable.ends_with("OPENCL_LIB_DIR") => Step::Unset("OPENCL_LIB_DIR"),
        _ => Step::Unset("OPENCL_LINK_MODE"),
    };
    Some(Finding::new(Code::BuildFails, format!("A build would fail: {error}"), vec![fix]))
}

fn cygwin(host: &Host, machine: &Machine) -> Option<Finding> {
    let is_cygwins =
        |name: &str| name.to_ascii_lowercase().ends_with(&CYGWIN_LOADER.to_ascii_lowercase());
    let only_cygwins_drivers =
        "Cygwin's own loader, which sees only Cygwin's drivers (PoCL, on the CPU)";
    if let Some(loader) =
        machine.loader.as_ref().ok().filter(|l| is_cygwins(&l.path.to_string_lossy()))
    {
        let message = format!(
            "Programs get {}, {only_cygwins_drivers}. The GPU is behind Windows' OpenCL.dll.",
            printable(&loader.path)
        );
        let chosen = host.env.variable(PATH_VARIABLE).is_some();
        let fix = if chosen { Step::Unset(PATH_VARIABLE) } else { Step::install(Need::Loader) };
        return Some(
            Finding::new(Code::CygwinLoader, message, vec![fix])
                .proven_by(Proof::NewDevice)
                .only_warning_if(!chosen),
        );
    }
    let link = &machine.build.as_ref().ok()?.link;
    matches!(link, Link::File(found) if found.soname().is_some_and(is_cygwins)).then(|| {
        let message = format!("A build links {link}, {only_cygwins_drivers}. In runtime mode it reaches Windows' OpenCL.dll, and so the GPU.");
        Finding::new(Code::CygwinLoader, message, vec![Step::Set("OPENCL_LINK_MODE", "runtime".into())])
            .only_warning_if(!has_gpu(machine.devices()))
    })
}

fn no_loader(host: &Host, reason: &str) -> Finding {
    // The runtime's own message, less its advice to run the doctor.
    let lines = reason.lines().filter(|line| !line.contains("opencl-link doctor"));
    let message = format!("Programs cannot use OpenCL: {}", Vec::from_iter(lines).join("\n"));
    if host.env.variable(PATH_VARIABLE).is_some() {
        Finding::new(Code::NoLoader, message, vec![Step::Unset(PATH_VARIABLE)])
            .proven_by(Proof::NewDevice)
    } else {
        Finding::new(Code::NoLoader, message, vec![Step::install(Need::Loader)])
    }
}

fn useless_vendors(loader: &Loader, value: &OsStr) -> Finding {
    let meant = Path::new(trimmed(value));
    let set = |folder: &Path| vec![Step::Set(VENDORS, loader.spell(folder))];
    let (what, fix) = match meant.parent() {
        _ if Path::new(value).is_dir() => ("does not end in a slash", set(meant)),
        _ if meant.is_dir() => ("has quotes or white space around it", set(meant)),
        Some(folder) if meant.is_file() && is_icd(meant) => {
            ("is a file", set(&Path::new(".").join(folder)))
        }
        _ if meant.is_file() => {
            ("is a file", vec![Step::Unset(VENDORS), Step::Set(FILENAMES, meant.into())])
        }
        _ if value.is_empty() => ("is empty", vec![Step::Unset(VENDORS)]),
        _ => ("does not exist", vec![Step::Unset(VENDORS)]),
    };
    let message = format!(
        "{VENDORS} is \"{}\", which {what}. The loader in use ({}) wants a folder there{}, so it reads no .icd file.",
        printable(value),
        loader.kind,
        if loader.needs_last_slash() { ", with a slash at its end" } else { "" }
    );
    Finding::new(Code::VendorsNotAFolder, message, fix).proven_by(Proof::NewDevice)
}

/// A crash or hang that no single driver accounts for.
fn loader_fails(host: &Host, machine: &Machine, loader: &Loader) -> Option<Finding> {
    let seen = &machine.through_loader;
    let has_culprit =
        machine.drivers.iter().any(|driver| driver.is_read() && !driver.seen.finished());
    (seen.is_fatal() && !has_culprit).then(|| {
        let message = format!(
            "Listing the devices through {loader} {}, though no driver does so alone.",
            seen.ending
        );
        let fix = match host.env.variable("OPENCL_LAYERS") {
            Some(_) => Step::Unset("OPENCL_LAYERS"),
            None => {
                Step::Advise("turn the drivers off one at a time: two of them may clash".to_owned())
            }
        };
        Finding::new(Code::LoaderFails, message, vec![fix])
            .proven_by(Proof::Devices(machine.devices().into_iter().cloned().collect()))
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::forge::{Machine::X64, long_import};
    use crate::testing::{Scratch, api};

    use super::*;

    #[test]
    fn a_build_on_cygwins_loader_is_pointed_to_runtime_mode() {
        let disk = Scratch::default();
        disk.file(
            "usr/lib/libOpenCL.dll.a",
            long_import(X64, CYGWIN_LOADER, &api::names("2.2"), true),
        );
        let host = Host::simulated(disk.path(), vec![("HOST".into(), "x86_64-pc-cygwin".into())]);
        let build = crate::Config::new().mode(crate::Mode::Link).resolve_on(&host);
        let machine =
            Machine::new(&host, build, Ok(Loader::from_bytes("OpenCL.dll".as_ref(), &[])));

        let [finding] = &findings(&host, &machine)[..] else { panic!("expected one finding") };
        assert_eq!(finding.code, Code::CygwinLoader);
        assert_eq!(finding.fix, [Step::Set("OPENCL_LINK_MODE", "runtime".into())]);
    }
}
