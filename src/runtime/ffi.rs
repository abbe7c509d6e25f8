//! The C types and constants that [`Functions`](super::Functions) take, under the names that the
//! OpenCL headers give them.

pub use crate::api::constants::items::*;
pub use crate::api::types::*;
