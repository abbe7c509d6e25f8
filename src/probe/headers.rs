//! Finds the C headers, and makes both `<CL/…>` and `<OpenCL/…>` lead to them.

use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::link::{Kind, Link};
use super::sources::place::Place;
use super::sources::system;
use crate::advice::{Family, Need};
use crate::error::{Error, Rejected};
use crate::host::Host;
use crate::host::cache::Cache;
use crate::host::paths::{absolute, check_cargo_safe};
use crate::inspect::folder;
use crate::inspect::reason::Reason;
use crate::target::{System, Target};

const FRAMEWORK_HEADERS: [&str; 6] =
    ["cl.h", "cl_ext.h", "cl_gl.h", "cl_gl_ext.h", "cl_platform.h", "opencl.h"];

/// These also hold the host's C library, which a cross compiler must not see.
const HOST_FOLDERS: [&str; 2] = ["/usr/include", "/usr/local/include"];

/// Khronos' largest has about 200 kB.
const MAX_HEADER_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub(crate) enum Headers {
    /// A `CL` folder whose parent can go on the include path.
    Folder(PathBuf),
    /// A `CL` folder whose parent cannot. The headers suit every target, so they are copied.
    Borrowed(PathBuf),
    /// Apple's.
    Framework,
    Missing(Family),
    /// `OPENCL_INCLUDE_DIR` holds none. Like `Missing`, that is an error only when they are asked for.
    BadIncludeDir {
        variable: String,
        rejected: Vec<Rejected>,
    },
}

/// The user's choice; else the first in `places`, which start with the library's own.
pub(super) fn find(
    host: &Host,
    target: &Target,
    link: &Link,
    places: &mut dyn Iterator<Item = Place>,
) -> Headers {
    let in_folder = |include: &Path| -> Result<Headers, Reason> {
        let cl = cl_folder(include)?;
        host.reruns.watch_file(&cl.join("cl.h"));
        let is_hosts = HOST_FOLDERS.iter().any(|own| cl.parent() == Some(&host.fixed(own)));
        // MinGW on Cygwin shares the machine, but not the C library.
        let foreign = !host.is_native(target) || !host.is(target.system);
        Ok(if is_hosts && foreign || !cl.ends_with("CL") {
            Headers::Borrowed(cl)
        } else {
            Headers::Folder(cl)
        })
    };
    if let Some((variable, value)) = host.env.setting(target, "OPENCL_INCLUDE_DIR") {
        let mut rejected = Vec::new();
        for path in host.env.split(value) {
            // People also name `CL` itself.
            let parent = path.parent().filter(|_| path.join("cl.h").is_file());
            match in_folder(parent.unwrap_or(&path)) {
                Ok(headers) => return headers,
                Err(reason) => rejected.push(Rejected::new(&path, &reason)),
            }
        }
        return Headers::BadIncludeDir { variable, rejected };
    }

    let is_own_loader = matches!(link, Link::File(found) if Kind::of(found) != Kind::Framework);
    let has_framework = target.system == System::MacOs && sdk_has_headers(host);
    if has_framework && !is_own_loader {
        return Headers::Framework;
    }
    for place in places {
        if let Some(headers) = place.includes.iter().find_map(|include| in_folder(include).ok()) {
            return headers;
        }
    }
    if has_framework { Headers::Framework } else { of_host(host) }
}

/// The last resort.
pub(super) fn of_host(host: &Host) -> Headers {
    let found = HOST_FOLDERS.iter().find_map(|own| cl_folder(&host.fixed(own)).ok());
    found.map_or_else(|| Headers::Missing(Family::here()), Headers::Borrowed)
}

/// An SDK that nobody named is taken to be Apple's own, which has them.
fn sdk_has_headers(host: &Host) -> bool {
    let header = "System/Library/Frameworks/OpenCL.framework/Headers/cl.h";
    system::apple_sdks(host).iter().all(|sdk| sdk.join(header).is_file())
}

fn cl_folder(include: &Path) -> Result<PathBuf, Reason> {
    check_cargo_safe(include)?;
    if !include.exists() {
        return Err(Reason::Missing);
    }
    let cl = folder::find(&absolute(include), "CL").filter(|cl| cl.join("cl.h").is_file());
    cl.ok_or(Reason::NoHeaders)
}

impl Headers {
    /// The folder that holds `CL/`, if a compiler can be given it as it is.
    pub fn own_folder(&self) -> Option<PathBuf> {
        match self {
            Self::Folder(cl) => cl.parent().map(Path::to_owned),
            _ => None,
        }
    }

    /// The include path for a C compiler. It generates whichever spelling is missing.
    pub fn compiler_folders(&self, cache: &Cache) -> Result<Vec<PathBuf>, Error> {
        let forward = |from: &str, name: &str, to: &str| {
            (format!("{from}/{name}"), format!("#include <{to}/{name}>\n").into_bytes())
        };
        let mut files = Vec::new();
        match self {
            Self::Missing(family) => {
                return Err(Failure::NoHeaders { advice: family.advice(Need::Headers) }.into());
            }
            Self::BadIncludeDir { variable, rejected } => {
                let (variable, rejected) = (variable.clone(), rejected.clone());
                return Err(Failure::BadIncludeDir { variable, rejected }.into());
            }
            Self::Framework => {
                files.extend(FRAMEWORK_HEADERS.map(|name| forward("CL", name, "OpenCL")))
            }
            Self::Folder(cl) | Self::Borrowed(cl) => {
                for name in header_names(cl) {
                    files.push(forward("OpenCL", &name, "CL"));
                    if matches!(self, Self::Borrowed(_))
                        && let Ok(header) = std::fs::read(cl.join(&name))
                    {
                        files.push((format!("CL/{name}"), header));
                    }
                }
            }
        }
        let generated = cache.folder("include", &files, &|_| Ok(()))?;
        Ok(self.own_folder().into_iter().chain([generated]).collect())
    }
}

impl std::fmt::Display for Headers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Folder(cl) => write!(f, "{}", cl.display()),
            Self::Borrowed(cl) => write!(f, "a copy of {}", cl.display()),
            Self::Framework => f.write_str("the framework's"),
            Self::Missing(family) => {
                write!(f, "none; for C code, {}", family.advice(Need::Headers))
            }
            Self::BadIncludeDir { variable, .. } => write!(f, "none where {variable} points"),
        }
    }
}

fn header_names(cl: &Path) -> Vec<String> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let mut names = folder::names(cl);
    names.retain(|name| {
        let is_sane = |file: std::fs::Metadata| file.is_file() && file.len() <= MAX_HEADER_BYTES;
        name.chars().all(plain) && cl.join(name).metadata().is_ok_and(is_sane)
    });
    folder::newest_first(names)
}
