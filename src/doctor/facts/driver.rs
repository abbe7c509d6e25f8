//! One vendor driver: where it is registered, its file, and what it did alone in a child process.

use std::ffi::OsString;
use std::path::PathBuf;

use super::hardware::Vendor;
use super::known::DriverKind;
use super::registration::Registration;
use super::run::Run;

#[derive(Debug)]
pub struct Driver {
    /// Never empty. The one that came nearest to working is first.
    pub registrations: Vec<Registration>,
    /// The name or path that opens it as the loader does.
    pub name: OsString,
    pub file: Option<PathBuf>,
    /// `file` without links. NVIDIA's version is in that name.
    pub real_file: Option<PathBuf>,
    pub file_fault: Option<FileFault>,
    pub alone: Run,
    pub missing_dependency: Option<Dependency>,
    /// Other files of the same library, if this one does not work.
    pub copies: Vec<PathBuf>,
}

/// Why no program here can load a file. The text follows the file's name in a sentence.
#[derive(Debug)]
pub enum FileFault {
    WrongProcessor(String),
    Other(String),
}

/// A library that the dynamic linker could not find.
#[derive(Debug)]
pub struct Dependency {
    pub name: String,
    /// The folders that have it.
    pub found_in: Vec<PathBuf>,
}

impl Driver {
    pub fn new(registration: Registration) -> Self {
        Self {
            name: registration.library.clone(),
            registrations: vec![registration],
            file: None,
            real_file: None,
            file_fault: None,
            alone: Run::default(),
            missing_dependency: None,
            copies: Vec::new(),
        }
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

    /// The vendor whose own GPU driver it is.
    pub fn vendor(&self) -> Option<Vendor> {
        self.kind()?.vendor()
    }

    pub fn kind(&self) -> Option<DriverKind> {
        let is_rusticl = self.alone.platforms.iter().any(|platform| platform.name == "rusticl");
        DriverKind::of(&self.first().library).or(is_rusticl.then_some(DriverKind::Rusticl))
    }
}
