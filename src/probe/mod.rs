//! From a target to link directives: sources, inspect, fit, choose, directives.
//!
//! Only `host` reads the environment, and only `directives` prints.

mod choose;
mod config;
mod directives;
pub(crate) mod fit;
pub(crate) mod folder;
mod generated;
pub(crate) mod guard;
pub(crate) mod headers;
pub(crate) mod host;
pub(crate) mod inspect;
pub(crate) mod library;
mod link_folder;
mod mode;
mod processor;
pub(crate) mod reason;
mod rustflags;
pub(crate) mod sources;
pub(crate) mod stand_in;
pub(crate) mod startup;
pub(crate) mod target;
mod warnings;

#[cfg(test)]
mod tests;

pub use config::Config;
pub use library::{Kind, Library};
pub use mode::Mode;
pub use reason::Rejected;

/// Finds OpenCL for Cargo's target and tells Cargo how to link it. Call it from `build.rs`.
///
/// With no fit library it links the stand-in, which loads OpenCL when the program runs.
/// [`Config`] has the options.
///
/// ```no_run
/// opencl_link::probe().unwrap();
/// ```
///
/// # Errors
/// Those of [`Config::probe`]. A machine without OpenCL is no error.
pub fn probe() -> Result<Library, crate::Error> {
    Config::new().probe()
}
