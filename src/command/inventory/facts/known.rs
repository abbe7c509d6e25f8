//! What the command adds to the table of known drivers in `icd/known.rs`.

use std::ffi::OsStr;
use std::path::Path;

use super::Vendor;
use crate::opencl::icd::known::{DriverKind, KNOWN_DRIVERS, KnownDriver};

/// The stems of drivers' DLLs on Windows, and those of the same drivers elsewhere.
const WINDOWS_STEMS: [(&str, &str); 2] = [("nvopencl64", "nvidia-opencl"), ("igdrcl64", "igdrcl")];

/// What Rusticl calls each of its drivers, whose GPUs that serves, and through which kernel modules.
pub const RUSTICL_DRIVERS: [(&str, Vendor, &[&str]); 7] = [
    ("radeonsi", Vendor::AMD, &["amdgpu", "radeon"]),
    ("iris", Vendor::INTEL, &["i915", "xe"]),
    ("nouveau", Vendor::NVIDIA, &["nouveau"]),
    ("panfrost", Vendor::ARM, &["panfrost", "panthor"]),
    ("freedreno", Vendor::QUALCOMM, &["msm", "msm_dpu"]),
    ("asahi", Vendor::APPLE, &["asahi"]),
    ("v3d", Vendor::BROADCOM, &["v3d"]),
];

pub fn rusticl_driver(vendor: Vendor) -> Option<&'static str> {
    RUSTICL_DRIVERS.iter().find(|(_, own, _)| *own == vendor).map(|(name, ..)| *name)
}

/// The file names to look for on the disk.
pub fn file_names() -> impl Iterator<Item = &'static str> {
    KNOWN_DRIVERS.iter().map(|known| known.file)
}

/// What stays of a library's file name through its versions.
pub fn stem(library: &OsStr) -> String {
    let name = Path::new(library).file_name().unwrap_or_default().to_string_lossy();
    name.trim_start_matches("lib").split('.').next().unwrap_or_default().to_owned()
}

fn row(library: &OsStr) -> Option<&'static KnownDriver> {
    let own = stem(library);
    let alias = WINDOWS_STEMS.into_iter().find(|(windows, _)| *windows == own);
    // Arm's releases have names such as `libmali-valhall-g610.so`.
    let plain = if own.starts_with("mali-") { "mali" } else { &own };
    let wanted = alias.map_or(plain, |(_, elsewhere)| elsewhere);
    KNOWN_DRIVERS.iter().find(|known| stem(known.file.as_ref()) == wanted)
}

/// The name for an `.icd` file that registers the library, without the ending.
pub fn icd_name(library: &OsStr) -> String {
    if let Some(known) = row(library) {
        return known.icd_name.to_owned();
    }
    let plain: String = stem(library).chars().filter(char::is_ascii_alphanumeric).collect();
    if plain.is_empty() { "driver".to_owned() } else { plain }
}

/// The same, with the ending.
pub fn icd_file_name(library: &OsStr) -> String {
    icd_name(library) + ".icd"
}

pub fn kind_of(library: &OsStr) -> Option<DriverKind> {
    row(library).map(|known| known.kind)
}

/// The vendor whose own GPU driver it is.
pub fn vendor_of(library: &OsStr) -> Option<Vendor> {
    match kind_of(library)? {
        DriverKind::Nvidia => Some(Vendor::NVIDIA),
        DriverKind::Rocm => Some(Vendor::AMD),
        DriverKind::IntelGpu | DriverKind::IntelLegacyGpu => Some(Vendor::INTEL),
        DriverKind::Mali => Some(Vendor::ARM),
        DriverKind::Adreno => Some(Vendor::QUALCOMM),
        _ => None,
    }
}

pub fn is_mesa(kind: DriverKind) -> bool {
    matches!(kind, DriverKind::Rusticl | DriverKind::Clover)
}

/// Whether the variable steers a driver of this kind or, without a kind, any known driver.
pub fn is_steered_by(kind: Option<DriverKind>, variable: &str) -> bool {
    let kinds = KNOWN_DRIVERS.iter().map(|known| known.kind);
    let mut prefixes = kinds.filter(|any| kind.is_none_or(|kind| kind == *any)).flat_map(prefixes);
    prefixes.any(|prefix| variable.starts_with(prefix))
}

fn prefixes(kind: DriverKind) -> &'static [&'static str] {
    match kind {
        DriverKind::Nvidia => &["CUDA_"],
        DriverKind::Rocm => &["ROCR_", "ROC_", "HSA_", "HIP_", "GPU_", "AMD_", "CUDA_VISIBLE_"],
        DriverKind::IntelGpu | DriverKind::IntelLegacyGpu => &["NEO", "ZE_", "IGC_"],
        DriverKind::IntelCpu => &["CL_CONFIG_"],
        DriverKind::Rusticl | DriverKind::Clover => &["RUSTICL_", "MESA_", "GALLIUM_", "CLOVER_"],
        DriverKind::Pocl => &["POCL_"],
        DriverKind::Mali => &["MALI_"],
        DriverKind::Adreno => &[],
    }
}
