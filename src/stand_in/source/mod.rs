//! The stand-in's own code. `generate` joins these files in this shape.
//!
//! It is `no_std`, and may refer to nothing but the system's functions: one bounds check would link
//! in a debug build and fail under fat LTO, or in a C program.

#[macro_use]
mod forward;
pub mod libraries;
mod options;
pub mod resolve;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;
