//! What the unit tests need: scratch folders, child processes and forged libraries.
//!
//! It lies here so that the packaged crate's tests work. `tests/support` adds what needs a checkout.
#![allow(missing_docs, clippy::disallowed_methods)]

pub mod api;
pub mod forge;
mod process;
mod scratch;

pub use self::process::{Ran, Run, command};
pub use self::scratch::Scratch;

/// Asserts that the text holds each part.
#[track_caller]
pub fn assert_has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
