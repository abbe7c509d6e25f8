//! Where to look, in order. A source only names places; it judges nothing.

mod pkg_config;
mod sdk;
mod sdk_table;
mod system;
pub(crate) mod toolchain;
mod vcpkg;

use std::path::{Path, PathBuf};

use super::folder::{self, Naming};
use super::guard::{self, Answer, Folders};
use super::host::{Host, tidy};
use super::reason::{Reason, Rejected};
use super::startup;
use super::target::{Format, Target};

/// The sources that come after `OPENCL_LIB_DIR`.
const SOURCES: [fn(&mut Sources<'_>); 5] =
    [system::framework, pkg_config::search, vcpkg::search, sdk::search, toolchain::search];

/// One installation: its libraries, and where its headers would be.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    /// The variable or tool that named it.
    pub source: String,
    pub files: Vec<(PathBuf, Naming)>,
    pub includes: Vec<PathBuf>,
}

/// Asks each source only when the places of those before it did not suffice.
pub(crate) struct Sources<'a> {
    host: &'a Host,
    target: &'a Target,
    asked: usize,
    places: Vec<Place>,
    /// Tools that failed, and named places that hold nothing.
    pub dead_ends: Vec<Rejected>,
}

impl<'a> Sources<'a> {
    pub fn new(host: &'a Host, target: &'a Target) -> Self {
        Self { host, target, asked: 0, places: Vec::new(), dead_ends: Vec::new() }
    }

    pub fn place(&mut self, index: usize) -> Option<Place> {
        while index >= self.places.len() {
            let search = SOURCES.get(self.asked)?;
            self.asked += 1;
            search(self);
        }
        self.places.get(index).cloned()
    }

    /// The loaders that programs on this machine get.
    pub fn run_time_place(&self) -> Place {
        system::loaders(self.host, self.target)
    }

    /// A place made of one file or folder that the user named.
    pub fn named(&self, variable: &str, path: &Path) -> Result<Place, Reason> {
        super::reason::speakable(path)?;
        let is_framework = path.extension().is_some_and(|end| end == "framework");
        let (files, folder) = if path.is_dir() && !is_framework {
            path.read_dir()?;
            (folder::libraries(self.target, path), path)
        } else {
            (vec![(path.to_owned(), Naming::Link)], path.parent().unwrap_or(path))
        };
        if files.is_empty() {
            return Err(Reason::EmptyFolder);
        }
        let mut includes = Vec::new();
        // An SDK keeps its headers beside `lib`, which may have a folder for each processor.
        for root in folder.ancestors().take(3) {
            includes.extend([root.join("include"), root.join("inc")]);
        }
        Ok(Place { source: variable.to_owned(), files, includes })
    }

    /// `named_as` is what to report if the folders hold no library, where that is worth a word.
    fn add(&mut self, source: &str, folders: Folders, named_as: Option<&Path>) {
        let mut files = Vec::new();
        for folder in &folders.libraries {
            self.host.explain(format_args!("{source}: looking in {}", folder.display()));
            files.extend(self.libraries_in(&tidy(folder)));
        }
        if let Some(path) = named_as.filter(|_| files.is_empty()) {
            let reason = match super::reason::speakable(path) {
                Err(reason) => reason,
                Ok(_) if path.exists() => Reason::EmptyFolder,
                Ok(_) => Reason::Missing,
            };
            self.dead_ends.push(Rejected::new(path, &reason));
        }
        self.places.push(Place { source: source.to_owned(), files, includes: folders.includes });
    }

    fn libraries_in(&self, folder: &Path) -> Vec<(PathBuf, Naming)> {
        let is_system = self.target.system.format() == Format::Elf
            && startup::system_folders(self.host, self.target).iter().any(|known| known == folder);
        if !is_system {
            return folder::libraries(self.target, folder);
        }
        // It has thousands of files, and packages spell their names rightly.
        let mut files = vec![
            (folder.join("libOpenCL.so"), Naming::Link),
            (folder.join("libOpenCL.a"), Naming::Link),
            (folder.join("libOpenCL.so.1"), Naming::RunTime),
        ];
        files.retain(|(file, _)| file.symlink_metadata().is_ok());
        files
    }

    /// Runs a tool. That it has no answer is usual; that it crashes or hangs is reported.
    fn ask(&mut self, tool: &str, work: Box<dyn FnOnce() -> Answer + Send>) -> Option<Folders> {
        match guard::run(work) {
            Ok(Ok(folders)) => return Some(folders),
            Ok(Err(message)) => self.host.explain(format_args!("{tool}: {}", message.trim())),
            Err(reason) => self.dead_ends.push(Rejected::new(tool.as_ref(), &reason)),
        }
        None
    }
}
