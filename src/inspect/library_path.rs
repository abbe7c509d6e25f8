//! Where the system looks for a library when a program starts.

use std::path::PathBuf;

use super::compatible::{self, Compatible};
use super::folder;
use crate::api::version::Version;
use crate::host::Host;
use crate::target::{Format, System, Target};

/// Real caches have less than 1 MB.
const MAX_CACHE_BYTES: u64 = 16 << 20;

/// The machine's own library folders, for a target that shares its system.
pub(crate) fn system_folders(host: &Host, target: &Target) -> Vec<PathBuf> {
    let multiarch = format!("/usr/lib/{}", target.processor.multiarch());
    let folders: &[&str] = match target.system {
        System::Glibc => &[&multiarch, "/usr/lib64", "/usr/lib", "/usr/lib32", "/lib64", "/lib"],
        System::Musl | System::FreeBsd => &["/lib", "/usr/local/lib", "/usr/lib"],
        System::Solaris => &["/usr/lib/64"],
        System::OtherElf(_) => &["/usr/lib"],
        System::Android | System::MacOs => &[],
        System::Msvc | System::MinGw | System::Cygwin => {
            let mut folders = Vec::new();
            for windows in host.env.paths("SystemRoot") {
                // Which of these holds which width depends on the width of this process.
                for name in ["System32", "SysWOW64", "Sysnative"] {
                    folders.extend(folder::find(&windows, name));
                }
            }
            return folders;
        }
    };
    folders.iter().map(|folder| host.fixed(folder)).collect()
}

/// The files of that name in the system's own folders.
pub(crate) fn in_system(host: &Host, target: &Target, name: &str) -> Vec<PathBuf> {
    let mut folders = system_folders(host, target);
    if target.system == System::Cygwin {
        folders.push(host.fixed("/usr/bin"));
    }
    present(target, folders, name)
}

/// The files of that name that the user's variable and the dynamic linker's cache add, in that order.
pub(crate) fn configured(host: &Host, target: &Target, name: &str) -> Vec<PathBuf> {
    let variable = match target.system.format() {
        Format::Elf => "LD_LIBRARY_PATH",
        Format::Coff => "PATH",
        // System Integrity Protection drops dyld's variables on the way to most programs.
        Format::MachO => return Vec::new(),
    };
    let mut files = present(target, host.env.paths(variable), name);
    let cache = host.fixed("/etc/ld.so.cache");
    let is_sane =
        cache.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_CACHE_BYTES);
    if target.system == System::Glibc && is_sane {
        for path in cached(&std::fs::read(cache).unwrap_or_default(), name) {
            files.extend(Some(host.fixed(&path)).filter(|file| file.exists()));
        }
    }
    files
}

/// Every format of `ld.so.cache` ends in a table of whole paths, each closed by a zero.
pub(crate) fn cached(cache: &[u8], name: &str) -> Vec<String> {
    let ending = format!("/{name}");
    let mut paths = Vec::new();
    for string in cache.split(|byte| *byte == 0) {
        if string.starts_with(b"/") && string.ends_with(ending.as_bytes()) && paths.len() < 64 {
            paths.push(String::from_utf8_lossy(string).into_owned());
        }
    }
    paths
}

fn present(target: &Target, folders: Vec<PathBuf>, name: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for folder in folders {
        let file = folder.join(name);
        if file.symlink_metadata().is_ok() {
            files.push(file);
        } else if target.system.is_windows() && !cfg!(windows) {
            files.extend(folder::find(&folder, name));
        }
    }
    files
}

/// Whether a native program that links the library finds, when it starts, one that is new enough.
pub(crate) fn would_start(
    host: &Host,
    target: &Target,
    linked: &Compatible,
    wanted: Version,
) -> bool {
    let Some(name) = linked.soname() else {
        return true;
    };
    if name.starts_with('/') {
        return linked.is_system_framework() || host.fixed(name).exists();
    }
    let needed = match target.system.format() {
        // A newer ELF loader's symbol versions must be there. Windows asks only for what is called.
        Format::Elf => linked.version.min(Version::V3_0).max(wanted),
        Format::Coff | Format::MachO => wanted,
    };
    let same_file = linked.file.canonicalize().ok();
    for search in [in_system, configured] {
        for file in search(host, target, name) {
            if file.canonicalize().ok() == same_file
                || compatible::loadable(target, &file)
                    .and_then(|found| compatible::version(target, &found))
                    .is_ok_and(|found| found >= needed)
            {
                host.reruns.watch_file(&file);
                return true;
            }
        }
    }
    false
}
