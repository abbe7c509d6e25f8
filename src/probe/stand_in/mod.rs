//! Compiles the stand-in: an archive that defines every OpenCL function and loads the real ones later.

mod generate;
// It is compiled for the target, from text. As a module here, the formatter and the lints see it too.
#[cfg(test)]
#[allow(dead_code, unused_macros)]
mod source;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use object::Architecture;

use super::host::Host;
use super::rustflags::Rustflags;
use super::target::{Format, Target};
use super::{generated, link_folder};
use crate::error::{Cause, Error};
use crate::text::printable;

const SOURCE: &str = "stand_in.rs";

#[cfg(test)]
const FALLBACK: &[source::Unit] = &[];

/// The archive's second name, which no other version of this crate uses.
pub(super) fn versioned_name() -> String {
    format!("opencl_stand_in_{}", env!("CARGO_PKG_VERSION").replace(['.', '-', '+'], "_"))
}

/// The archive's path. It is compiled only if its source or flags are new.
pub(crate) fn build(
    host: &Host,
    target: &Target,
    fallback: Option<&Path>,
) -> Result<PathBuf, Error> {
    let name = link_folder::archive_name(target, "OpenCL");
    let flags = flags(host, target);
    let files = [
        (SOURCE.to_owned(), generate::source(target, fallback).into_bytes()),
        ("flags.txt".to_owned(), flags.join("\n").into_bytes()),
    ];
    let compile = |folder: &Path| {
        host.explain(format_args!("compiling the stand-in: rustc {}", flags.join(" ")));
        compile(host, target, &flags, folder, &name)
    };
    let folder = generated::folder(host.work_dir().as_deref(), "stand-in", &files, &compile)?;
    Ok(folder.join(name))
}

fn flags(host: &Host, target: &Target) -> Vec<String> {
    let mut flags =
        vec![format!("--target={}", target.triple), format!("--crate-name={}", versioned_name())];
    // An rlib is an ordinary archive. With this many units, each module gets an object file of its own.
    let fixed = "--crate-type=rlib --edition=2024 --cap-lints=allow --color=never -Copt-level=2 \
                 -Cpanic=abort -Cembed-bitcode=no -Cdebuginfo=0 -Ccodegen-units=256 -Clto=off";
    flags.extend(fixed.split(' ').map(str::to_owned));
    flags.extend(Rustflags::of(host).shared());
    if target.system.format() == Format::Elf {
        flags.push(format!(
            "-Ctarget-feature={}crt-static",
            if target.crt_static { '+' } else { '-' }
        ));
        if target.processor.architecture == Architecture::Aarch64 {
            // Else its one atomic swap would call into the compiler's support library.
            flags.push("-Ctarget-feature=-outline-atomics".to_owned());
        }
    }
    flags
}

fn compile(
    host: &Host,
    target: &Target,
    flags: &[String],
    folder: &Path,
    name: &str,
) -> Result<(), Error> {
    // Not through RUSTC_WRAPPER, whose tools expect to be compiling the user's crates.
    let rustc = PathBuf::from(
        host.raw("RUSTC").filter(|rustc| !rustc.is_empty()).unwrap_or("rustc".as_ref()),
    );
    let mut command = Command::new(&rustc);
    command.args(flags).arg(folder.join(SOURCE)).arg("-o").arg(folder.join(name));
    // The archive must not depend on where it was built. The last mapping that fits counts.
    for place in [std::env::current_dir().unwrap_or_default(), folder.to_owned()] {
        command.arg(format!("--remap-path-prefix={}=.", place.display()));
    }
    let target = target.triple.clone();
    let output = match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => String::from_utf8_lossy(&output.stderr).into_owned(),
        Err(cause) => return Err(Cause::NoRustc { target, rustc, cause }.into()),
    };
    if output.contains("E0463") {
        return Err(Cause::NoCore { target }.into());
    }
    let output = Vec::from_iter(output.lines().take(40).map(printable)).join("\n");
    Err(Cause::StandInFailed { target, output }.into())
}
