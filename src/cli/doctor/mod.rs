//! `opencl-link doctor`: examines the machine, diagnoses, tries each fix, and reports.

mod diagnose;
mod examine;
mod finding;
mod hardware;
pub(crate) mod icd_file;
mod installed;
pub(crate) mod loader;
mod registrations;
#[cfg(windows)]
mod registry;
mod remedy;
mod report;
mod trial;

use std::time::Duration;

use super::{Exit, output};
use crate::probe::host::Host;

pub(super) fn run(json: bool, timeout: Duration) -> Exit {
    let host = Host::command_line();
    let spinner = output::spinner();
    let machine = examine::machine(&host, timeout, &|step| spinner.set_message(step));
    let mut findings = diagnose::findings(&host, &machine);
    spinner.set_message("trying the fixes");
    trial::verify(&machine, &mut findings, timeout);
    drop(spinner);

    let report = report::Report::new(&machine, &findings);
    let text = if json { output::json(&report.to_json()) } else { report.to_text() };
    output::finish(&text, if report.is_well() { Exit::Well } else { Exit::Problem })
}
