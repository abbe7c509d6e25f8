//! One vendor driver: where it is registered, its file, and what it did alone in a child process.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Barrier, DeviceFacts, DriverKind, Registration, Run, Vendor, known};

/// A driver that has not been opened yet.
#[derive(Debug)]
pub struct Unopened {
    pub registrations: Vec<Registration>,
    pub name: OsString,
    pub file: Option<PathBuf>,
    pub real_file: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Driver {
    /// Never empty. The one that came nearest to working is first.
    pub registrations: Vec<Registration>,
    /// The name or path that opens it as the loader does.
    pub name: OsString,
    pub file: Option<PathBuf>,
    /// `file` without links. NVIDIA's version is in that name.
    pub real_file: Option<PathBuf>,
    pub alone: Run,
}

impl Driver {
    pub fn new(Unopened { registrations, name, file, real_file }: Unopened, alone: Run) -> Self {
        Self { registrations, name, file, real_file, alone }
    }

    pub fn first(&self) -> &Registration {
        &self.registrations[0]
    }

    pub fn is_read(&self) -> bool {
        self.first().is_read()
    }

    /// The registrations that the loader acts on.
    pub fn read(&self) -> impl Iterator<Item = &Registration> {
        self.registrations.iter().filter(|registration| registration.is_read())
    }

    /// Whether it lists a device and survives that.
    pub fn has_device(&self) -> bool {
        !self.alone.is_fatal() && !self.alone.devices.is_empty()
    }

    /// Whether it has a device, and none has failed a query or a test.
    pub fn may_work(&self) -> bool {
        self.has_device() && !self.alone.fails_a_device()
    }

    /// Whether it has devices, and none of them passes its tests.
    pub fn is_broken(&self) -> bool {
        self.has_device() && !self.alone.devices.iter().any(DeviceFacts::is_healthy)
    }

    /// Whether it loads, answers, and has no device.
    pub fn is_idle(&self) -> bool {
        self.alone.finished() && self.alone.load_errors.is_empty() && self.alone.devices.is_empty()
    }

    /// The vendor whose own GPU driver it is.
    pub fn vendor(&self) -> Option<Vendor> {
        known::vendor_of(&self.first().library)
    }

    pub fn kind(&self) -> Option<DriverKind> {
        let is_rusticl = self.alone.platforms.iter().any(|platform| platform.name == "rusticl");
        known::kind_of(&self.first().library).or(is_rusticl.then_some(DriverKind::Rusticl))
    }

    /// Whether the file has one of the names under which a loader may open this driver.
    pub fn is_named_like(&self, file: &Path) -> bool {
        let registered = self.registrations.iter().map(|it| Path::new(&it.library));
        let mut own = registered.chain(self.real_file.as_deref());
        own.any(|it| it.file_name() == file.file_name())
    }

    pub fn is_mesa(&self) -> bool {
        self.kind().is_some_and(known::is_mesa)
    }
}

/// Why this user's programs cannot load a file. A text follows the file's name in a sentence.
#[derive(Debug)]
pub enum FileFault {
    Forbidden(Barrier),
    WrongArchitecture(String),
    /// It serves this machine's 32-bit programs.
    For32Bits,
    Other(String),
}
