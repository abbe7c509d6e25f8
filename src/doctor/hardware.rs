//! The GPUs that the operating system shows, and their device files.

use std::fmt;
use std::path::{Path, PathBuf};

use super::registrations::files_in;
use crate::advice::Need;
use crate::host::Host;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maker {
    Nvidia = 0x10de,
    Amd = 0x1002,
    Intel = 0x8086,
}

impl Maker {
    /// By PCI id, which is also what OpenCL calls a device's vendor id.
    pub fn of(id: u32) -> Option<Self> {
        [Self::Nvidia, Self::Amd, Self::Intel].into_iter().find(|maker| *maker as u32 == id)
    }

    pub fn driver(self) -> Need {
        match self {
            Self::Nvidia => Need::NvidiaDriver,
            Self::Amd => Need::AmdDriver,
            Self::Intel => Need::IntelDriver,
        }
    }
}

impl fmt::Display for Maker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nvidia => "NVIDIA",
            Self::Amd => "AMD",
            Self::Intel => "Intel",
        })
    }
}

pub struct Gpu {
    pub maker: Maker,
    /// Its folder under `/sys`, or its name on Windows.
    pub place: String,
}

/// Virtual machines' and servers' plain display chips are of other makers, and are left out.
#[cfg(not(windows))]
pub fn gpus(host: &Host) -> Vec<Gpu> {
    let gpu = |device: &PathBuf| {
        let number = |file| {
            let text = std::fs::read_to_string(device.join(file)).ok()?;
            u32::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok()
        };
        let is_display = number("class")? >> 16 == 3;
        let maker = is_display.then(|| Maker::of(number("vendor")?)).flatten()?;
        Some(Gpu { maker, place: device.display().to_string() })
    };
    files_in(&host.fixed("/sys/bus/pci/devices")).iter().filter_map(gpu).collect()
}

#[cfg(windows)]
pub fn gpus(_: &Host) -> Vec<Gpu> {
    use windows_sys::Win32::Graphics::Gdi::{DISPLAY_DEVICEW, EnumDisplayDevicesW};
    let text = |units: &[u16]| {
        String::from_utf16_lossy(units.split(|unit| *unit == 0).next().unwrap_or_default())
    };
    let mut gpus: Vec<Gpu> = Vec::new();
    for index in 0..64 {
        let mut adapter =
            DISPLAY_DEVICEW { cb: size_of::<DISPLAY_DEVICEW>() as u32, ..Default::default() };
        // SAFETY: the record is valid and states its own size.
        if unsafe { EnumDisplayDevicesW(std::ptr::null(), index, &mut adapter, 0) } == 0 {
            break;
        }
        let (id, place) = (text(&adapter.DeviceID), text(&adapter.DeviceString));
        let vendor = id
            .split_once("VEN_")
            .and_then(|(_, rest)| u32::from_str_radix(rest.get(..4)?, 16).ok());
        // An adapter is listed once for each of its outputs.
        if let Some(maker) =
            vendor.and_then(Maker::of).filter(|_| gpus.iter().all(|gpu| gpu.place != place))
        {
            gpus.push(Gpu { maker, place });
        }
    }
    gpus
}

/// The device files through which drivers reach a GPU.
pub fn device_files(host: &Host) -> Vec<PathBuf> {
    let mut files = files_in(&host.fixed("/dev/dri"));
    files.extend(files_in(&host.fixed("/dev")));
    files.retain(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let numbered =
            |stem| name.strip_prefix(stem).is_some_and(|rest: &str| rest.parse::<u32>().is_ok());
        numbered("renderD")
            || numbered("nvidia")
            || ["kfd", "nvidiactl", "nvidia-uvm", "mali0"].contains(&&*name)
    });
    files
}

pub fn is_forbidden(device_file: &Path) -> bool {
    let opened = std::fs::OpenOptions::new().read(true).write(true).open(device_file);
    opened.is_err_and(|error| error.kind() == std::io::ErrorKind::PermissionDenied)
}

/// The group whose members may open the file, if there is one to join.
#[cfg(unix)]
pub fn group_of(device_file: &Path) -> Option<String> {
    use std::os::unix::fs::MetadataExt;
    let file = device_file
        .metadata()
        .ok()
        .filter(|file| file.mode() & 0o060 == 0o060 && file.gid() != 0)?;
    // SAFETY: no other thread looks up groups, and the name is copied before the next look-up.
    let name = unsafe {
        libc::getgrgid(file.gid()).as_ref().map(|group| std::ffi::CStr::from_ptr(group.gr_name))
    };
    Some(name.map_or_else(|| file.gid().to_string(), |name| name.to_string_lossy().into_owned()))
}

#[cfg(not(unix))]
pub fn group_of(_: &Path) -> Option<String> {
    None
}

/// What `RUSTICL_ENABLE` must name for this machine's GPUs, by their kernel drivers; else the CPU's.
pub fn rusticl_drivers(host: &Host) -> String {
    let mut names = Vec::new();
    for card in files_in(&host.fixed("/sys/class/drm")) {
        let driver = card.join("device/driver").read_link().unwrap_or_default();
        let name = match driver.file_name().and_then(|name| name.to_str()) {
            Some("amdgpu" | "radeon") => "radeonsi",
            Some("i915" | "xe") => "iris",
            Some("nouveau") => "nouveau",
            Some("panfrost" | "panthor") => "panfrost",
            Some("msm" | "msm_dpu") => "freedreno",
            Some("asahi") => "asahi",
            Some("v3d") => "v3d",
            _ => continue,
        };
        names.extend((!names.contains(&name)).then_some(name));
    }
    if names.is_empty() { "llvmpipe".to_owned() } else { names.join(",") }
}
