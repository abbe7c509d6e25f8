//! What a child is asked, what it reports step by step, and what that adds up to.

use std::ffi::OsString;
use std::fmt;
use std::io::Write;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::runtime::DeviceKind;

/// Tells a report from whatever a driver prints.
const MARK: &str = "@opencl-link ";

#[derive(Clone, clap::Subcommand)]
pub enum Job {
    /// Open the loader, but call nothing in it.
    Identify,
    /// List the devices as a program gets them.
    Loader {
        #[arg(long)]
        test: bool,
    },
    /// List one driver's devices, without a loader.
    Driver {
        #[arg(long)]
        test: bool,
        library: OsString,
    },
}

impl Job {
    pub(super) fn arguments(&self) -> Vec<OsString> {
        let (name, test, library) = match self {
            Self::Identify => ("identify", false, None),
            Self::Loader { test } => ("loader", *test, None),
            Self::Driver { test, library } => ("driver", *test, Some(library.clone())),
        };
        let words = [Some(name), test.then_some("--test"), library.as_ref().map(|_| "--")];
        words.into_iter().flatten().map(OsString::from).chain(library).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Event {
    /// The library loaded, from this file if the system says.
    Opened(Option<String>),
    /// Why there are no devices.
    Error(String),
    Platform(PlatformFacts),
    Device(DeviceFacts),
    Testing(usize, Kernel),
    Tested(usize, Test),
    Done,
}

impl Event {
    pub fn send(&self) {
        if let Ok(json) = serde_json::to_string(self) {
            // A driver may have left a line unfinished. If the parent is gone, this process ends anyway.
            let _ = std::io::stdout().write_all(format!("\n{MARK}{json}\n").as_bytes());
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PlatformFacts {
    pub name: String,
    pub version: String,
}

/// Its fields are keys of the commands' JSON.
#[derive(Clone, Serialize, Deserialize)]
pub struct DeviceFacts {
    pub name: String,
    #[serde(rename = "type", with = "KindName")]
    pub kind: DeviceKind,
    pub platform: String,
    pub platform_index: usize,
    pub vendor_id: u32,
    pub version: String,
    pub driver_version: String,
    pub memory: u64,
    pub images: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<Test>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "DeviceKind", rename_all = "lowercase")]
enum KindName {
    Gpu,
    Accelerator,
    Cpu,
    Other,
}

impl DeviceFacts {
    /// Two processes can know a device only by its names.
    pub fn is(&self, other: &Self) -> bool {
        (&self.name, &self.platform) == (&other.name, &other.platform)
    }

    pub fn passed(&self) -> bool {
        self.tests.iter().filter(|test| test.result == Verdict::Passed).count() == Kernel::ALL.len()
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kernel {
    VectorAdd,
    ImageRotate,
}

impl Kernel {
    pub const ALL: [Self; 2] = [Self::VectorAdd, Self::ImageRotate];
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::VectorAdd => "vector add",
            Self::ImageRotate => "image rotate",
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Test {
    pub kernel: Kernel,
    pub result: Verdict,
    /// The whole test, with building the kernel.
    pub milliseconds: f64,
    pub error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    WrongResult,
    BuildFailed,
    Failed,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Finished,
    Crashed(String),
    TimedOut(Duration),
    NotStarted(String),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished => f.write_str("finished"),
            Self::Crashed(how) => write!(f, "crashed ({how})"),
            Self::TimedOut(limit) => write!(f, "hung (no answer in {} s)", limit.as_secs_f64()),
            Self::NotStarted(why) => {
                write!(f, "could not be examined, as no process would start ({why})")
            }
        }
    }
}

/// What a line of a child's output says of its work.
pub(super) enum Progress {
    None,
    Step,
    Done,
}

/// All that one child reported.
#[derive(Clone, Default)]
pub struct Seen {
    pub opened: bool,
    pub file: Option<String>,
    pub error: Option<String>,
    pub platforms: Vec<PlatformFacts>,
    pub devices: Vec<DeviceFacts>,
    /// The test that began and did not end.
    pub unfinished: Option<(usize, Kernel)>,
    /// The last line that the driver printed.
    pub last_words: Option<String>,
    pub ending: Ending,
}

impl Seen {
    pub(super) fn take_in(&mut self, line: &str) -> Progress {
        match line.strip_prefix(MARK).and_then(|json| serde_json::from_str(json).ok()) {
            Some(Event::Done) => return Progress::Done,
            Some(Event::Opened(file)) => (self.opened, self.file) = (true, file),
            Some(Event::Error(error)) => self.error = Some(error),
            Some(Event::Platform(platform)) => self.platforms.push(platform),
            Some(Event::Device(device)) => self.devices.push(device),
            Some(Event::Testing(device, kernel)) => self.unfinished = Some((device, kernel)),
            Some(Event::Tested(device, test)) => {
                self.unfinished = None;
                if let Some(device) = self.devices.get_mut(device) {
                    device.tests.push(test);
                }
            }
            None => {
                if !line.trim().is_empty() {
                    self.last_words = Some(line.trim().chars().take(200).collect());
                }
                return Progress::None;
            }
        }
        Progress::Step
    }

    pub fn finished(&self) -> bool {
        self.ending == Ending::Finished
    }

    /// Whether it took its process down before any kernel ran, as it would every program's.
    pub fn is_fatal(&self) -> bool {
        !self.finished() && self.unfinished.is_none()
    }
}
