//! The parent's side: starts a child, reads its report, and ends it.

use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::time::Duration;

use super::protocol::Job;
use super::transcript::Transcript;
use crate::command::inventory::facts::{Ending, Run};
use crate::command::variables::{Assignment, apply_to};
use crate::runtime::child::{self, Outcome};

/// `timeout` is for each step: a driver with many devices, or a slow compiler, is not one that hangs.
pub fn run(job: &Job, assignments: &[Assignment], timeout: Duration) -> Run {
    supervise(job.command(), assignments, timeout, Transcript::default())
}

/// The same, for a child whose libraries a doctor that watches this process must not take for the program's.
pub fn run_unwatched(job: &Job, assignments: &[Assignment], timeout: Duration) -> Run {
    run(job, &[assignments, &[("LD_DEBUG".to_owned(), None)]].concat(), timeout)
}

/// Runs the job under `opencl-link run`, which has the same limit for each driver.
pub fn run_under(
    options: &[OsString],
    job: &Job,
    assignments: &[Assignment],
    timeout: Duration,
) -> Run {
    let command = job.command().map(|inner| {
        let mut run = Command::new(inner.get_program());
        run.args(["run", &format!("--timeout={}", timeout.as_secs_f64())]).args(options);
        run.arg("--").arg(inner.get_program()).args(inner.get_args());
        run
    });
    let mut run = supervise(command, assignments, timeout * 3, Transcript::default());
    run.output.retain(|line| !line.starts_with("opencl-link: "));
    run
}

/// The job, with a report of the files that it asks for.
pub fn traced(job: &Job) -> Job {
    if cfg!(target_os = "linux") { Job::Trace { job: job.arguments() } } else { job.clone() }
}

/// Runs the job up to its first failure, and notes the libraries and files that it does not get.
pub fn watch(job: &Job, assignments: &[Assignment], timeout: Duration) -> Run {
    let linker = [("LD_DEBUG".into(), Some("files".into())), ("LD_DEBUG_OUTPUT".into(), None)];
    let assignments = [assignments, &linker].concat();
    supervise(traced(job).command(), &assignments, timeout, Transcript::until_first_failure())
}

fn supervise(
    command: io::Result<Command>,
    assignments: &[Assignment],
    timeout: Duration,
    mut transcript: Transcript,
) -> Run {
    let outcome = command.and_then(|mut command| {
        // The dynamic linker's errors are read, and a driver may turn on the user's language.
        command.env("LANGUAGE", "C");
        apply_to(&mut command, assignments.iter().cloned());
        child::supervise(command, timeout, |line, step| transcript.take_in(line, step))
    });
    transcript.into_run(match outcome {
        Ok(Outcome::Reported(ending)) => ending,
        Ok(Outcome::Died(Some(status))) => Ending::Crashed(status.to_string().replace(':', "")),
        Ok(Outcome::Died(None)) => Ending::Crashed("its status is unknown".to_owned()),
        Ok(Outcome::TimedOut) => Ending::TimedOut(timeout),
        Err(error) => Ending::NotStarted(format!("no child process would start ({error})")),
    })
}

/// Reads `--timeout`.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim().trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= 86_400.0 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("give a number of seconds above 0, up to 86400"),
    }
}
