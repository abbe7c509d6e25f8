//! The stand-in's own code. `generate` joins these files in this shape.
//!
//! It is `no_std`, and may refer to nothing but the system's functions: one bounds check would link
//! in a debug build and fail under fat LTO, or in a C program.

mod buffer;
mod forward;
mod resolve;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

/// `generate` writes this module from the build's options.
mod options {
    pub const FALLBACK: &[super::buffer::Unit] = &[];
    pub const EMPTY_PLATFORM_LIST: bool = false;
}
