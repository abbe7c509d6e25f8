//! What OpenCL is: its functions, types, status codes and loader names.
//!
//! The probe, the stand-in and the `runtime` module all take these from here.

#[cfg(any(feature = "runtime", test))]
pub(crate) mod loader;
#[cfg(feature = "build")]
pub(crate) mod signatures;
#[cfg(feature = "runtime")]
pub(crate) mod status;
pub(crate) mod table;
pub(crate) mod types;
#[cfg(feature = "build")]
pub(crate) mod version;

#[cfg(all(test, feature = "build", feature = "runtime"))]
mod tests;
