//! Tests hypotheses in child processes, with other variables and temporary copies of the loader's folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::child::pool::side_by_side;
use super::child::scratch::Scratch;
use super::child::supervisor::{self, Change};
use super::examine::loaders::as_linked;
use super::examine::registrations;
use super::facts::machine::Machine;
use super::facts::registration::Vendors;
use super::facts::run::{DeviceFacts, Ending, Run};
use super::facts::variables::{LAYER_PATH, VENDORS};
use super::finding::Finding;
use super::fix::Step;
use super::hypothesis::{Case, Check, Hypothesis, Trial};

/// No experiment starts once this many trials have run, or this many time limits have passed.
const MAX_EXPERIMENTS: usize = 100;
const MAX_TIMEOUTS: u32 = 3;
/// Verifying the fixes may go on to this many.
const MAX_TRIALS: usize = 150;
/// How many hypotheses of a case are tested at once.
const BATCH: usize = 4;

pub struct Tried {
    /// At most one for each case.
    pub findings: Vec<Finding>,
    pub effort: Effort,
}

#[derive(Clone, Copy)]
pub struct Effort {
    pub trials: usize,
    pub was_cut_short: bool,
}

pub fn run(machine: &Machine, cases: Vec<Case>, timeout: Duration) -> Tried {
    let trials = Trials {
        machine,
        timeout,
        deadline: Instant::now() + timeout * MAX_TIMEOUTS,
        results: Mutex::default(),
        scratch: OnceLock::new(),
        count: AtomicUsize::new(0),
        folders: AtomicUsize::new(0),
        was_cut_short: AtomicBool::new(false),
    };
    let findings = side_by_side(&cases, |case| trials.decide(case)).into_iter().flatten().collect();
    let (trials, was_cut_short) = (trials.count.load(Relaxed), trials.was_cut_short.load(Relaxed));
    Tried { findings, effort: Effort { trials, was_cut_short } }
}

struct Trials<'a> {
    machine: &'a Machine,
    timeout: Duration,
    deadline: Instant,
    /// Hypotheses share trials, and each runs once. `None` is one that cannot be run.
    results: Mutex<HashMap<Trial, Arc<OnceLock<Option<Run>>>>>,
    scratch: OnceLock<Option<Scratch>>,
    count: AtomicUsize,
    folders: AtomicUsize,
    was_cut_short: AtomicBool,
}

impl Trials<'_> {
    fn decide(&self, case: &Case) -> Option<Finding> {
        case.chunks(BATCH).find_map(|batch| {
            let results = side_by_side(batch, |hypothesis| self.experiment(hypothesis));
            let mut tested = batch.iter().zip(results);
            tested.find_map(|(hypothesis, appeared)| self.prove(hypothesis, appeared?))
        })
    }

    /// The devices that appeared, if the hypothesis holds.
    fn experiment(&self, hypothesis: &Hypothesis) -> Option<Vec<DeviceFacts>> {
        let mut appeared = Vec::new();
        for Check { trial, goal } in &hypothesis.experiments {
            let limit = if Instant::now() < self.deadline { MAX_EXPERIMENTS } else { 0 };
            let run = self.result(trial, limit).filter(|run| goal.is_met(self.machine, run))?;
            appeared.extend(run.devices);
        }
        Some(appeared)
    }

    /// `None` if the fix would cost programs a device that they have now.
    fn prove(&self, hypothesis: &Hypothesis, appeared: Vec<DeviceFacts>) -> Option<Finding> {
        let mut finding = Finding { appeared, ..hypothesis.finding.clone() };
        if let Some(Check { trial, goal }) = &hypothesis.proof
            && let Some(run) = self.result(trial, MAX_TRIALS)
        {
            let now = &self.machine.through_loader;
            let loses = |device| run.is_fatal() || !run.has(device);
            if !now.is_fatal() && now.devices.iter().any(loses) {
                // What the facts alone show is reported all the same.
                return hypothesis.experiments.is_empty().then_some(finding);
            }
            finding.verified = goal.is_met(self.machine, &run) && !run.devices.is_empty();
        }
        Some(finding)
    }

    fn result(&self, trial: &Trial, limit: usize) -> Option<Run> {
        let result = Arc::clone(self.results.lock().ok()?.entry(trial.clone()).or_default());
        if result.get().is_none() && self.count.load(Relaxed) >= limit {
            self.was_cut_short.store(true, Relaxed);
            return None;
        }
        let run = || {
            let changes = self.changes(trial)?;
            self.count.fetch_add(1, Relaxed);
            let run = supervisor::run(&trial.job, &changes, self.timeout);
            (!matches!(run.ending, Ending::NotStarted(_))).then_some(run)
        };
        result.get_or_init(run).clone()
    }

    /// The variables that stand for the steps; `None` if some step cannot be tried.
    fn changes(&self, trial: &Trial) -> Option<Vec<Change>> {
        let (machine, steps) = (self.machine, &trial.steps);
        let (mut changes, mut variables) = (Vec::new(), machine.variables.clone());
        for step in steps {
            let (name, value) = match step {
                Step::Set(name, value) => (name.to_string(), Some(value.clone())),
                Step::SetToNewFolder(name) => (name.to_string(), Some(self.new_folder()?.into())),
                Step::Unset(name) => (name.clone(), None),
                Step::Write { .. } | Step::SetAside(_) => continue,
                Step::Registry { .. } | Step::Run(_) | Step::Advise(_) => return None,
            };
            match &value {
                Some(value) => variables.0.insert(name.clone(), value.clone()),
                None => variables.0.remove(&name),
            };
            changes.push((name, value));
        }

        let vendors = match registrations::vendors(&variables, &machine.loader) {
            Vendors::Folder { path, .. } | Vendors::File(path) => Some(path),
            _ => None,
        };
        for (variable, path) in [(VENDORS, vendors), (LAYER_PATH, machine.layers_folder.clone())] {
            let Some(path) = path else { continue };
            let inside = Vec::from_iter(steps.iter().filter(|step| touches(step, &path)));
            if !inside.is_empty() {
                let copy =
                    self.changed_copy(&path, &inside).filter(|_| machine.loader.reads(variable))?;
                changes.push((variable.to_owned(), Some(machine.loader.spell(&copy))));
            }
        }
        changes.extend(as_linked(machine, &variables, &trial.job));
        Some(changes)
    }

    fn new_folder(&self) -> Option<PathBuf> {
        let scratch = self.scratch.get_or_init(Scratch::new).as_ref()?;
        let folder = scratch.path.join(self.folders.fetch_add(1, Relaxed).to_string());
        std::fs::create_dir(&folder).ok().map(|()| folder)
    }

    /// A folder with the files that the loader reads at `path`, as they would be after the steps.
    fn changed_copy(&self, path: &Path, steps: &[&Step]) -> Option<PathBuf> {
        let copy = self.new_folder()?;
        let place = |file: &Path| file.file_name().map(|name| copy.join(name));
        for (file, contents) in registrations::readable(path) {
            if !steps.contains(&&Step::SetAside(file.clone())) {
                std::fs::write(place(&file)?, contents).ok()?;
            }
        }
        for step in steps {
            if let Step::Write { file, line } = step {
                std::fs::write(place(file)?, [line.as_encoded_bytes(), b"\n"].concat()).ok()?;
            }
        }
        Some(copy)
    }
}

/// Whether the step changes that file, or one in that folder.
fn touches(step: &Step, path: &Path) -> bool {
    let (Step::Write { file, .. } | Step::SetAside(file)) = step else { return false };
    file == path || file.parent() == Some(path)
}
