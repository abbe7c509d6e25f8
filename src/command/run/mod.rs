//! `opencl-link run` starts a program so that it sees the best device, or the chosen one.
//!
//! It changes only variables. `survey` finds each driver's devices, and `arrangement` finds the variables
//! under which a child process lists just the chosen ones.

mod arrangement;
mod narrowing;
mod survey;
mod system;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use self::arrangement::Arrangement;
use self::survey::Survey;
use self::system::System;
use super::child::supervisor;
use super::env::Shell;
use super::launch;
use super::output::{self, Exit};
use super::selection;
use crate::runtime::select::Choice;
use crate::script::host::Host;
use crate::text;

#[derive(clap::Args)]
pub struct Arguments {
    /// `gpu`, `cpu`, `all`, an index from `devices`, or part of a name [default: $OPENCL_LINK_DEVICE, or the best device]
    #[arg(long, value_name = "D")]
    device: Option<String>,
    /// Show the program the CPUs and accelerators too
    #[arg(long)]
    keep_cpu: bool,
    /// Leave out this driver, by its file name or path as `doctor` shows it. It may be repeated
    #[arg(long, value_name = "DRIVER")]
    without: Vec<PathBuf>,
    /// Leave out a driver that takes longer than this to open
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = supervisor::seconds)]
    timeout: Duration,
    /// Start nothing, and print the variables for a shell or a CI job
    #[arg(long, conflicts_with = "program")]
    shell: Option<Shell>,
    /// The program and its arguments
    #[arg(required_unless_present = "shell", trailing_var_arg = true)]
    program: Vec<OsString>,
}

/// It returns only if it starts no program.
pub(super) fn run(arguments: &Arguments) -> Exit {
    let Arrangement { variables, summary } = match arrange(arguments) {
        Ok(arrangement) => arrangement,
        Err(why) => {
            output::error(&why);
            return Exit::Problem;
        }
    };
    text::explain(&summary);
    match arguments.shell {
        Some(shell) => selection::finish(shell.script(&variables), false),
        None => launch::become_command(&arguments.program, &variables),
    }
}

/// The error is for the user.
fn arrange(arguments: &Arguments) -> Result<Arrangement, String> {
    let host = Host::command_line();
    let program = arguments.program.first().and_then(|name| launch::find(name));
    let system = System::examine(&host, program.as_deref(), arguments.timeout);
    let choice = Choice::new(arguments.device.as_deref().unwrap_or_default());
    let survey = Survey::of(&system, &choice.wanted(), &arguments.without);
    Arrangement::new(&system, &survey, &choice, arguments.keep_cpu)
}
