//! `exec`'s SDK folder in the cache.

use std::path::{Path, PathBuf};

use super::compiler::Compiler;
use super::link_order;
use crate::cache::{Cache, File};
use crate::cli::sdk::checksum;
use crate::cli::selection::Selection;
use crate::error::Error;
use crate::host::Host;
use crate::mode::Mode;
use crate::probe::library::Library;
use crate::probe::request::{Consumer, Purpose};
use crate::probe::sdk::Sdk;
use crate::probe::sources;
use crate::target::{System, Target};

/// A second copy of `include`, for the compilers' variables. CMake leaves a folder that those
/// name out of its commands, so `include` itself would be lost in a build without `exec`.
const IMPLICIT_INCLUDE: &str = "implicit-include";

pub struct Folder {
    pub path: PathBuf,
    pub compiler: Compiler,
    pub library: Library,
    pub sdk: Sdk,
}

impl Folder {
    pub fn write(host: &Host, selection: &Selection, compiler: Compiler) -> Result<Self, Error> {
        let consumer = Consumer::Project(compiler.toolchain());
        let library = selection.decide_for(host, consumer, Purpose::Link)?;
        let sdk = Sdk::new(host, &library)?;
        let (mut files, mut for_linkers) = match compiler {
            Compiler::Zig => (sdk.files_for_zig(), Vec::new()),
            _ => (sdk.files(), link_order::files(&sdk)),
        };
        if for_linkers.is_empty() {
            for_linkers.extend(files.iter().filter_map(library_for_linkers));
        }
        files.extend(for_linkers);
        files.extend(sdk.headers.iter().map(implicit_header));

        let name = name(host, selection, library.mode, compiler, &sdk.target);
        Ok(Self { path: cache(host).folder(&name, &files)?, compiler, library, sdk })
    }

    /// The folder for `-L`.
    pub fn link_path(&self) -> PathBuf {
        self.path.join(link_order::FOLDER)
    }

    pub fn implicit_include(&self) -> PathBuf {
        self.path.join(IMPLICIT_INCLUDE)
    }

    /// Whether the target's compilers are cross compilers, which ignore `LIBRARY_PATH`.
    pub fn is_cross(&self, host: &Host) -> bool {
        let target = &self.sdk.target;
        !host.is_native(target) || host.is(System::Cygwin) != (target.system == System::Cygwin)
    }
}

/// The temporary folder serves if the usual one has a name that would not survive: a list of paths
/// cannot hold a colon, and Autoconf splits its flags at spaces.
pub fn cache(host: &Host) -> Cache {
    let is_plain = |folder: &Path| {
        let is_plain = |c: char| c.is_alphanumeric() || "/._-+@".contains(c);
        folder.to_str().is_some_and(|text| text.chars().all(is_plain))
    };
    match host.cache() {
        Cache::Shared(Some(root)) if cfg!(unix) && !is_plain(&root) => Cache::Shared(None),
        usual => usual,
    }
}

/// Build folders remember the path. So the name depends only on what was asked for, and not on
/// what was found or on the release of opencl-link. Builds whose variables name other places get other
/// folders, so that one never changes what another is built with.
fn name(
    host: &Host,
    selection: &Selection,
    mode: Mode,
    compiler: Compiler,
    target: &Target,
) -> String {
    let mut request = format!("{} {}", compiler as u8, target.crt_static);
    request.extend(selection.min_version.map(|version| format!(" {version}")));
    for name in sources::variables() {
        let paths = host.env.setting(target, name).map(|(_, value)| host.env.split(value));
        request.extend(paths.iter().flatten().map(|path| format!(" {name}={}", path.display())));
    }
    if host.env.switch(target, "OPENCL_LINK_EMPTY_PLATFORM_LIST") == Some(true) {
        request += " empty list";
    }
    format!("sdk-{}-{mode}-{}", target.triple, checksum(request.as_bytes()))
}

fn library_for_linkers((name, contents): &File) -> Option<File> {
    let name = name.strip_prefix("lib/").filter(|name| !name.contains('/'))?;
    Some((format!("{}/{name}", link_order::FOLDER), contents.clone()))
}

fn implicit_header((name, contents): &File) -> File {
    let header = name.trim_start_matches("include/");
    // It leads to Apple's framework, but the native compiler of a cross build reads it too.
    let contents = if contents.starts_with(b"#include <OpenCL/") {
        let otherwise = format!("#else\n#include_next <{header}>\n#endif\n");
        [b"#ifdef __APPLE__\n", &contents[..], otherwise.as_bytes()].concat()
    } else {
        contents.clone()
    };
    (format!("{IMPLICIT_INCLUDE}/{header}"), contents)
}
