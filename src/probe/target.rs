//! The target, parsed once from its triple.

use std::fmt;

use super::host::Host;
use super::processor::Processor;
use super::rustflags::Rustflags;
use crate::error::{Cause, Error};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub triple: String,
    pub processor: Processor,
    pub system: System,
    /// Whether the C runtime is linked statically.
    pub crt_static: bool,
}

/// An operating system together with its C runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum System {
    Glibc,
    Musl,
    Android,
    FreeBsd,
    Solaris,
    /// Another system with ELF files and `dlopen`, by the name in its triple.
    OtherElf(&'static str),
    MacOs,
    Msvc,
    MinGw,
    Cygwin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Elf,
    Coff,
    MachO,
}

const OTHER_ELF: [&str; 6] = ["netbsd", "openbsd", "dragonfly", "haiku", "hurd", "nto"];

/// Systems that have no OpenCL, besides wasm and bare metal.
const WITHOUT_OPENCL: &str = "ios tvos watchos visionos uefi fuchsia redox hermit vxworks aix nuttx \
    espidf xous zkvm sgx cuda amdhsa trusty teeos helenos managarm motor l4re unikraft lynxos178 rtems \
    solid_asp3 switch 3ds vita psp psx vex qurt";

impl Target {
    /// The target that was asked for, or else Cargo's, or else this machine.
    pub fn of_build(host: &Host, asked: Option<&str>) -> Result<Self, Error> {
        let cargos = host.cargo_text("TARGET");
        let mut target = match (asked.filter(|&asked| Some(asked) != cargos), cargos) {
            (Some(triple), _) => return Self::parse(triple),
            (None, None) => return Self::parse(&host.triple()),
            (None, Some(triple)) => Self::parse(triple)
                .or_else(|error| Self::custom(host, triple).unwrap_or(Err(error)))?,
        };
        // Cargo's list leaves out a `crt-static` that is only the target's default.
        let features = host.cargo_text("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
        let listed = features.split(',').any(|feature| feature == "crt-static");
        target.crt_static = Rustflags::of(host).crt_static().unwrap_or(target.crt_static || listed);
        Ok(target)
    }

    /// A target file can have any name, but Cargo describes it.
    fn custom(host: &Host, name: &str) -> Option<Result<Self, Error>> {
        let cfg = |key| host.cargo_text(&format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
        let big_endian = cfg("ENDIAN") == "big";
        let described =
            format!("{}-custom-{}-{}{}", cfg("ARCH"), cfg("OS"), cfg("ENV"), cfg("ABI"));
        let mut target = Self::parse(&described).ok()?;
        target.processor.big_endian = big_endian;
        target.triple = crate::text::printable(name);
        Some(Ok(target))
    }

    /// The triple that this code was compiled for, as nearly as `cfg` tells it.
    pub fn own_triple() -> String {
        let processor = match std::env::consts::ARCH {
            "x86" => "i686",
            "powerpc64" if cfg!(target_endian = "little") => "powerpc64le",
            "riscv64" => "riscv64gc",
            other => other,
        };
        let float = match (processor, cfg!(target_abi = "eabihf")) {
            ("arm", true) => "eabihf",
            ("arm", false) => "eabi",
            _ => "",
        };
        match std::env::consts::OS {
            "linux" if cfg!(target_env = "musl") => {
                format!("{processor}-unknown-linux-musl{float}")
            }
            "linux" => format!("{processor}-unknown-linux-gnu{float}"),
            "android" => format!("{processor}-linux-android{float}"),
            "macos" => format!("{processor}-apple-darwin"),
            "windows" if cfg!(target_env = "msvc") => format!("{processor}-pc-windows-msvc"),
            "windows" if cfg!(target_abi = "llvm") => format!("{processor}-pc-windows-gnullvm"),
            "windows" => format!("{processor}-pc-windows-gnu"),
            "cygwin" => format!("{processor}-pc-cygwin"),
            other => format!("{processor}-unknown-{other}"),
        }
    }

    pub fn parse(written: &str) -> Result<Self, Error> {
        let triple = crate::text::trimmed(written.as_ref()).to_string_lossy().to_ascii_lowercase();
        let parts: Vec<&str> = triple.split('-').collect();
        let unknown = || Cause::UnknownTarget { triple: written.to_owned() };
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        let ([name, .., abi], true) = (&parts[..], triple.bytes().all(plain)) else {
            return Err(unknown().into());
        };
        if let Some(system) = system_without_opencl(name, &parts) {
            let (triple, system) = (triple.clone(), system.to_owned());
            return Err(Cause::NoOpenClThere { triple, system }.into());
        }
        let system = System::parse(&parts, abi).ok_or_else(unknown)?;
        let processor = Processor::parse(name, abi).ok_or_else(unknown)?;
        // Distributions' own musl targets, and Rust's newer ones, link dynamically.
        let older_musl =
            ["x86_64", "i586", "i686", "aarch64", "arm", "armv5te", "armv7", "powerpc64le"];
        let crt_static =
            abi.starts_with("musl") && parts.contains(&"unknown") && older_musl.contains(name);
        Ok(Self { triple, processor, system, crt_static })
    }

    /// A static ELF program can neither link a shared library nor load one.
    pub fn is_static_program(&self) -> bool {
        self.crt_static && self.system.format() == Format::Elf
    }

    /// How the linker's command line asks for a library.
    pub fn link_argument(&self, library: &str) -> String {
        if self.system == System::Msvc { format!("{library}.lib") } else { format!("-l{library}") }
    }

    /// Whether functions are stdcall, with names like `_clFinish@4`.
    pub fn decorates_names(&self) -> bool {
        self.system.is_windows() && self.processor.is_x86()
    }
}

fn system_without_opencl<'a>(name: &str, parts: &[&'a str]) -> Option<&'a str> {
    if name.starts_with("wasm") {
        Some("WebAssembly")
    } else if parts.contains(&"none") {
        Some("bare metal")
    } else {
        let listed = |part: &&str| WITHOUT_OPENCL.split(' ').any(|system| system == *part);
        parts
            .iter()
            .copied()
            .find(listed)
            .map(|system| if system == "ios" { "iOS" } else { system })
    }
}

impl System {
    fn parse(parts: &[&str], abi: &str) -> Option<Self> {
        let has = |part| parts.contains(&part);
        Some(match abi {
            _ if has("android") || has("androideabi") => Self::Android,
            "msvc" if has("windows") => Self::Msvc,
            "gnu" | "gnullvm" if has("windows") => Self::MinGw,
            _ if has("linux") && abi.starts_with("gnu") => Self::Glibc,
            _ if has("linux") && abi.starts_with("musl") => Self::Musl,
            _ if has("linux") && abi.starts_with("uclibc") => Self::OtherElf("uclibc"),
            "ohos" => Self::OtherElf("ohos"),
            _ if has("cygwin") => Self::Cygwin,
            _ if has("darwin") || has("macos") => Self::MacOs,
            _ if has("freebsd") => Self::FreeBsd,
            _ if has("solaris") || has("illumos") => Self::Solaris,
            _ => Self::OtherElf(OTHER_ELF.into_iter().find(|name| has(name))?),
        })
    }

    pub fn format(self) -> Format {
        match self {
            Self::Msvc | Self::MinGw | Self::Cygwin => Format::Coff,
            Self::MacOs => Format::MachO,
            _ => Format::Elf,
        }
    }

    /// Cygwin counts: its programs can call Windows' DLLs.
    pub fn is_windows(self) -> bool {
        self.format() == Format::Coff
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Glibc => "Linux with glibc",
            Self::Musl => "Linux with musl",
            Self::Android => "Android",
            Self::FreeBsd => "FreeBSD",
            Self::Solaris => "Solaris",
            Self::OtherElf(name) => name,
            Self::MacOs => "macOS",
            Self::Msvc => "Windows with MSVC",
            Self::MinGw => "Windows with MinGW",
            Self::Cygwin => "Cygwin",
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Elf => "Linux or another Unix (ELF)",
            Self::Coff => "Windows (PE/COFF)",
            Self::MachO => "macOS (Mach-O)",
        })
    }
}
