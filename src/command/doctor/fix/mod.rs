//! Fixes. A rule states one as steps, and `plan` turns the steps of a whole report into commands.
//! The report prints those commands, and the trials run the same ones.

pub mod command;
pub mod plan;
mod run_options;
pub mod step;
pub mod written;
