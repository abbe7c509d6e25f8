//! Says why a GPU is missing: `examine` gathers facts, `diagnose` makes hypotheses of them, `trial` tests
//! those in child processes, `diagnose` concludes, and `report` is the result.

pub mod child;
mod diagnose;
mod examine;
pub mod facts;
pub mod finding;
mod fix;
mod hypothesis;
pub mod report;
mod trial;

use std::time::Duration;

use self::report::Report;

pub struct Options {
    /// For each step of a child process.
    pub timeout: Duration,
    pub require_gpu: bool,
}

pub fn run(options: &Options, progress: &dyn Fn(String)) -> Report {
    let (machine, build) = examine::machine(options.timeout, progress);
    progress("trying fixes".to_owned());
    let tried = trial::run(&machine, diagnose::cases(&machine), options.timeout);
    let findings = diagnose::conclude(&machine, tried.findings, options.require_gpu);
    Report::new(&machine, build.as_ref(), &findings, tried.effort)
}
