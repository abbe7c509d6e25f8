//! The variables that give a program the chosen devices, checked in a child process.

use std::ffi::OsString;

use super::narrowing;
use super::survey::{Offer, Survey};
use super::system::System;
use crate::command::inventory::facts::{DeviceFacts, Run, candidates};
use crate::command::variables::{Assignment, Changes};
use crate::runtime::message::no_such_device;
use crate::runtime::select::{self, Choice, Wanted};
use crate::text::{indented, printable};

pub struct Arrangement {
    pub variables: Changes,
    /// One line that says what the program gets.
    pub summary: String,
}

impl Arrangement {
    /// The error is for the user.
    pub fn new(
        system: &System<'_>,
        survey: &Survey,
        choice: &Choice,
        keep_cpu: bool,
    ) -> Result<Self, String> {
        let mut chosen = survey.among(&choice.wanted());
        if chosen.is_empty() {
            return Err(no_device(survey, choice));
        }
        let is_kept = |offer: &&Offer| {
            let is_chosen = chosen.iter().any(|it| std::ptr::eq(*it, *offer));
            keep_cpu && !offer.device.is_gpu() && !offer.is_left_out && !is_chosen
        };
        chosen.extend(Vec::from_iter(survey.offers.iter().filter(is_kept)));
        let crashed = survey.drivers.iter().filter(|(_, run)| !run.finished());
        let mut left_out = Vec::from_iter(
            crashed.map(|(name, run)| format!("{}, which {}", printable(name), run.ending)),
        );
        let (mut variables, listed) = loop {
            let variables = variables_for(system, survey, &chosen)?;
            let listed = system.list(system.as_a_program(variables.clone()));
            if listed.finished() && chosen.iter().all(|offer| listed.has(&offer.device)) {
                break (variables, listed);
            }
            // Two drivers may clash. The worst device goes first.
            match chosen.pop() {
                Some(last) if !chosen.is_empty() => {
                    left_out.push(format!("{}, which fails beside the others", last.device))
                }
                last => return Err(out_of_reach(system, last.map(|it| &it.device), &listed)),
            }
        };

        let devices = Vec::from_iter(chosen.iter().map(|offer| &offer.device));
        let inside = match choice.wanted() {
            Wanted::All => "all".to_owned(),
            _ => name_among(devices[0], &listed.devices),
        };
        variables.push((select::VARIABLE.to_owned(), Some(inside.into())));
        #[cfg(unix)]
        variables.extend(unversioned_loader(system).map_err(|error| error.to_string())?);
        let mut summary = summary(&devices, &listed.devices);
        summary.extend(left_out.iter().map(|what| format!("; left out: {what}")));
        summary.extend(without(survey).map(|what| format!("; {what}")));
        Ok(Self { variables: variables.into_iter().collect(), summary })
    }
}

fn variables_for(
    system: &System<'_>,
    survey: &Survey,
    chosen: &[&Offer],
) -> Result<Vec<Assignment>, String> {
    let places = Vec::from_iter(chosen.iter().filter_map(|offer| offer.place));
    let (mut names, mut settings) = (Vec::new(), Vec::new());
    for &(driver, _) in &places {
        let (name, Run { devices, .. }) = &survey.drivers[driver];
        if names.contains(name) {
            continue;
        }
        names.push(name.clone());
        let wanted =
            Vec::from_iter((0..devices.len()).filter(|it| places.contains(&(driver, *it))));
        if wanted.len() < devices.len() {
            settings.extend(narrowing::to(system, name, devices, &wanted));
        }
    }
    Ok([system.leading_to(&names).map_err(|error| error.to_string())?, settings].concat())
}

/// What means the device to the program. An index that the user gave no longer does.
fn name_among(device: &DeviceFacts, listed: &[DeviceFacts]) -> String {
    let index = listed.iter().position(|it| it.is(device)).unwrap_or(0);
    match Wanted::parse(&device.name).among(&candidates(listed)) == [index] {
        true => device.name.clone(),
        false => index.to_string(),
    }
}

/// Some programs open `libOpenCL.so`, which only development packages have.
#[cfg(unix)]
fn unversioned_loader(system: &System<'_>) -> Result<Option<Assignment>, crate::Error> {
    use crate::command::cache;
    use crate::command::inventory::facts::LIBRARY_PATH;

    let loader = system.disk.on_the_path("libOpenCL.so.1".as_ref()).into_iter();
    let mut loader = loader.filter(|file| system.disk.fault(file).is_none());
    let Some(loader) = loader.next().filter(|_| system.loaders.lacks_unversioned_name) else {
        return Ok(None);
    };
    let folder = cache::of(system.disk.host).in_root(&|root| {
        let folder = root.join(cache::name("loader", &loader.to_string_lossy()));
        cache::link(&folder.join("libOpenCL.so"), &loader).map(|()| folder)
    })?;
    let old = system.variables.get(LIBRARY_PATH).filter(|it| !it.is_empty());
    let list = Vec::from_iter(old.into_iter().chain([folder.as_os_str()])).join(":".as_ref());
    Ok(Some((LIBRARY_PATH.to_owned(), Some(list))))
}

fn summary(chosen: &[&DeviceFacts], listed: &[DeviceFacts]) -> String {
    let mut others = Vec::from_iter(listed);
    for device in chosen {
        if let Some(own) = others.iter().position(|it| it.is(device)) {
            others.remove(own);
        }
    }
    let names = |devices: &[&DeviceFacts]| {
        Vec::from_iter(devices.iter().map(|it| it.to_string())).join(" and ")
    };
    let mut in_order = chosen.to_vec();
    in_order.sort_by_key(|device| listed.iter().position(|it| it.is(device)));
    let (gets, also) = (names(&in_order), names(&others));
    match listed.first() {
        _ if others.is_empty() => format!("the program gets {gets}"),
        Some(first) if chosen.iter().any(|it| it.is(first)) => {
            format!("the program gets {gets} first. This system cannot hide {also}")
        }
        _ => format!(
            "this system can neither hide {also} nor put {gets} first, so choose that in the program"
        ),
    }
}

/// What came of each `--without`, so that a mistyped name shows.
fn without(survey: &Survey) -> impl Iterator<Item = String> {
    survey.without.iter().map(|(driver, is_met)| match is_met {
        true => format!("--without left out {}", printable(driver)),
        false => format!("--without met no driver called {}", printable(driver)),
    })
}

fn no_device(survey: &Survey, choice: &Choice) -> String {
    let devices = Vec::from_iter(survey.offers.iter().map(|offer| match offer.is_left_out {
        true => format!("{}, which is left out", offer.device),
        false => offer.device.to_string(),
    }));
    let mut text = match (&devices[..], &survey.drivers[..]) {
        ([], []) if survey.has_left_out_a_driver() => "no OpenCL driver is left.".to_owned(),
        ([], []) => {
            "no OpenCL driver was found. `opencl-link doctor` says what to install.".to_owned()
        }
        ([], drivers) => {
            let state = |(name, run): &(OsString, Run)| match run.finished() {
                true => format!("{} has no device", printable(name)),
                false => format!("{} {}", printable(name), run.ending),
            };
            let states = indented(drivers.iter().map(state));
            format!("no OpenCL driver has a device:{states}\n`opencl-link doctor` says why.")
        }
        _ => no_such_device(&choice.text, choice.is_from_variable, &devices),
    };
    text.extend(
        survey
            .limited_by
            .map(|name| format!("\nOnly the drivers that {name} leads to were tried.")),
    );
    text.extend(without(survey).map(|what| format!("\n{what}.")));
    text
}

fn out_of_reach(system: &System<'_>, device: Option<&DeviceFacts>, listed: &Run) -> String {
    let device = device.map(DeviceFacts::to_string).unwrap_or_default();
    let why = match &listed.ending {
        _ if listed.finished() && system.loaders.used.is_elevated => {
            "the ICD loader ignores variables in an elevated process".to_owned()
        }
        _ if listed.finished() => "the ICD loader does not list it".to_owned(),
        ending => format!("listing the devices {ending}"),
    };
    format!("a program would not get {device}: {why}. `opencl-link doctor` says more.")
}
