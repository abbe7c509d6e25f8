//! Drivers that the loader never opens, because of how they are registered or because they are not.

use std::path::Path;

use super::remedies::{
    advise_run_with, correct_vendors, intended, leave_out, listing, names, register, repoint,
    set_aside, who_is_affected,
};
use crate::command::doctor::facts::{
    Driver, LIBRARY_PATH, LoaderKind, Machine, NamedIn, Registration, RegistrationState, Twins,
    VENDORS, Vendors, VendorsFlaw, known,
};
use crate::command::doctor::finding::{Code, Finding};
use crate::command::doctor::fix::step::Step;
use crate::command::doctor::fix::written::ANY_PROGRAM;
use crate::command::doctor::goal::Goal;
use crate::command::doctor::hypothesis::{Case, Hypothesis};
use crate::runtime::select::Wanted;

pub fn cases(machine: &Machine) -> Vec<Case> {
    let variable = match &machine.registrations.vendors {
        Vendors::Unusable(flaw) => Some(unusable_vendors(machine, flaw)),
        _ => None,
    };
    variable.into_iter().chain(findings(machine).into_iter().map(|it| vec![it.into()])).collect()
}

fn findings(machine: &Machine) -> Vec<Finding> {
    let registrations = &machine.registrations;
    let mut findings =
        Vec::from_iter(registrations.blank.iter().filter_map(|file| blank(machine, file)));
    // A file that cannot be read may well name the driver that seems to be unregistered.
    let is_overlooked = |driver: &Driver| {
        let may_be_registered =
            registrations.has_unread_file() && driver.first().named_in == NamedIn::Nothing;
        is_hidden(machine, driver)
            && own_blank_file(machine, driver).is_none()
            && !may_be_registered
    };

    // A driver whose file is gone has a finding of its own, whose fix deals with its registrations.
    for driver in machine.drivers.iter().filter(|driver| driver.file.is_some()) {
        let intended = intended(machine, driver).into_iter();
        let mut own = Vec::from_iter(intended.filter_map(|one| miswritten(machine, driver, one)));
        if machine.loaders.has_one() && !machine.is_under_run() && is_overlooked(driver) {
            own.extend(overlooked(machine, driver));
        }
        findings.extend(own.into_iter().map(|finding| {
            match is_hidden(machine, driver) && !finding.fix.iter().all(Step::is_advice) {
                true => letting_in(machine, driver, finding),
                false => finding,
            }
        }));
        findings.extend(duplicate(machine, driver));
    }
    findings
}

/// The finding's fix gives programs the driver, unless that is broken and another is not.
fn letting_in(machine: &Machine, driver: &Driver, finding: Finding) -> Finding {
    let devices = &driver.alone.devices;
    let finding = who_is_affected(machine, finding, devices);
    if !machine.is_better_left_out(driver) {
        return finding.verified_by(Goal::Devices(devices.clone()));
    }
    let (names, doctor) = (names(devices), [&*machine.surroundings.own_name, "doctor".as_ref()]);
    finding.because(
        &format!("But {names} fails a test kernel, and programs could take it before a device that works."),
        vec![advise_run_with(machine, driver, &format!("to see why {names} fails"), &doctor)],
    )
}

/// The drivers that work, and whose devices programs get in no other way.
pub fn wanted_drivers(machine: &Machine) -> impl Iterator<Item = &Driver> {
    machine.drivers.iter().filter(|driver| {
        let twins = Twins::of(machine, driver);
        let is_the_only_way = !twins.is_outranked && !twins.has_registered_lesser();
        is_hidden(machine, driver) && driver.may_work() && is_the_only_way
    })
}

fn is_hidden(machine: &Machine, driver: &Driver) -> bool {
    !driver.is_read()
        && driver.has_device()
        && driver.alone.devices.iter().any(|d| !machine.shows(d))
}

/// The file that is named after the driver and names nothing.
fn own_blank_file<'a>(machine: &'a Machine, driver: &Driver) -> Option<&'a Registration> {
    let name = known::icd_file_name(&driver.first().library);
    let is_own = |blank: &&Registration| blank.file().is_some_and(|file| file.ends_with(&name));
    machine.registrations.blank.iter().find(is_own).filter(|_| !driver.first().is_intended())
}

fn unusable_vendors(machine: &Machine, flaw: &VendorsFlaw) -> Case {
    let loader = &machine.loaders.used;
    let what = match flaw {
        VendorsFlaw::NoLastSlash(_) => "does not end in a slash",
        VendorsFlaw::Quoted(_) => "has quotes or white space around it",
        VendorsFlaw::IcdFile(_) | VendorsFlaw::Library(_) => "is a file",
        VendorsFlaw::Empty => "is empty",
        VendorsFlaw::Missing => "does not exist",
    };
    let message = format!(
        "{VENDORS} is \"{}\", which {what}. The loader ({}) wants a folder there{}, so it \
         reads no .icd file.",
        machine.variables.get(VENDORS).unwrap_or_default().to_string_lossy(),
        loader.kind,
        if loader.needs_last_slash() { ", with a slash at its end" } else { "" }
    );
    // The built-in loader finds unregistered GPUs only while the system's loader has no platform.
    let is_reached_so = |driver: &&Driver| {
        driver.first().state == RegistrationState::Unregistered
            && driver.alone.devices.iter().any(|device| machine.listings.fallback.has(device))
    };
    let at_risk = machine.drivers.iter().filter(is_reached_so);
    let mut fix = correct_vendors(machine, flaw);
    fix.extend(at_risk.map(|driver| Step::Register(driver.first().library.clone())));
    let is_in_the_way = |it: &&Driver| {
        let is_new = !it.alone.devices.iter().any(|device| machine.shows(device));
        is_new && it.is_broken() && machine.has_rival(Some(&it.name))
    };
    fix.extend(machine.read_drivers().filter(is_in_the_way).flat_map(|it| leave_out(machine, it)));
    let finding = Finding::new(Code::VendorsNotAFolder, &message, fix);
    let finding = who_is_affected(machine, finding, &machine.listings.fallback.devices)
        .verified_by(Goal::NewDevice);
    if machine.registrations.blank.is_empty() {
        return vec![finding.into()];
    }
    // The loader may hang on a blank file once it reads the folder, and `run` keeps it from that.
    let survives = listing(machine, &correct_vendors(machine, flaw), Goal::Devices(Vec::new()));
    let mut through_run = finding.clone();
    through_run.fix.push(Step::choose(Wanted::All));
    vec![Hypothesis::from(finding).holds_if(survives), through_run.into()]
}

fn blank(machine: &Machine, blank: &Registration) -> Option<Finding> {
    let RegistrationState::Misread { flaw, .. } = &blank.state else { return None };
    let hang =
        if machine.hangs_on_a_blank_file() { " Linked programs hang in the loader." } else { "" };
    let message = format!("{} {flaw}, so it names no driver.{hang}", blank.named_in);
    let finding = |fix| Finding::new(Code::IcdMalformed, &message, fix);
    let is_its_driver = |driver: &&Driver| {
        is_hidden(machine, driver)
            && own_blank_file(machine, driver).is_some_and(|own| std::ptr::eq(own, blank))
    };
    Some(match machine.drivers.iter().find(is_its_driver) {
        Some(driver) => {
            let fix = Step::rewrite(blank, driver.first().library.clone(), &machine.variables);
            finding(fix).verified_by(Goal::Devices(driver.alone.devices.clone()))
        }
        None => finding(set_aside(machine, &[blank])),
    })
}

fn miswritten(machine: &Machine, driver: &Driver, registration: &Registration) -> Option<Finding> {
    let Registration { library, named_in, state } = registration;
    let shown = library.to_string_lossy();
    let (code, message) = match state {
        RegistrationState::Misread { flaw, read } => (
            Code::IcdMalformed,
            format!(
                "{named_in} {flaw}, so the loader ({}) looks for \"{}\" instead of {shown}.",
                machine.loaders.used.kind,
                read.to_string_lossy()
            ),
        ),
        // Another name for a file that the loader reads does no harm.
        RegistrationState::WrongExtension if driver.is_read() && is_link(machine, registration) => {
            return None;
        }
        RegistrationState::WrongExtension => (
            Code::IcdWrongExtension,
            format!(
                "{named_in} names {shown}, but the loader reads only files that end in .icd, in \
                 lower case."
            ),
        ),
        _ => return None,
    };
    // Correcting a second registration would make a duplicate.
    let fix = match driver.is_read() {
        // Other shells, and other loaders, may have the driver only through this file.
        true if driver.read().all(|it| matches!(it.named_in, NamedIn::Variable(_))) => {
            vec![Step::advise("for other shells, leave one .icd file whose only line is that name")]
        }
        true => set_aside(machine, &[registration]),
        // It would then end every user's programs.
        false if driver.alone.is_fatal() => {
            vec![Step::advise("correct that only once the driver works")]
        }
        false => repoint(machine, driver, driver.first().library.clone()),
    };
    Some(Finding::new(code, &message, fix).only_warning_if(driver.is_read()))
}

fn is_link(machine: &Machine, registration: &Registration) -> bool {
    registration.file().is_some_and(|file| !machine.files.hops(file).is_empty())
}

fn overlooked(machine: &Machine, driver: &Driver) -> Option<Finding> {
    let (Registration { library, named_in, state }, loader) =
        (driver.first(), &machine.loaders.used);
    let (shown, devices) = (library.to_string_lossy(), names(&driver.alone.devices));
    let vendors = &machine.registrations.vendors;
    let is_meant =
        |other: &Driver| other.first().is_intended() || own_blank_file(machine, other).is_some();
    let has_others =
        machine.drivers.iter().any(|other| is_meant(other) && machine.is_on_disk(other));
    let mut fix = match Twins::of(machine, driver) {
        twins if twins.is_outranked => return None,
        // Registering it would list the GPU twice.
        twins if twins.has_registered_lesser() => vec![Step::Reach(driver.name.clone())],
        _ => register(machine, library),
    };
    let mut cause = None;
    let (code, message) = match (state, named_in) {
        // An unusable variable has a finding of its own.
        (RegistrationState::OtherFolder | RegistrationState::IgnoredVariable(VENDORS), _)
            if matches!(vendors, Vendors::Unusable(_)) =>
        {
            return None;
        }
        (RegistrationState::OtherFolder, NamedIn::File(_)) => {
            let (looks, by) = match vendors {
                Vendors::Folder { path, by: None } => {
                    (format!("in its own folder, {}", path.display()), None)
                }
                Vendors::Folder { path, by: Some(by) } => {
                    (format!("in {}, which {by} names", path.display()), Some(*by))
                }
                _ => (format!("at what {VENDORS} names"), Some(VENDORS)),
            };
            fix = match by {
                // Changing the folder would lose the drivers that are registered in this one.
                Some(by) if !has_others && is_in_a_sound_own_folder(machine, driver.first()) => {
                    vec![Step::unset(by)]
                }
                _ => vec![Step::Reach(driver.name.clone())],
            };
            cause = Some(format!("The loader, {loader}, looks only {looks}."));
            let message = format!("Programs miss {named_in}, whose driver has {devices}.");
            (Code::VendorsFolderMissed, message)
        }
        (RegistrationState::Unregistered, _) => {
            let place = vendors.folder().map(|folder| match machine.files.is_plain_file(folder) {
                true => format!(" in {}, which is a file and must be a folder,", folder.display()),
                false => format!(" in {}", folder.display()),
            });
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
    let others_reach_it = driver.alone.devices.iter().any(|d| machine.listings.fallback.has(d));
    // Leaving out a second way to use the CPU is no fault.
    let is_spare = !driver.alone.devices.iter().any(|device| device.is_gpu())
        && (!machine.shown().is_empty() || has_others && !others_reach_it);
    if is_spare && matches!(fix[..], [Step::Reach(_)]) && !machine.shown().is_empty() {
        fix = vec![advise_run_with(machine, driver, &format!("to get {devices}"), &[ANY_PROGRAM])];
    }
    let finding = Finding::new(code, &message, fix).only_warning_if(is_spare);
    Some(match cause {
        Some(cause) => finding.and_says(&cause),
        None => finding,
    })
}

/// Whether the loader's own folder has this registration, and no fault that programs would get with it.
fn is_in_a_sound_own_folder(machine: &Machine, registration: &Registration) -> bool {
    let own = machine.loaders.used.own_folder.as_deref();
    let is_in_it = |it: &&Registration| it.file().is_some_and(|file| file.parent() == own);
    let is_sound = |driver: &Driver| match driver.registrations.iter().filter(is_in_it).count() {
        0 => true,
        1 => driver.has_device(),
        _ => false,
    };
    is_in_it(&registration)
        && !machine.registrations.has_flawed_own_folder
        && machine.drivers.iter().all(is_sound)
}

fn duplicate(machine: &Machine, driver: &Driver) -> Option<Finding> {
    let lists_twice = machine.loaders.used.kind == LoaderKind::OclIcd;
    // Khronos' loader takes a driver once; naming it in a variable as well is common, and means nothing.
    let mut read =
        Vec::from_iter(driver.read().filter(|read| lists_twice || read.file().is_some()));
    // The one that stays serves every user, and is no link to one that goes.
    let files = &machine.files;
    read.sort_by_key(|read| {
        let is_private = read.file().is_none_or(|file| {
            !files.is_readable_by_all(file) || files.is_private_for(read.library.as_ref(), file)
        });
        // A name such as `libnvidia-opencl.so.560.35.03` ends with the next update.
        let is_of_one_version = !machine.variables.is_set(LIBRARY_PATH)
            && read
                .library
                .to_string_lossy()
                .split_once(".so.")
                .is_some_and(|(_, it)| it.contains('.'));
        (
            is_private,
            is_of_one_version,
            Path::new(&read.library).is_relative(),
            read.file().map(|file| files.hops(file).len()),
        )
    });
    let (first, extra) = read.split_first()?;
    let effect = match lists_twice {
        true => "programs see each of its devices twice",
        false => "this loader takes it once, but ocl-icd would not",
    };
    let message = format!(
        "{} names the same driver as {}: {effect}.",
        extra.first()?.named_in,
        first.named_in
    );
    let finding = Finding::new(Code::DriverDuplicate, &message, set_aside(machine, extra));
    let finding =
        finding.only_warning_if(!lists_twice || extra.iter().all(|it| is_link(machine, it)));
    Some(match driver.has_device() {
        true => finding.verified_by(Goal::Once(driver.alone.devices.clone())),
        false => finding,
    })
}
