//! `generate` replaces this file with the build's options.

pub const FALLBACK: &[crate::icd::buffer::Unit] = &[];
pub const EMPTY_PLATFORM_LIST: bool = false;
