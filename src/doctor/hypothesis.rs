//! A possible explanation of a fault, and the trials that would bear it out.

use super::child::protocol::Job;
use super::facts::machine::Machine;
use super::facts::run::{DeviceFacts, Run};
use super::finding::Finding;
use super::fix::Step;

/// The hypotheses for one fault, likeliest first. The first that holds is the finding.
pub type Case = Vec<Hypothesis>;

#[derive(Clone, Debug)]
pub struct Hypothesis {
    pub finding: Finding,
    /// It holds if all of these pass; with none, it follows from the facts.
    pub experiments: Vec<Check>,
    /// The fix as programs would meet it. Passing verifies it, and costing a device rules it out.
    pub proof: Option<Check>,
}

impl From<Finding> for Hypothesis {
    fn from(finding: Finding) -> Self {
        Self { finding, experiments: Vec::new(), proof: None }
    }
}

impl Hypothesis {
    pub fn holds_if(mut self, experiment: Check) -> Self {
        self.experiments.push(experiment);
        self
    }
}

#[derive(Clone, Debug)]
pub struct Check {
    pub trial: Trial,
    pub goal: Goal,
}

/// One child process, on the machine as it would be after some steps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Trial {
    pub steps: Vec<Step>,
    pub job: Job,
}

#[derive(Clone, Debug)]
pub enum Goal {
    AnyDevice,
    /// A device that linked programs do not get now.
    NewDevice,
    /// The library loads, and has each of these.
    Devices(Vec<DeviceFacts>),
    /// Each of these devices, as often as it is listed here.
    Exactly(Vec<DeviceFacts>),
    /// This device passes its tests.
    Healthy(Box<DeviceFacts>),
}

impl Goal {
    pub fn is_met(&self, machine: &Machine, run: &Run) -> bool {
        let count = |devices: &[DeviceFacts], like| devices.iter().filter(|d| d.is(like)).count();
        let has_devices = match self {
            Self::AnyDevice => !run.devices.is_empty(),
            Self::NewDevice => run.devices.iter().any(|device| !machine.shows(device)),
            Self::Devices(wanted) => wanted.iter().all(|device| run.has(device)),
            Self::Exactly(wanted) => {
                wanted.iter().all(|device| count(&run.devices, device) == count(wanted, device))
            }
            Self::Healthy(wanted) => run.devices.iter().any(|d| d.is(wanted) && d.is_healthy()),
        };
        run.opened() && run.finished() && has_devices
    }
}
