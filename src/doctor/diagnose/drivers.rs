//! Registered drivers that do not load, take the process down, or show nothing.

use std::path::Path;

use crate::doctor::child::Ending;
use crate::doctor::examine::{Driver, Machine};
use crate::doctor::finding::{Code, Finding, Proof};
use crate::doctor::hardware;
use crate::doctor::installed::Disk;
use crate::doctor::loader::LoaderKind;
use crate::doctor::registrations::{Origin, Standing};
use crate::doctor::remedy::Step;
use crate::host::Host;
use crate::inspect::compatible;
use crate::inspect::reason::Reason;
use crate::text::printable;

pub fn findings(host: &Host, machine: &Machine) -> Vec<Finding> {
    let Some(target) = &host.machine else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    // A driver that nobody meant the loader to open may be as broken as it likes.
    for driver in
        machine.drivers.iter().filter(|driver| driver.first().standing <= Standing::WrongExtension)
    {
        let case = Case { disk: Disk { host, target }, machine, driver };
        findings.extend(case.fault());
        findings.extend(case.duplicate());
    }
    findings
}

struct Case<'a> {
    disk: Disk<'a>,
    machine: &'a Machine,
    driver: &'a Driver,
}

/// Every step that it takes for the loader to pass over the driver.
pub fn turn_off(machine: &Machine, driver: &Driver) -> Vec<Step> {
    let meant =
        driver.registrations.iter().filter(|mention| mention.standing <= Standing::WrongExtension);
    let mut steps =
        Vec::from_iter(meant.map(|mention| Step::turn_off(mention, &machine.variables)));
    steps.dedup();
    steps
}

impl Case<'_> {
    fn finding(&self, code: Code, what: &str) -> Finding {
        let mention = self.driver.first();
        let message = format!(
            "{} names {}, which {}.",
            mention.origin,
            printable(&mention.library),
            printable(what)
        );
        Finding::new(code, message, turn_off(self.machine, self.driver))
    }

    fn fault(&self) -> Option<Finding> {
        let seen = &self.driver.seen;
        if seen.is_fatal() {
            Some(self.fatal())
        } else if !seen.opened {
            Some(self.unloadable(seen.error.as_deref().unwrap_or_default()))
        } else if seen.devices.is_empty() {
            Some(self.without_device())
        } else {
            let skipped = self.driver.is_read()
                && !seen.devices.iter().any(|device| self.machine.shows(device));
            skipped.then(|| Finding {
                fix: vec![Step::Advise("update the driver; OCL_ICD_DEBUG=2 or OCL_ICD_ENABLE_TRACE=1 makes the loader say why".to_owned())],
                ..self.finding(Code::DriverSkipped, "works when it is opened alone, but the loader passes over it")
            })
        }
    }

    fn fatal(&self) -> Finding {
        let seen = &self.driver.seen;
        let said = seen
            .last_words
            .as_ref()
            .map(|words| format!(" after printing \"{words}\""))
            .unwrap_or_default();
        let when = if seen.opened { "asked for its platforms and devices" } else { "loaded" };
        let what = format!(
            "{} when it was {when}{said}. It does that to every OpenCL program until it is turned off",
            seen.ending
        );
        let code = if matches!(seen.ending, Ending::TimedOut(_)) {
            Code::DriverHangs
        } else {
            Code::DriverCrashes
        };
        let others = self
            .machine
            .devices()
            .into_iter()
            .filter(|other| !seen.devices.iter().any(|own| own.is(other)));
        self.finding(code, &what).proven_by(Proof::Devices(others.cloned().collect()))
    }

    fn unloadable(&self, reason: &str) -> Finding {
        let mention = self.driver.first();
        let Some(file) = &self.driver.file else {
            let is_path = Path::new(&mention.library).components().count() > 1;
            let gone = if is_path { "does not exist" } else { "is not on the library search path" };
            return match (self.disk.successor(&mention.library), &mention.origin) {
                (Some(found), _) if !self.is_registered(&found) => Finding {
                    fix: Step::rewrite(mention, found.clone(), &self.machine.variables),
                    ..self
                        .finding(
                            Code::DriverMissing,
                            &format!("{gone}; {} is there", found.display()),
                        )
                        .proven_by(Proof::NewDevice)
                },
                (_, Origin::Registry(key)) => Finding {
                    fix: vec![Step::Registry {
                        key: key.clone(),
                        name: mention.library.clone(),
                        number: None,
                    }],
                    ..self.finding(Code::DriverMissing, &format!("{gone}: the entry is stale"))
                },
                _ => self.finding(Code::DriverMissing, gone),
            };
        };
        match compatible::loadable(self.disk.target, file) {
            Err(why @ Reason::WrongProcessor { .. }) => {
                self.finding(Code::DriverWrongProcessor, &why.to_string())
            }
            Ok(_) | Err(Reason::PastLimit(_)) => match missing_dependency(reason, file) {
                Some(dependency) => self.lacking(dependency),
                None => self.finding(
                    Code::DriverUnloadable,
                    &format!("cannot be used: {}", reason.trim_end_matches('.')),
                ),
            },
            Err(why) => self.finding(Code::DriverUnloadable, &why.to_string()),
        }
    }

    fn is_registered(&self, library: &std::ffi::OsStr) -> bool {
        let mut read = self.machine.drivers.iter().filter(|driver| driver.is_read());
        read.any(|driver| driver.registrations.iter().any(|mention| mention.library == library))
    }

    fn lacking(&self, dependency: &str) -> Finding {
        let what = format!("needs {dependency}, and that is not on the library search path");
        let mut finding = self.finding(Code::DriverLacksDependency, &what);
        let beside = self
            .driver
            .file
            .as_ref()
            .map(|file| file.with_file_name(dependency))
            .filter(|file| file.is_file());
        if let Some(found) = beside.or_else(|| self.disk.off_the_path(dependency.as_ref())) {
            // Last, so that the folder's other libraries hide nothing that is on the path already.
            let folders = self
                .disk
                .host
                .env
                .paths("LD_LIBRARY_PATH")
                .into_iter()
                .chain(found.parent().map(Into::into));
            if let Ok(list) = std::env::join_paths(folders) {
                (finding.fix, finding.proof) =
                    (vec![Step::Set("LD_LIBRARY_PATH", list)], Proof::NewDevice);
            }
        }
        finding
    }

    fn without_device(&self) -> Finding {
        let (seen, devices) = (&self.driver.seen, self.machine.devices());
        let is_rusticl =
            seen.platforms.iter().any(|platform| platform.name.eq_ignore_ascii_case("rusticl"));
        let wanted = hardware::rusticl_drivers(self.disk.host);
        if is_rusticl && self.disk.host.env.raw("RUSTICL_ENABLE") != Some(wanted.as_ref()) {
            let what =
                format!("is Mesa's Rusticl and shows no device until RUSTICL_ENABLE is {wanted}");
            let harmless = !devices.is_empty() && (wanted == "llvmpipe" || super::has_gpu(devices));
            let fix = vec![Step::Set("RUSTICL_ENABLE", wanted.into())];
            let finding = Finding { fix, ..self.finding(Code::RusticlNotEnabled, &what) };
            return finding.proven_by(Proof::NewDevice).only_warning_if(harmless);
        }
        let what = match seen.platforms.first() {
            Some(platform) => format!("has the platform \"{}\" but no device", platform.name),
            None => "loads, but has no platform and no device".to_owned(),
        };
        let why = ": its hardware is absent, or out of this user's reach";
        self.finding(Code::DriverNoDevice, &(what + why)).only_warning_if(!devices.is_empty())
    }

    fn duplicate(&self) -> Option<Finding> {
        let lists_twice =
            self.machine.loader.as_ref().is_ok_and(|loader| loader.kind == LoaderKind::OclIcd);
        // Khronos' loader takes a driver once; naming it in a variable as well is common, and means nothing.
        let mut mentions = self
            .driver
            .read()
            .filter(|mention| lists_twice || matches!(mention.origin, Origin::File(_)));
        let (first, extra) = (mentions.next()?, Vec::from_iter(mentions));
        let effect = if lists_twice {
            "programs see each of its devices twice"
        } else {
            "this loader takes it once, but ocl-icd would not"
        };
        let message = format!(
            "{} names the same driver as {}: {effect}.",
            extra.first()?.origin,
            first.origin
        );
        let fix =
            extra.iter().map(|mention| Step::turn_off(mention, &self.machine.variables)).collect();
        let finding =
            Finding::new(Code::DriverDuplicate, message, fix).only_warning_if(!lists_twice);
        Some(finding.proven_by(Proof::Devices(self.driver.seen.devices.clone())))
    }
}

/// The other library that the dynamic linker says it could not find, in glibc's or musl's words.
fn missing_dependency<'a>(reason: &'a str, driver: &Path) -> Option<&'a str> {
    let name = match reason.split_once(": cannot open shared object file") {
        Some((name, _)) => name,
        None => reason.strip_prefix("Error loading shared library ")?.split(':').next()?,
    };
    (Path::new(name).file_name() != driver.file_name()).then_some(name)
}
