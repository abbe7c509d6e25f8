//! The drivers that the doctor knows by name.

use std::ffi::OsStr;
use std::path::Path;

use super::hardware::Vendor;
use crate::icd::names::GPU_DRIVERS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverKind {
    Nvidia,
    Rocm,
    IntelGpu,
    IntelLegacyGpu,
    IntelCpu,
    Rusticl,
    Clover,
    Pocl,
    Mali,
}

/// A file name up to its first dot and without `lib`, the usual name of its `.icd` file, and its kind.
const KNOWN: [(&str, &str, DriverKind); 12] = [
    ("nvidia-opencl", "nvidia", DriverKind::Nvidia),
    ("nvopencl64", "nvidia", DriverKind::Nvidia),
    ("amdocl64", "amdocl64", DriverKind::Rocm),
    ("igdrcl", "intel", DriverKind::IntelGpu),
    ("igdrcl64", "intel", DriverKind::IntelGpu),
    ("igdrcl_legacy1", "intel_legacy1", DriverKind::IntelLegacyGpu),
    ("intelocl", "intel64", DriverKind::IntelCpu),
    ("RusticlOpenCL", "rusticl", DriverKind::Rusticl),
    ("MesaOpenCL", "mesa", DriverKind::Clover),
    ("pocl", "pocl", DriverKind::Pocl),
    ("mali", "mali", DriverKind::Mali),
    ("MaliOpenCL", "mali", DriverKind::Mali),
];

/// The file names to look for on the disk: those that the built-in loader tries, and some more.
pub fn file_names() -> impl Iterator<Item = &'static str> {
    GPU_DRIVERS.split(':').chain(["libigdrcl_legacy1.so", "libintelocl.so", "libpocl.so.2"])
}

/// What stays of a library's file name through its versions.
pub fn stem(library: &OsStr) -> String {
    let name = Path::new(library).file_name().unwrap_or_default().to_string_lossy();
    name.trim_start_matches("lib").split('.').next().unwrap_or_default().to_owned()
}

fn row(library: &OsStr) -> Option<(&'static str, &'static str, DriverKind)> {
    let stem = stem(library);
    KNOWN.into_iter().find(|(known, ..)| *known == stem)
}

/// The name for an `.icd` file that registers the library, without the ending.
pub fn icd_name(library: &OsStr) -> String {
    if let Some((_, name, _)) = row(library) {
        return name.to_owned();
    }
    let plain: String = stem(library).chars().filter(char::is_ascii_alphanumeric).collect();
    if plain.is_empty() { "driver".to_owned() } else { plain }
}

impl DriverKind {
    pub fn of(library: &OsStr) -> Option<Self> {
        row(library).map(|(.., kind)| kind)
    }

    /// The vendor whose own GPU driver it is.
    pub fn vendor(self) -> Option<Vendor> {
        match self {
            Self::Nvidia => Some(Vendor::Nvidia),
            Self::Rocm => Some(Vendor::Amd),
            Self::IntelGpu | Self::IntelLegacyGpu => Some(Vendor::Intel),
            _ => None,
        }
    }

    pub fn is_mesa(self) -> bool {
        matches!(self, Self::Rusticl | Self::Clover)
    }

    /// Whether it can drive that vendor's GPUs.
    pub fn serves(self, vendor: Vendor) -> bool {
        self.vendor() == Some(vendor) || self.is_mesa() && vendor != Vendor::Nvidia
    }

    /// How the variables that steer it start.
    pub fn variable_prefixes(self) -> &'static [&'static str] {
        match self {
            Self::Nvidia => &["CUDA_"],
            Self::Rocm => &["ROCR_", "ROC_", "HSA_", "HIP_", "GPU_", "AMD_", "CUDA_VISIBLE_"],
            Self::IntelGpu | Self::IntelLegacyGpu => &["NEO", "ZE_", "IGC_"],
            Self::IntelCpu => &["CL_CONFIG_"],
            Self::Rusticl | Self::Clover => &["RUSTICL_", "MESA_", "GALLIUM_", "CLOVER_"],
            Self::Pocl => &["POCL_"],
            Self::Mali => &["MALI_"],
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        KNOWN.into_iter().map(|(.., kind)| kind)
    }
}
