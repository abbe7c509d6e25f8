//! Brings a folder of generated files up to date, while other processes read it or do the same.

use std::fs;
use std::path::{Path, PathBuf};

use super::Cache;
use super::files::{self, File};
use crate::error::Error;

impl Cache {
    /// The folder of that name, refreshed in place so that it holds exactly these files.
    pub fn folder(&self, name: &str, files: &[File]) -> Result<PathBuf, Error> {
        self.in_root(&|root| {
            let folder = root.join(name);
            refresh(&folder, files).map(|()| folder)
        })
    }
}

/// Leaves the folder with exactly these files. One that is right already keeps its date, so that no
/// build compiles again.
///
/// It takes no lock: each file is replaced in one step, and a racing process writes the same bytes.
fn refresh(folder: &Path, wanted: &[File]) -> Result<(), Error> {
    let mut paths = Vec::new();
    for (name, _) in wanted {
        paths.push(folder.join(name));
    }
    remove_others(folder, &paths)?;
    for (path, (_, contents)) in paths.iter().zip(wanted) {
        if !files::holds(path, contents) {
            files::replace(path, contents, &files::draft_beside(folder))?;
        }
    }
    files::writing(folder, fs::create_dir_all(folder))
}

fn remove_others(folder: &Path, kept: &[PathBuf]) -> Result<(), Error> {
    let Ok(entries) = folder.read_dir() else {
        return Ok(());
    };
    for entry in entries {
        let Ok(entry) = entry else { continue };
        let path = entry.path();
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_folder && kept.iter().any(|file| *file != path && file.starts_with(&path)) {
            remove_others(&path, kept)?;
        } else if is_folder || !kept.contains(&path) {
            files::remove(&path)?;
        }
    }
    Ok(())
}
