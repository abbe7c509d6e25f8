//! Gathers the facts: the build's choice, the loader, each driver and the hardware. It judges nothing.

pub mod children;
mod clues;
mod compilers;
pub mod files;
mod modules;
mod program;
mod surroundings;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use self::children::Children;
use super::facts::{BuildFault, Clues, Ending, Files, Machine, Program};
use crate::command::inventory::disk::{Disk, Found};
use crate::command::inventory::environments::Environments;
use crate::command::inventory::{disk, drivers, hardware, loaders, search, variables};
use crate::command::launch;
use crate::command::selection::{Consumer, Selection};
use crate::error::Error;
use crate::opencl::icd::names::{NAMES, PATH_VARIABLE};
use crate::probe::inspect::compatible::CYGWIN_LOADER;
use crate::probe::library::Library;
use crate::probe::link::Link;
use crate::probe::request::Purpose;
use crate::script::host::Host;

/// Gives the facts, and what a build would link.
pub fn machine(
    words: &[OsString],
    timeout: Duration,
    progress: &dyn Fn(String),
) -> (Machine, Option<Library>) {
    let resolve = || {
        let host = Host::command_line();
        Selection::default().decide_for(&host, Consumer::usual(&host), Purpose::Report)
    };
    let file = words.first().and_then(|name| std::path::absolute(launch::find(name)?).ok());
    // The probe runs tools, which take as long as opening a driver does. It needs the shell's variables,
    // which give way to the program's.
    let resolved = file.is_some().then(resolve);
    let resolving = file.is_none().then(|| std::thread::Builder::new().spawn(resolve).ok());
    let disk_of = |host| Disk::new(host, Environments::active(host, file.as_deref()));
    let shells = Host::command_line();
    let disk = disk_of(&shells);
    let surroundings = surroundings::examine(&disk, &variables(&shells));

    let program = file.as_deref().map(|file| {
        progress("running the program".to_owned());
        program::examine(&disk, &surroundings, file, words, timeout)
    });
    progress("looking for the ICD loader".to_owned());
    let programs = program.is_some().then(Host::command_line);
    let disk = programs.as_ref().map_or(disk, disk_of);
    let mut variables = variables(disk.host);
    let own = program.as_ref().and_then(|program| program.loader.as_deref());
    if own.is_some() {
        variables.0.remove(PATH_VARIABLE);
    }
    let (loaders, opening) = loaders::examine(&disk, &variables, own, timeout);
    let (registrations, unopened) = match opening.ending {
        Ending::NotStarted(_) => Default::default(),
        _ => drivers::installed(&disk, &variables, &loaders),
    };
    let limit = timeout.as_secs_f64();
    progress(format!("opening and testing each driver, at most {limit} s a step"));
    let children = Children { variables: &variables, loaders: &loaders, timeout };
    let (drivers, mut listings) = children.open_all(unopened, opening);
    if program.is_none() && !listings.linked.is_fatal() {
        let others =
            disk.environments.loaders().filter(|it| !disk::same_file(it, &loaders.used.path));
        listings.environments = others.map(|it| children.through(&it, &listings.linked)).collect();
    }

    let build = resolved.or_else(|| resolving??.join().ok()).unwrap_or_else(resolve);
    let loaders = loaders::with_others(&disk, loaders, build.iter().flat_map(files_seen));
    let machine = Machine {
        timeout,
        program: program.map(|it| Program { lack: program::lack(&disk, &it, &loaders), ..it }),
        hardware: hardware::examine(),
        build_fault: build_fault(&build),
        loaders,
        surroundings,
        variables,
        registrations,
        drivers,
        listings,
        clues: Clues::default(),
        files: Files::default(),
    };
    let machine = match needs_a_closer_look(&machine) {
        false => machine,
        true => {
            progress("searching the library folders".to_owned());
            let (machine, found) = with_more(&disk, machine);
            progress("watching what fails".to_owned());
            Machine { clues: clues::gather(&disk, &machine, &found), ..machine }
        }
    };
    (Machine { files: files::around(&machine), ..machine }, build.ok())
}

/// Gives the machine with the drivers and loaders that a search adds, and all that it found.
fn with_more(disk: &Disk<'_>, mut machine: Machine) -> (Machine, Found) {
    let off = machine.registrations.turned_off.iter().map(|it| it.library.as_os_str());
    let present = Vec::from_iter(machine.drivers.iter().map(|it| it.name.as_os_str()).chain(off));
    let has_driver = |vendor| machine.drivers.iter().any(|it| it.vendor() == Some(vendor));
    let lacks_a_gpu = machine.drivers.is_empty()
        || machine.registrations.has_unread_file()
        || !machine.unreached_vendors().into_iter().all(has_driver);
    let search::More { drivers, unknown, found } =
        search::for_more(disk, &machine.variables, &machine.loaders, &present, lacks_a_gpu);
    let children = Children { timeout: machine.timeout, ..Children::on(&machine) };
    let [drivers, mut unknown] = [drivers, unknown].map(|unopened| children.open(unopened));
    unknown.retain(|driver| driver.alone.devices.iter().any(|device| device.is_gpu()));
    machine.drivers.extend(drivers.into_iter().chain(unknown));

    let others = found.trusted.iter().filter(|file| file.ends_with(NAMES[0])).cloned();
    (Machine { loaders: loaders::with_others(disk, machine.loaders, others), ..machine }, found)
}

fn build_fault(build: &Result<Library, Error>) -> Option<BuildFault> {
    match build.as_ref().map(|library| &library.link) {
        Err(error) => Some(BuildFault::Fails {
            message: error.to_string(),
            variable: error.variable().map(str::to_owned),
        }),
        Ok(Link::File(file)) => file
            .soname()
            .is_some_and(|name| name.eq_ignore_ascii_case(CYGWIN_LOADER))
            .then(|| BuildFault::LinksCygwinLoader(file.path.clone())),
        Ok(_) => None,
    }
}

fn files_seen(library: &Library) -> impl Iterator<Item = PathBuf> {
    let rejected = library.rejected().iter().map(|rejected| rejected.path());
    library.path().into_iter().chain(rejected).map(Into::into)
}

/// A healthy machine is spared the search of the disk, and nothing on it is traced.
fn needs_a_closer_look(machine: &Machine) -> bool {
    let shown = machine.shown();
    let has_a_fault = machine.listings.linked.is_fatal()
        || machine.drivers.iter().any(|driver| machine.is_failing(driver))
        || machine.registrations.has_unread_file()
        || shown.is_empty()
        || shown.iter().any(|device| !device.is_healthy())
        || !machine.unreached_vendors().is_empty()
        || !machine.has_gpu() && !machine.hardware.device_files.is_empty();
    has_a_fault && machine.not_started().is_none()
}
