//! `opencl-link doctor`.

use std::time::Duration;

use super::output::{self, Exit};
use crate::doctor::{diagnose, examine, report, trial};
use crate::host::Host;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// How long a driver may take to open, or for one test
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim().trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= 86_400.0 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("give a number of seconds above 0, up to 86400"),
    }
}

pub(super) fn run(&Arguments { json, timeout }: &Arguments) -> Exit {
    let host = Host::command_line();
    let spinner = output::spinner();
    let machine = examine::machine(&host, timeout, &|step| spinner.set_message(step));
    let mut findings = diagnose::findings(&host, &machine);
    spinner.set_message("trying the fixes");
    trial::verify(&machine, &mut findings, timeout);
    drop(spinner);

    let report = report::Report::new(&machine, &findings);
    let text = if json { output::json(&report.to_json()) } else { report.to_text() };
    output::finish(&text, if report.is_well() { Exit::Success } else { Exit::Problem })
}
