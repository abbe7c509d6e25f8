//! `opencl-link doctor` says why a GPU is missing.
//!
//! `examine` gathers facts, `diagnose` makes hypotheses of them, `trial` finds
//! which hold and tries their fixes in child processes, and `report` is the result.

mod diagnose;
mod examine;
mod facts;
mod finding;
mod fix;
mod goal;
mod hypothesis;
mod report;
mod text;
mod trial;

use std::ffi::OsString;
use std::time::Duration;

use self::report::Diagnosis;
use self::trial::Trials;
use super::output::{self, Exit};
use crate::command::child::supervisor;
use crate::command::launch;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Exit with 1 unless a GPU passed both kernels
    #[arg(long)]
    require_gpu: bool,
    /// How long a driver may take to open, or for one test
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = supervisor::seconds)]
    timeout: Duration,
    /// A program to run, so that its own ICD loader is examined
    #[arg(last = true)]
    program: Vec<OsString>,
}

pub(super) fn run(arguments: &Arguments) -> Exit {
    if let Some(name) = arguments.program.first().filter(|name| launch::find(name).is_none()) {
        output::error(&format!(
            "the program `{}` was not found, or may not be run.",
            crate::text::printable(name)
        ));
        return Exit::WrongCall;
    }
    let spinner = output::spinner();
    let report = diagnosis(arguments, &|step| spinner.set_message(step));
    drop(spinner);
    let text = if arguments.json { output::json(&report) } else { text::of(&report) };
    output::finish(&text, if report.ok { Exit::Success } else { Exit::Problem })
}

fn diagnosis(options: &Arguments, progress: &dyn Fn(String)) -> Diagnosis {
    let (machine, build) = examine::machine(&options.program, options.timeout, progress);
    progress("trying fixes".to_owned());
    let trials = Trials::new(&machine);
    let findings = trial::causes::find(&trials, &diagnose::cases(&machine));
    let mut findings = diagnose::conclude(&machine, findings, options.require_gpu);
    if let Some(after) = trial::fixes::outcome(&trials, &findings) {
        diagnose::foresee(&machine, &after, &mut findings);
    }
    let prescriptions = trial::fixes::prescribe(&trials, &findings);
    Diagnosis::new(&machine, build.as_ref(), &prescriptions, trials.effort())
}
