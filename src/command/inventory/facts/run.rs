//! What one child process saw of a loader or a driver.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Miss;
use crate::command::variables::Assignment;
use crate::runtime::DeviceKind;
use crate::runtime::ranking::{self, Candidate, Traits};
use crate::runtime::select::{Choice, Wanted};
use crate::text::printable;

#[derive(Clone, Debug, Default)]
pub struct Run {
    /// The library that loaded.
    pub file: Option<PathBuf>,
    pub load_errors: Vec<LoadError>,
    /// What a program would tell its user, if it gets no device.
    pub error: Option<String>,
    pub platforms: Vec<PlatformFacts>,
    pub devices: Vec<DeviceFacts>,
    pub failed_queries: Vec<FailedQuery>,
    /// The test that began and did not end, with its device's index.
    pub unfinished: Option<(usize, Kernel)>,
    /// The last lines that the library printed, and the one that gives a reason.
    pub output: Vec<String>,
    /// What it asked the system for in vain, in that order. Only a watched child has these.
    pub misses: Vec<Miss>,
    /// The files that it read or looked for, and did not write. Only a traced child has these.
    pub consulted: BTreeSet<PathBuf>,
    /// Those of the user's program, if the child ran one.
    pub settings: Settings,
    /// How long it took to list the devices, and for its longest step.
    pub opening_time: Duration,
    pub longest_step: Duration,
    /// What `opencl-link run` was asked for, if the child ran under that.
    pub choice: Option<Wanted>,
    pub ending: Ending,
}

impl Run {
    pub fn opened(&self) -> bool {
        self.file.is_some()
    }

    pub fn finished(&self) -> bool {
        self.ending == Ending::Finished
    }

    /// Whether the process crashed or hung before any kernel ran, as every program's would.
    pub fn is_fatal(&self) -> bool {
        !self.finished() && self.unfinished.is_none()
    }

    /// Whether a device failed a query or a test, or ended the process in one.
    pub fn fails_a_device(&self) -> bool {
        !self.failed_queries.is_empty() || (0..self.devices.len()).any(|index| self.fails(index))
    }

    /// Whether the device with this index failed a test, or ended the process in one.
    pub fn fails(&self, index: usize) -> bool {
        self.devices[index].fails_a_test()
            || self.unfinished.is_some_and(|(running, _)| running == index)
    }

    pub fn has_hung(&self) -> bool {
        matches!(self.ending, Ending::TimedOut(_))
    }

    pub fn has_empty_platform(&self) -> bool {
        (0..self.platforms.len())
            .any(|index| self.devices.iter().all(|it| it.platform_index != index))
    }

    /// The devices that `--device all` means.
    pub fn each_gpu_or_all(&self) -> Vec<DeviceFacts> {
        let indices = Wanted::All.among(&candidates(&self.devices));
        indices.into_iter().map(|index| self.devices[index].clone()).collect()
    }

    pub fn count(&self, device: &DeviceFacts) -> usize {
        self.devices.iter().filter(|own| own.is(device)).count()
    }

    pub fn has(&self, device: &DeviceFacts) -> bool {
        self.count(device) > 0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Finished,
    Crashed(String),
    TimedOut(Duration),
    /// The child did not get as far as the library, for this reason.
    NotStarted(String),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished => f.write_str("finished"),
            Self::Crashed(how) => write!(f, "crashed ({how})"),
            Self::TimedOut(limit) => write!(f, "hung (no answer in {} s)", limit.as_secs_f64()),
            Self::NotStarted(why) => write!(f, "could not be examined: {why}"),
        }
    }
}

/// What the last process of the user's program that asked for OpenCL had at that time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    /// It is empty if none was seen to ask.
    pub folder: OsString,
    /// Those that differ from the shell's.
    pub variables: Vec<Assignment>,
    /// With this, the other two are empty.
    pub apart: Option<Apart>,
}

/// Why a process meets another OpenCL than this one would with its variables.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Apart {
    /// It has a mount namespace of its own, so its paths mean nothing out here.
    Sandbox,
    /// This other user has other rights, and could name any library in a variable.
    User(u32),
}

/// A library that did not load, and the system's reason.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoadError {
    pub name: String,
    pub reason: String,
}

/// A call that failed while a platform's devices were listed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FailedQuery {
    pub platform: String,
    pub platform_index: usize,
    pub error: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlatformFacts {
    pub name: String,
    pub version: String,
}

/// Its fields are keys of the commands' JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// Whether `default_device()` gives it.
    pub default: bool,
    /// The index of a better device for the same GPU.
    pub same_gpu_as: Option<usize>,
    #[serde(skip)]
    pub traits: Traits,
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
    /// Two processes can know a device only by its names, and by the numbers that some drivers give.
    pub fn is(&self, other: &Self) -> bool {
        let numbers = |it: &Self| (it.traits.uuid, it.traits.pci_address);
        (&self.name, &self.platform) == (&other.name, &other.platform)
            && numbers(self) == numbers(other)
    }

    pub fn is_gpu(&self) -> bool {
        self.kind == DeviceKind::Gpu
    }

    pub fn candidate(&self) -> Candidate<'_> {
        let Self { platform_index, kind, vendor_id, memory, traits, .. } = *self;
        let (name, platform) = (&self.name, &self.platform);
        Candidate { name, platform, platform_index, kind, vendor_id, memory, traits }
    }

    /// What [`marked`] has found, for people.
    pub fn remark(&self) -> Option<String> {
        let twin = self.same_gpu_as.map(|other| format!("the same GPU as {other}"));
        let remarks = self.default.then(|| "the default".to_owned()).into_iter().chain(twin);
        remarks.reduce(|first, second| format!("{first}, {second}"))
    }

    pub fn passed(&self) -> bool {
        self.ended_all_tests(|verdict| verdict == Verdict::Passed)
    }

    pub fn fails_a_test(&self) -> bool {
        self.tests.iter().any(|test| test.result.is_failure())
    }

    /// Whether it passed every test that it can run.
    pub fn is_healthy(&self) -> bool {
        self.ended_all_tests(|verdict| !verdict.is_failure())
    }

    fn ended_all_tests(&self, accept: fn(Verdict) -> bool) -> bool {
        self.tests.iter().filter(|test| accept(test.result)).count() == Kernel::ALL.len()
    }
}

impl fmt::Display for DeviceFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(format!("{} ({}, {})", self.name, self.kind, self.platform)))
    }
}

pub fn candidates(devices: &[DeviceFacts]) -> Vec<Candidate<'_>> {
    devices.iter().map(DeviceFacts::candidate).collect()
}

/// One of a listing's devices, as another process has listed it. Equal devices go by their order.
pub fn counterpart<T: Borrow<DeviceFacts>>(
    listed: &[DeviceFacts],
    index: usize,
    others: impl Iterator<Item = T> + Clone,
) -> Option<T> {
    let earlier = listed[..index].iter().filter(|it| it.is(&listed[index])).count();
    // A loader lists the devices of a driver that is registered twice once more.
    others.filter(|it| it.borrow().is(&listed[index])).cycle().nth(earlier)
}

/// The devices, with the default and each second way to a GPU marked.
pub fn marked(devices: &[DeviceFacts]) -> Vec<DeviceFacts> {
    let all = candidates(devices);
    let default = Choice::new("").wanted().among(&all).first().copied();
    let mark = |(index, device): (usize, &DeviceFacts)| DeviceFacts {
        default: default == Some(index),
        same_gpu_as: ranking::better_twin(&all, index),
        ..device.clone()
    };
    devices.iter().enumerate().map(mark).collect()
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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

/// Its fields are keys of the doctor's JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Test {
    pub kernel: Kernel,
    pub result: Verdict,
    /// The whole test.
    pub milliseconds: f64,
    pub compile_milliseconds: Option<f64>,
    pub kernel_milliseconds: Option<f64>,
    /// Why it failed or was skipped.
    pub error: Option<String>,
    /// How the device's linear filter falls short, in a test that passed.
    pub warning: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Skipped,
    WrongResult,
    BuildFailed,
    Failed,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped)
    }
}
