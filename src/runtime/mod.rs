//! Loads OpenCL while the program runs, for programs that link nothing.
//!
//! ```
//! use opencl_link::runtime::OpenCl;
//!
//! match OpenCl::load().and_then(|opencl| opencl.default_device()) {
//!     Ok(device) => println!("using {device}"),
//!     // The message says what is missing and what to install.
//!     Err(error) => println!("carrying on without OpenCL: {error}"),
//! }
//! ```

mod built_in;
mod device;
#[cfg(feature = "cli")]
pub(crate) mod driver;
mod error;
pub mod ffi;
mod functions;
mod libraries;
mod listing;
mod open;
mod opencl;
mod platform;
pub(crate) mod query;
mod select;

pub use self::device::{Device, DeviceKind};
pub use self::error::{Attempt, Error};
pub use self::functions::Functions;
pub use self::opencl::OpenCl;
pub use self::platform::Platform;
pub use crate::api::status::Status;
