//! Real consumer crates, built by Cargo and run on this machine's loader and PoCL.
#![cfg(target_os = "linux")]

mod changes;
mod first_call;
mod graph;
mod headers;
mod linking;
mod loaders;
mod outside_cargo;
mod package;
#[cfg(feature = "cli")]
mod real_sdk;
mod shapes;
mod sys_crate;

/// Both ways to link.
const MODES: [&str; 2] = ["link", "runtime"];
