//! A temporary folder to build a test's files in.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Scratch {
    path: PathBuf,
    _removed_on_drop: tempfile::TempDir,
}

impl Default for Scratch {
    fn default() -> Self {
        Self::from(tempfile::tempdir().unwrap())
    }
}

impl From<tempfile::TempDir> for Scratch {
    fn from(folder: tempfile::TempDir) -> Self {
        let path = if cfg!(unix) {
            folder.path().canonicalize().unwrap()
        } else {
            folder.path().to_owned()
        };
        Self { path, _removed_on_drop: folder }
    }
}

impl Scratch {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A path inside, whose folder exists.
    pub fn at(&self, relative: impl AsRef<Path>) -> PathBuf {
        let path = self.path.join(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn folder(&self, relative: impl AsRef<Path>) -> PathBuf {
        let path = self.path.join(relative);
        fs::create_dir_all(&path).unwrap();
        path
    }

    pub fn file(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.at(relative);
        fs::write(&path, contents).unwrap();
        path
    }

    /// Copies a file, or a folder without the build folders that Cargo made in it.
    pub fn copy(&self, relative: impl AsRef<Path>, from: impl AsRef<Path>) -> PathBuf {
        let (path, from) = (self.at(relative), from.as_ref());
        if from.is_dir() {
            for name in from.read_dir().unwrap().map(|entry| entry.unwrap().file_name()) {
                if !from.join(&name).join("CACHEDIR.TAG").exists() {
                    self.copy(path.join(&name), from.join(name));
                }
            }
        } else {
            fs::copy(from, &path).unwrap_or_else(|error| panic!("{from:?}: {error}"));
        }
        path
    }

    /// Changes a text file that is inside.
    #[track_caller]
    pub fn edit(&self, relative: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.at(relative)).unwrap();
        assert!(text.contains(old), "{old:?} is not in {relative}");
        self.file(relative, text.replace(old, new));
    }

    #[cfg(unix)]
    pub fn link(&self, relative: &str, to: impl AsRef<Path>) -> PathBuf {
        let path = self.at(relative);
        std::os::unix::fs::symlink(to, &path).unwrap();
        path
    }

    #[cfg(unix)]
    pub fn script(&self, relative: &str, body: &str) -> PathBuf {
        use std::os::unix::fs::PermissionsExt;
        let path = self.file(relative, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// An `OpenCL.pc` for a library folder, as a `-dev` package has; gives the folder for `PKG_CONFIG_LIBDIR`.
    pub fn pkg_config(&self, libraries: &Path) -> PathBuf {
        let libs = libraries.display();
        let file = format!(
            "Name: OpenCL\nDescription: x\nVersion: 3.0\nLibs: -L{libs} -lopencl\nCflags: -I/usr/include\n"
        );
        self.file("pkgconfig/OpenCL.pc", file).parent().unwrap().to_owned()
    }
}
