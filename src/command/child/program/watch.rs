//! Sees the variables and the folder with which a program meets OpenCL, be they a start script's or its own.
//!
//! A process is traced only until it has a driver, so that its kernels run as they always do.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Command, ExitStatus};

use libc::pid_t;
use rustix::process::{getpid, set_child_subreaper};

use super::process::{Process, Variables};
use crate::command::child::protocol::{CallPurpose, Event};
use crate::command::child::tracer::{self, Stop, Then};
use crate::command::inventory::disk::hash_table_has;
use crate::command::inventory::facts::{Settings, has_a_loaders_name};
use crate::command::inventory::search::ENTRY_POINT;
use crate::command::launch;
use crate::command::variables::Assignment;

pub fn start(command: Command) -> Option<pid_t> {
    launch::find(command.get_program()).filter(|file| !gains_rights(file))?;
    // So that this process learns how a program ends that its launcher has left behind.
    let _ = set_child_subreaper(Some(getpid()));
    tracer::start(command)
}

/// Gives the program's status. Where a launcher ends well and leaves processes in the background, the
/// program is the one of those that asks for OpenCL. `program_is` is told which process it is at present.
pub fn follow(launcher: pid_t, program_is: &dyn Fn(Option<u32>)) -> Option<ExitStatus> {
    let shells = Process::this().variables().unwrap_or_default();
    let (mut before_loader, asker) = (Variables::new(), Cell::new(None));
    let mut under_run = None;
    // A process may ask for a loader in vain, get one and no driver, or get both. The last report holds.
    let mut report = |stop: &Stop| {
        let thread = Process(stop.thread);
        let mut send = |moment| {
            let settings = settings(thread, moment, &shells, &mut before_loader);
            settings.into_iter().for_each(|settings| Event::MeetsOpenCl(settings).send());
        };
        if matches!(stop.call(), Some(libc::SYS_openat | libc::SYS_execve)) {
            // What `run` and its children load is not the program's, and tracing its search takes a minute.
            if thread.is_run() {
                if thread.parent().is_some_and(Process::is_run) {
                    return Then::Release;
                }
                under_run = thread.whole().map(|it| it.0);
                return Then::Skip;
            }
            // The program may end before it asks for OpenCL, and would have had these variables.
            if under_run.take_if(|it| *it == stop.thread).is_some() {
                send(Moment::BeforeLoader);
            }
        }
        let (moment, then) = at_call(stop);
        if let Some(moment) = moment {
            asker.set(thread.whole());
            send(moment);
        }
        then
    };
    let status = tracer::follow(|ended| ended == launcher, &mut report)?;
    let asker_has_ended = || asker.get().is_some_and(|it| !it.exists());
    if !status.success() || asker_has_ended() {
        return Some(status);
    }
    let name_the_asker = || program_is(asker.get().map(|it| it.0 as u32));
    name_the_asker();
    let in_background = |stop: &Stop| {
        let then = report(stop);
        name_the_asker();
        then
    };
    tracer::follow(|_| asker_has_ended(), in_background).or(Some(status))
}

fn settings(
    process: Process,
    moment: Moment,
    shells: &Variables,
    before_loader: &mut Variables,
) -> Option<Settings> {
    if let Some(apart) = process.apart()? {
        return Some(Settings { apart: Some(apart), ..Settings::default() });
    }
    let mut variables = process.variables()?;
    match moment {
        Moment::BeforeLoader => before_loader.clone_from(&variables),
        Moment::WithLoader => restore_lists(&mut variables, before_loader),
    }
    let folder = process.folder().unwrap_or_default().into();
    Some(Settings { folder, variables: changes(shells, &variables), apart: None })
}

#[derive(Clone, Copy)]
enum Moment {
    BeforeLoader,
    /// It gets its first driver, or ends.
    WithLoader,
}

fn at_call(stop: &Stop) -> (Option<Moment>, Then) {
    let has_loader =
        || Process(stop.thread).mapped_files().iter().any(|(_, it)| has_a_loaders_name(it));
    match (stop.named_file(), stop.mapped_code(), stop.call()) {
        (Some((CallPurpose::Open, path)), ..)
            if has_a_loaders_name(path.as_ref()) && !has_loader() =>
        {
            (Some(Moment::BeforeLoader), Then::Follow)
        }
        (_, Some(file), _) if has_loader() && is_driver(&file) => {
            (Some(Moment::WithLoader), Then::Release)
        }
        (.., Some(libc::SYS_exit_group)) if has_loader() => {
            (Some(Moment::WithLoader), Then::Follow)
        }
        (Some((CallPurpose::Execute, path)), ..) if gains_rights(path.as_ref()) => {
            (None, Then::Release)
        }
        // A debugger's child can have only one tracer.
        (.., Some(libc::SYS_ptrace)) => (None, Then::Release),
        _ => (None, Then::Follow),
    }
}

/// Khronos' loader splits a list such as `OCL_ICD_FILENAMES` where it lies, which leaves the first entry.
fn restore_lists(variables: &mut Variables, earlier: &Variables) {
    for (name, value) in variables {
        let is_cut =
            |list: &&OsString| std::env::split_paths(list).next().is_some_and(|it| it == **value);
        if let Some(list) = earlier.get(name).filter(is_cut) {
            value.clone_from(list);
        }
    }
}

fn changes(from: &Variables, to: &Variables) -> Vec<Assignment> {
    let names = BTreeSet::from_iter(from.keys().chain(to.keys()));
    let changed = names.into_iter().filter(|name| from.get(*name) != to.get(*name));
    changed.map(|name| (name.clone(), to.get(name).cloned())).collect()
}

/// A setuid program, such as `sudo` or `fusermount`, would not get its rights while it is traced.
fn gains_rights(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.mode() & (libc::S_ISUID | libc::S_ISGID) != 0)
}

fn is_driver(file: &Path) -> bool {
    !has_a_loaders_name(file) && hash_table_has(file, ENTRY_POINT) == Some(true)
}
