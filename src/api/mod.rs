//! What OpenCL is: its functions, types, constants, versions and status codes.

#[cfg(any(feature = "build", feature = "runtime"))]
pub(crate) mod constants;
#[cfg(feature = "stand-in")]
pub(crate) mod signatures;
#[cfg(any(feature = "stand-in", feature = "runtime"))]
pub(crate) mod slots;
#[cfg(feature = "runtime")]
pub(crate) mod status;
#[cfg(any(feature = "stand-in", feature = "runtime"))]
pub(crate) mod table;
#[cfg(any(feature = "stand-in", feature = "runtime"))]
pub(crate) mod types;
pub(crate) mod version;

#[cfg(all(test, feature = "build", feature = "runtime"))]
mod tests;
