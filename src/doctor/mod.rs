//! `opencl-link doctor`: examines the machine, diagnoses, tries each fix, and reports.

pub(crate) mod child;
pub(crate) mod diagnose;
pub(crate) mod examine;
mod finding;
mod hardware;
pub(crate) mod icd_file;
mod installed;
pub(crate) mod loader;
mod registrations;
#[cfg(windows)]
mod registry;
mod remedy;
pub(crate) mod report;
pub(crate) mod trial;
