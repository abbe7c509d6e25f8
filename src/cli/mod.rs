//! The `opencl-link` command. Its flags, JSON keys and exit codes are stable; this module is not.

mod c_flags;
mod child;
mod devices;
pub(crate) mod doctor;
mod output;
mod probe;
mod quote;

use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};

/// Finds the right OpenCL library for a target, and says why a GPU is missing.
#[derive(Parser)]
#[command(name = "opencl-link", version, propagate_version = true)]
#[command(after_help = "Exit codes: 0 all is well, 1 a problem was found, 2 a wrong call.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show what a build would link, or print the flags for a C compiler
    Probe(probe::Arguments),
    /// List each platform and device
    Devices {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Follow the chain from the loader to each device, test it, and say how to mend it
    Doctor {
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// How long a driver may take to open, or for one test
        #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
        timeout: Duration,
    },
    #[command(hide = true, name = child::COMMAND, subcommand)]
    Child(child::Job),
}

#[derive(Clone, Copy)]
enum Exit {
    Well = 0,
    Problem = 1,
    WrongCall = 2,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim().trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= 86_400.0 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("give a number of seconds above 0, up to 86400"),
    }
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    // A helper crate's panic is caught and reported as a reason, so it needs no message of its own.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some(crate::probe::guard::THREAD) {
            usual(panic);
        }
    }));

    let exit = match Arguments::parse().command {
        Command::Probe(arguments) => probe::run(&arguments),
        Command::Devices { json } => devices::run(json),
        Command::Doctor { json, timeout } => doctor::run(json, timeout),
        Command::Child(job) => child::serve(&job),
    };
    ExitCode::from(exit as u8)
}
