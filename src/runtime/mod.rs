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

mod device;
mod error;
mod functions;
pub(crate) mod open;
mod platform;
pub(crate) mod query;
mod select;

/// The C types that [`Functions`] take, under the names that the OpenCL headers give them.
pub mod ffi {
    pub use crate::api::types::*;
}

use std::fmt;
use std::ptr::null_mut;
use std::sync::{Mutex, OnceLock};

pub use crate::api::status::Status;
pub use device::{Device, DeviceKind};
pub use error::{Attempt, Error};
pub use functions::Functions;
pub use platform::Platform;

/// The machine's OpenCL loader.
pub struct OpenCl {
    functions: Functions,
    /// Held while platforms and devices are listed: some drivers set themselves up then, unguarded.
    listing: Mutex<()>,
}

impl OpenCl {
    /// Loads OpenCL on the first call, and gives the same answer on every later one.
    ///
    /// `OPENCL_DYLIB_PATH` names the one library to try; otherwise the system's names are tried.
    /// The library is never unloaded, because that crashes some drivers.
    ///
    /// # Errors
    /// [`Error::NoLoader`], with each name that was tried.
    pub fn load() -> Result<&'static Self, Error> {
        static LOADED: OnceLock<Result<OpenCl, Error>> = OnceLock::new();
        let loaded = LOADED.get_or_init(|| {
            let functions = open::loader()?;
            // Older loaders find their drivers in the first call, and are not safe in a race for it.
            if let Some(platform_ids) = functions.clGetPlatformIDs {
                // SAFETY: this only asks for the count, into a valid place.
                unsafe { platform_ids(0, null_mut(), &mut 0) };
            }
            Ok(Self::new(functions))
        });
        loaded.as_ref().map_err(Error::clone)
    }

    pub(crate) fn new(functions: Functions) -> Self {
        let listing = Mutex::new(());
        Self { functions, listing }
    }

    /// Every function of the API, for calls of your own.
    pub fn functions(&self) -> &Functions {
        &self.functions
    }

    /// The platforms, in the loader's order. There is at least one.
    ///
    /// # Errors
    /// [`Error::NoDriver`] if the loader knows none.
    pub fn platforms(&'static self) -> Result<Vec<Platform>, Error> {
        Platform::list(self)
    }

    /// The devices of all platforms, in the loader's order. There is at least one.
    ///
    /// A platform that fails does not hide the devices of the others.
    ///
    /// # Errors
    /// [`Error::NoDriver`] without a platform, and [`Error::NoDevice`] if no platform has a device.
    pub fn devices(&'static self) -> Result<Vec<Device>, Error> {
        let platforms = self.platforms()?;
        let (mut devices, mut failure) = (Vec::new(), None);
        for platform in &platforms {
            match platform.devices() {
                Ok(found) => devices.extend(found),
                Err(error) => failure = Some(error),
            }
        }
        if devices.is_empty() {
            let platforms = platforms.iter().map(|p| p.name().to_owned()).collect();
            return Err(failure.unwrap_or(Error::NoDevice { platforms }));
        }
        Ok(devices)
    }

    /// The first GPU on any platform; without one an accelerator, and else a CPU.
    ///
    /// # Errors
    /// Those of [`devices`](Self::devices).
    pub fn default_device(&'static self) -> Result<Device, Error> {
        self.find_device("")
    }

    /// The device that a user means: an index into [`devices`](Self::devices), or part of the name of
    /// a device or its platform, in any letter case. Of several that match, a GPU is preferred.
    ///
    /// # Errors
    /// [`Error::NoSuchDevice`], which lists the devices, and those of [`devices`](Self::devices).
    pub fn find_device(&'static self, index_or_name: &str) -> Result<Device, Error> {
        select::device(self.devices()?, index_or_name)
    }
}

impl fmt::Debug for OpenCl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenCl").finish_non_exhaustive()
    }
}
