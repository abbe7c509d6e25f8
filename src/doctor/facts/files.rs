//! Which files around the registrations exist and can be written, so that a fix can be worded without I/O.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct Files {
    /// Each path that exists, and whether this user may write it.
    pub paths: BTreeMap<PathBuf, bool>,
    /// As in most containers.
    pub is_root_without_sudo: bool,
}

impl Files {
    pub fn exists(&self, path: &Path) -> bool {
        self.paths.contains_key(path)
    }

    /// What goes before a command that changes the file, or makes it.
    pub fn sudo_for(&self, path: &Path) -> &'static str {
        let may_write = path.ancestors().find_map(|path| self.paths.get(path)) == Some(&true);
        if may_write || self.is_root_without_sudo { "" } else { "sudo " }
    }

    /// A name for an `.icd` file in the folder that replaces no other file.
    pub fn free_icd_file(&self, folder: &Path, name: &str) -> PathBuf {
        let mut file = folder.join(format!("{name}.icd"));
        let mut number = 1;
        while self.exists(&file) {
            number += 1;
            file = folder.join(format!("{name}-{number}.icd"));
        }
        file
    }
}
