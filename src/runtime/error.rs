//! Why OpenCL is not available, in words that a program can show its users.

use std::ffi::{OsStr, OsString};
use std::fmt;

use super::device::Device;
use crate::advice::{Family, Need};
use crate::api::status::Status;
use crate::icd::names::{LINUX_OR_BSD, PATH_VARIABLE};
use crate::icd::process;
use crate::text::printable;

const SEE_DOCTOR: &str =
    "`opencl-link doctor` finds the cause (cargo install opencl-link --features cli).";

/// One name that was tried for the loader.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub(super) name: OsString,
    pub(super) reason: String,
    /// Whether the program gave the name.
    pub(super) is_named: bool,
}

impl Attempt {
    /// The name or path.
    pub fn name(&self) -> &OsStr {
        &self.name
    }

    /// Why it did not serve, in the system's words.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// Why OpenCL is not available. `Display` and `Debug` both give a message fit for a program's users.
#[derive(Clone)]
#[non_exhaustive]
pub enum Error {
    /// No OpenCL library could be loaded.
    #[non_exhaustive]
    NoLoader {
        /// Each name that was tried, in order.
        attempts: Vec<Attempt>,
        /// Whether `OPENCL_DYLIB_PATH` gave the name.
        overridden: bool,
    },
    /// The loader works, but knows no driver.
    #[non_exhaustive]
    NoDriver {},
    /// There are drivers, but none has a device.
    #[non_exhaustive]
    NoDevice {
        /// The names of the platforms.
        platforms: Vec<String>,
    },
    /// No device has the index or name that was asked for.
    #[non_exhaustive]
    NoSuchDevice {
        /// What was asked for.
        wanted: String,
        /// What there is.
        devices: Vec<Device>,
    },
    /// The loader lacks a function.
    #[non_exhaustive]
    MissingFunction {
        /// Its name.
        function: &'static str,
    },
    /// A function failed.
    #[non_exhaustive]
    Call {
        /// Its name.
        function: &'static str,
        /// What it returned.
        status: Status,
    },
}

impl Error {
    fn describe(&self, family: fn() -> Family, f: &mut dyn fmt::Write) -> fmt::Result {
        match self {
            Self::NoLoader { attempts, overridden } => {
                writeln!(f, "no OpenCL loader could be loaded. Tried:")?;
                for Attempt { name, reason, .. } in attempts {
                    let (name, reason) = (printable(name), printable(reason));
                    let reason = reason.strip_prefix(&format!("{name}: ")).unwrap_or(&reason);
                    writeln!(f, "  {name}: {reason}")?;
                }
                if process::is_static() {
                    write!(f, "Build the program with `-C target-feature=-crt-static`.")
                } else if attempts.iter().any(|attempt| attempt.is_named) {
                    write!(f, "The program names it, and tries no other.")
                } else if *overridden {
                    write!(f, "{PATH_VARIABLE} names it: correct or unset that variable.")
                } else {
                    let advice = family().advice(Need::Loader);
                    writeln!(f, "To get one, {advice}.")?;
                    if LINUX_OR_BSD {
                        writeln!(
                            f,
                            "The built-in loader has no driver either; OPENCL_LINK_DEBUG=1 shows why. \
                             Install that of the GPU's vendor or, to compute on the CPU, {}.",
                            family().advice(Need::CpuDriver)
                        )?;
                    }
                    f.write_str(SEE_DOCTOR)
                }
            }
            Self::NoDriver {} => write!(
                f,
                "the OpenCL loader found no driver: {}.\n\
                 Install the driver of the GPU's vendor or, to compute on the CPU, {}.\n{SEE_DOCTOR}",
                Status::PLATFORM_NOT_FOUND_KHR,
                family().advice(Need::CpuDriver)
            ),
            Self::NoDevice { platforms } => write!(
                f,
                "no OpenCL driver has a device. The platforms are: {}.\n{SEE_DOCTOR}",
                printable(platforms.join(", "))
            ),
            Self::NoSuchDevice { wanted, devices } => {
                writeln!(f, "no OpenCL device matches {wanted:?}. There are:")?;
                for (index, device) in devices.iter().enumerate() {
                    writeln!(f, "  {index}: {device}")?;
                }
                write!(f, "If one is missing, {SEE_DOCTOR}")
            }
            Self::MissingFunction { function } => {
                write!(f, "the OpenCL loader has no {function}: install a newer one")
            }
            Self::Call { function, status } => write!(f, "{function} failed: {status}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(Family::here, f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_android_a_missing_loader_names_the_manifest_entry() {
        let error = Error::NoLoader {
            attempts: vec![Attempt {
                name: "libOpenCL.so".into(),
                reason: "library \"libOpenCL.so\" not found".into(),
                is_named: false,
            }],
            overridden: false,
        };
        let mut message = String::new();
        error.describe(|| Family::Android, &mut message).unwrap();
        assert!(message.contains("<uses-native-library android:name=\"libOpenCL.so\""));
        assert!(message.contains("libOpenCL.so: library \"libOpenCL.so\" not found"));
    }

    #[test]
    fn a_message_keeps_a_drivers_control_characters_off_the_terminal() {
        let error = Error::NoDevice { platforms: vec!["A\x1b[2J".into(), "B\nC".into()] };
        let first_line = error.to_string().lines().next().unwrap().to_owned();
        assert!(first_line.ends_with(r"The platforms are: A\u{1b}[2J, B\nC."), "{first_line}");
    }
}
