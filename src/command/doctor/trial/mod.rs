//! Runs child processes on the machine as it would be after some commands, without changing it.

pub mod causes;
#[cfg(unix)]
mod copy;
pub mod fixes;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::examine::children::Children;
use super::fix::command::Command;
use crate::command::child::protocol::Job;
use crate::command::child::scratch::Scratch;
use crate::command::child::supervisor;
use crate::command::doctor::facts::{Ending, Machine, Run};
use crate::command::variables::Assignment;
use crate::runtime::select::Wanted;

/// No trial starts once this many have run, or this many time limits have passed.
#[derive(Clone, Copy)]
struct Budget {
    trials: usize,
    timeouts: u32,
}

const FOR_CAUSES: Budget = Budget { trials: 100, timeouts: 3 };
const FOR_FIXES: Budget = Budget { trials: 150, timeouts: 8 };

#[derive(Clone, Copy)]
pub struct Effort {
    pub trials: usize,
    pub was_cut_short: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Trial {
    commands: Vec<Command>,
    job: Job,
}

#[cfg_attr(not(unix), allow(dead_code))]
enum NotPasted {
    Untried,
    Failed,
}

fn choice_in(commands: &[Command]) -> Option<&Wanted> {
    commands.iter().find_map(Command::choice)
}

pub struct Trials<'a> {
    machine: &'a Machine,
    start: Instant,
    /// Each trial runs once, however often it is asked for. `None` is one that cannot be run.
    results: Mutex<HashMap<Trial, Arc<OnceLock<Option<Run>>>>>,
    scratch: OnceLock<Option<Scratch>>,
    count: AtomicUsize,
    folders: AtomicUsize,
    was_cut_short: AtomicBool,
}

impl<'a> Trials<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        Self {
            machine,
            start: Instant::now(),
            results: Mutex::default(),
            scratch: OnceLock::new(),
            count: AtomicUsize::new(0),
            folders: AtomicUsize::new(0),
            was_cut_short: AtomicBool::new(false),
        }
    }

    pub fn effort(&self) -> Effort {
        Effort { trials: self.count.load(Relaxed), was_cut_short: self.was_cut_short.load(Relaxed) }
    }

    /// `None` if a command cannot be tried, or the budget is spent.
    fn run(&self, commands: &[Command], job: &Job, budget: Budget) -> Option<Run> {
        let commands = Vec::from_iter(commands.iter().filter(|c| !c.is_advice()).cloned());
        if !commands.iter().all(Command::can_be_tried) {
            return None;
        }
        let trial = Trial { commands, job: job.clone() };
        let result = Arc::clone(self.results.lock().ok()?.entry(trial.clone()).or_default());
        let timeout = self.machine.later_timeout();
        let is_spent = self.count.load(Relaxed) >= budget.trials
            || self.start.elapsed() >= timeout * budget.timeouts;
        if is_spent && result.get().is_none() {
            self.was_cut_short.store(true, Relaxed);
            return None;
        }
        let run = || {
            let failed =
                Run { ending: Ending::Crashed("the fix failed".to_owned()), ..Run::default() };
            let assignments = match self.assignments(&trial) {
                Ok(assignments) => assignments,
                Err(NotPasted::Failed) => return Some(failed),
                Err(NotPasted::Untried) => return None,
            };
            self.count.fetch_add(1, Relaxed);
            let run = match trial.commands.iter().find_map(Command::options_for_run) {
                Some(options) => supervisor::run_under(&options, job, &assignments, timeout),
                None => supervisor::run(job, &assignments, timeout),
            };
            let run = Run { choice: choice_in(&trial.commands).cloned(), ..run };
            (run.choice.is_some() || !matches!(run.ending, Ending::NotStarted(_))).then_some(run)
        };
        result.get_or_init(run).clone()
    }

    /// The variables under which a child meets the machine as the commands leave it.
    fn assignments(&self, trial: &Trial) -> Result<Vec<Assignment>, NotPasted> {
        let machine = self.machine;
        let commands =
            Vec::from_iter(trial.commands.iter().filter(|it| it.choice().is_none()).cloned());
        let plain = commands.iter().map(|command| match command {
            Command::Set(name, value) => Some((name.clone(), Some(value.clone()))),
            Command::Unset(name) => Some((name.clone(), None)),
            _ => None,
        });
        let mut assignments = match Option::<Vec<_>>::from_iter(plain) {
            Some(assignments) => assignments,
            #[cfg(unix)]
            None => copy::paste(machine, &commands, &self.new_folder().ok_or(NotPasted::Untried)?)?,
            #[cfg(not(unix))]
            None => return Err(NotPasted::Untried),
        };
        // `run` would find the environment from the program's path, but here it starts another.
        let environment = machine.program.as_ref().and_then(|it| it.environment.clone());
        assignments.extend(environment.map(|it| ("VIRTUAL_ENV".to_owned(), Some(it.into()))));
        let variables = &machine.variables.with(&assignments);
        let children = Children { variables, ..Children::on(machine) };
        Ok([assignments, children.assignments(&trial.job)].concat())
    }

    #[cfg_attr(not(unix), allow(dead_code))]
    fn new_folder(&self) -> Option<PathBuf> {
        let scratch = self
            .scratch
            .get_or_init(|| Scratch::new(self.machine.surroundings.other_temporary_folder()))
            .as_ref()?;
        let folder = scratch.path.join(self.folders.fetch_add(1, Relaxed).to_string());
        std::fs::create_dir(&folder).ok().map(|()| folder)
    }
}
