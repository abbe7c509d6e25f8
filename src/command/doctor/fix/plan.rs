//! Turns the steps of several fixes into commands that work when they are pasted together, in any order.
//!
//! Fixes that change one variable all give it the same value, and no two new files get the same name.
//! Where a folder cannot or must not be changed, `opencl-link run` serves in its place.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::command::{Command, FileChange};
use super::run_options;
use super::step::Step;
use crate::command::doctor::facts::known::icd_name;
use crate::command::doctor::facts::{
    Driver, FILENAMES, LAYERS, LIBRARY_PATH, Machine, RootAccess, VENDOR_PATH, VENDORS, Who,
};
use crate::runtime::select::Wanted;

const LISTS: [&str; 4] = ["PATH", LIBRARY_PATH, FILENAMES, LAYERS];

/// The commands for each of the fixes.
pub fn commands(machine: &Machine, fixes: &[&[Step]]) -> Vec<Vec<Command>> {
    let plan = FixPlan::new(machine, fixes.concat());
    fixes.iter().map(|steps| plan.of_fix(steps)).collect()
}

/// An experiment runs on a copy, where every file may be changed.
pub fn for_experiment(machine: &Machine, steps: &[Step]) -> Vec<Command> {
    let mut plan = FixPlan::new(machine, steps.to_vec());
    plan.edits.iter_mut().for_each(|edit| edit.by = Who::ThisUser);
    plan.of_fix(steps)
}

struct FixPlan<'a> {
    machine: &'a Machine,
    steps: Vec<Step>,
    /// The command by which a fix makes the loader read another vendors folder.
    switch: Option<Command>,
    /// The folder that the loader reads after that. `None` if it reads one file or library.
    folder: Option<PathBuf>,
    edits: Vec<Edit>,
}

/// What a step does to a folder.
struct Edit {
    step: Step,
    /// The file that goes, and its new name.
    old: Option<(PathBuf, PathBuf)>,
    /// The file that comes, and its line.
    new: Option<(PathBuf, OsString)>,
    by: Who,
}

impl<'a> FixPlan<'a> {
    fn new(machine: &'a Machine, steps: Vec<Step>) -> Self {
        let switch = plain_commands(&steps)
            .find(|command| matches!(command.variable(), Some(VENDORS | VENDOR_PATH)))
            .cloned();
        let folder = match &switch {
            Some(Command::Set(_, path)) => {
                Some(Path::new(path)).filter(|path| machine.files.in_folder(path).next().is_some())
            }
            Some(Command::Unset(name)) if name == VENDOR_PATH => {
                machine.loaders.used.own_folder.as_deref()
            }
            Some(_) => machine.registrations.usual_folder.as_deref(),
            None => machine.registrations.vendors.folder(),
        };
        let folder = folder.map(Path::to_owned);
        let mut plan = Self { machine, steps: steps.clone(), switch, folder, edits: Vec::new() };
        for step in steps {
            if plan.edits.iter().all(|edit| edit.step != step) {
                plan.edits.extend(plan.edit_for(step));
            }
        }
        plan
    }

    fn edit_for(&self, step: Step) -> Option<Edit> {
        let files = &self.machine.files;
        let renamed = |file: &PathBuf, ending: &str| {
            let name = |count| with_ending(file, &ending.repeat(count));
            Some((file.clone(), self.free_name(name)))
        };
        let (old, new, by) = match &step {
            Step::Register(library) => {
                let (folder, stem) = (self.folder.clone().unwrap_or_default(), icd_name(library));
                let file = self.free_name(|count| match count {
                    1 => folder.join(format!("{stem}.icd")),
                    _ => folder.join(format!("{stem}-{count}.icd")),
                });
                let new = Some((file.clone(), library.clone()));
                match &self.folder {
                    Some(it) if files.is_plain_file(it) => {
                        (renamed(it, ".bak"), new, files.renamer(it))
                    }
                    Some(_) => (None, new, files.creator(&file)),
                    None => (None, new, Who::Nobody),
                }
            }
            Step::Reach(library) => (None, Some((PathBuf::new(), library.clone())), Who::Nobody),
            Step::Rewrite { file, line } => {
                (renamed(file, ".bak"), Some((file.clone(), line.clone())), files.renamer(file))
            }
            Step::SetAside(file) => (renamed(file, ".off"), None, files.renamer(file)),
            Step::LeaveOut(file) => (renamed(file, ".off"), None, Who::Nobody),
            Step::Command(_) => return None,
        };
        let has_no_root = self.machine.surroundings.root == RootAccess::Unavailable;
        // Other users' programs must not be led to a library that they cannot load.
        let is_private =
            new.as_ref().is_some_and(|(file, line)| files.is_private_for(line.as_ref(), file));
        let by = if is_private || by == Who::Root && has_no_root { Who::Nobody } else { by };
        Some(Edit { step, old, new, by })
    }

    /// The first of `name(1)`, `name(2)` and so on that no file has, and no other edit takes.
    fn free_name(&self, name: impl Fn(usize) -> PathBuf) -> PathBuf {
        let is_taken = |path: &PathBuf| {
            let takes = |edit: &Edit| {
                edit.old.as_ref().is_some_and(|(_, to)| to == path)
                    || edit.new.as_ref().is_some_and(|(file, _)| file == path)
            };
            self.machine.files.exists(path) || self.edits.iter().any(takes)
        };
        (1..).map(name).find(|path| !is_taken(path)).unwrap_or_default()
    }

    fn of_fix(&self, steps: &[Step]) -> Vec<Command> {
        let of = |steps: &[Step]| Vec::from_iter(steps.iter().flat_map(|step| self.commands(step)));
        let (mut own, all) = (of(steps), of(&self.steps));
        // `run` must come after every change to a variable, and a later change to its own would undo it.
        let needs_run =
            own.iter().any(|it| it.choice().is_some() || it.variable() == Some(VENDORS));
        let choice = all.iter().filter_map(Command::choice).min_by_key(|it| **it == Wanted::All);
        if let Some(choice) = choice.filter(|_| needs_run) {
            own.retain(|command| command.choice().is_none());
            own.extend(all.iter().filter(|command| command.variable().is_some()).cloned());
            own.extend(self.named_for_run().next().map(|_| self.list(FILENAMES)));
            own.push(Command::Choose(
                choice.clone(),
                run_options::of(self.machine, choice, &self.steps),
            ));
        }
        let is_first = |(index, command): &(usize, &Command)| !own[..*index].contains(command);
        own.iter().enumerate().filter(is_first).map(|(_, command)| command.clone()).collect()
    }

    /// The libraries that `run` would not find by itself. Those of the other fixes count too, since
    /// a file that is changed after `run` has chosen the drivers no longer reaches this shell.
    fn named_for_run(&self) -> impl Iterator<Item = &OsString> {
        let uses_run = self.edits.iter().any(|edit| edit.by == Who::Nobody)
            || plain_commands(&self.steps).any(|it| it.choice().is_some());
        let is_limited = [VENDORS, VENDOR_PATH].iter().any(|it| self.machine.variables.is_set(it));
        self.edits.iter().filter(move |_| uses_run).filter_map(move |edit| {
            let (_, line) = edit.new.as_ref()?;
            let is_its = |it: &&Driver| [&it.first().library, &it.name].contains(&line);
            match (self.machine.drivers.iter().find(is_its), &edit.step) {
                (Some(_), Step::Register(_) | Step::Reach(_)) if !is_limited => None,
                (Some(driver), _) if driver.first().is_intended() => None,
                _ => Some(line),
            }
        })
    }

    fn commands(&self, step: &Step) -> Vec<Command> {
        let edit = self.edits.iter().find(|edit| edit.step == *step);
        match (step, edit) {
            (Step::Command(command), _) => vec![self.shared(command)],
            (_, Some(edit)) if edit.by == Who::Nobody => {
                vec![Command::Choose(Wanted::All, Vec::new())]
            }
            (_, Some(edit)) => {
                // The file is of use only in a folder that the loader reads.
                let switch = self.switch.as_ref().filter(|_| matches!(step, Step::Register(_)));
                let as_root = edit.by == Who::Root || self.machine.is_under_sudo();
                let changes =
                    self.file_changes(edit).map(|change| Command::File { change, as_root });
                changes.chain(switch.map(|switch| self.shared(switch))).collect()
            }
            (_, None) => Vec::new(),
        }
    }

    fn file_changes(&self, edit: &Edit) -> impl Iterator<Item = FileChange> {
        let old = edit.old.clone().map(|(file, to)| match edit.new {
            Some(_) => FileChange::BackUp { file, to },
            None => FileChange::SetAside { file, to },
        });
        let above = edit.new.iter().flat_map(|(file, _)| file.ancestors().skip(1));
        let files = &self.machine.files;
        let is_absent = |folder: &&Path| !files.exists(folder) || files.is_plain_file(folder);
        let mut absent = Vec::from_iter(above.take_while(is_absent).map(Path::to_owned));
        absent.reverse();
        let folders = (!absent.is_empty()).then_some(FileChange::MakeFolders(absent));
        let new = edit.new.clone().map(|(file, line)| FileChange::Create { file, line });
        [old, folders, new].into_iter().flatten()
    }

    /// A variable's command as it is with all the other fixes' changes to that variable.
    fn shared(&self, command: &Command) -> Command {
        match command.variable() {
            Some(name) if LISTS.contains(&name) => self.list(name),
            _ => command.clone(),
        }
    }

    fn list(&self, name: &str) -> Command {
        let wanted = plain_commands(&self.steps).filter(|it| it.variable() == Some(name));
        let lists = Vec::from_iter(wanted.map(entries_after));
        let named = self.named_for_run().filter(|_| name == FILENAMES).cloned();
        let mut entries = merged(&self.machine.variables.list(name), &lists);
        entries.extend(Vec::from_iter(named.filter(|library| !entries.contains(library))));
        Command::set_list(name, entries)
    }
}

fn plain_commands(steps: &[Step]) -> impl Iterator<Item = &Command> {
    steps
        .iter()
        .filter_map(|step| if let Step::Command(command) = step { Some(command) } else { None })
}

fn with_ending(file: &Path, ending: &str) -> PathBuf {
    OsString::from_iter([file.as_os_str(), ending.as_ref()]).into()
}

fn entries_after(command: &Command) -> Vec<OsString> {
    match command {
        Command::Set(_, value) => std::env::split_paths(value).map(Into::into).collect(),
        _ => Vec::new(),
    }
}

/// One list with what each of `lists` removes from `now`, adds to it, or moves to its front.
fn merged(now: &[OsString], lists: &[Vec<OsString>]) -> Vec<OsString> {
    let Some((first, others)) = lists.split_first() else { return now.to_vec() };
    let mut merged = first.clone();
    for list in others {
        merged.retain(|entry| list.contains(entry) || !now.contains(entry));
        let old_front = now.iter().find(|entry| list.contains(entry));
        for entry in list {
            if Some(entry) == list.first() && old_front.is_some_and(|old| old != entry) {
                merged.retain(|other| other != entry);
                merged.insert(0, entry.clone());
            } else if !now.contains(entry) && !merged.contains(entry) {
                merged.push(entry.clone());
            }
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_to_one_list_add_up() {
        let list = |text: &str| Vec::from_iter(text.chars().map(|c| OsString::from(c.to_string())));
        for (now, lists, expected) in [
            ("", ["x", "y"], "xy"),
            ("ab", ["abx", "b"], "bx"),
            ("ab", ["a", "abx"], "ax"),
            ("ab", ["abx", "sab"], "sabx"),
            ("ab", ["abx", "ba"], "bax"),
            ("ab", ["abx", ""], "x"),
        ] {
            assert_eq!(merged(&list(now), &lists.map(list)), list(expected), "{lists:?}");
        }
    }
}
