//! The GPUs that the operating system shows, and their device files.

use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Nvidia = 0x10de,
    Amd = 0x1002,
    Intel = 0x8086,
}

impl Vendor {
    pub const ALL: [Self; 3] = [Self::Nvidia, Self::Amd, Self::Intel];

    /// By PCI id, which is also what OpenCL calls a device's vendor id.
    pub fn of(id: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|vendor| *vendor as u32 == id)
    }
}

impl fmt::Display for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nvidia => "NVIDIA",
            Self::Amd => "AMD",
            Self::Intel => "Intel",
        })
    }
}

#[derive(Debug)]
pub struct Gpu {
    pub vendor: Vendor,
    /// Its folder under `/sys`, its device file, or on Windows its name.
    pub place: String,
    /// Known on Linux's PCI bus.
    pub pci: Option<PciFacts>,
}

#[derive(Debug)]
pub struct PciFacts {
    pub device_id: u32,
    /// The kernel module that drives it.
    pub module: Option<String>,
}

/// What a driver reaches a GPU through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceFileKind {
    RenderNode,
    Kfd,
    NvidiaGpu,
    NvidiaControl,
    NvidiaUvm,
    Mali,
}

impl DeviceFileKind {
    pub fn of(name: &str) -> Option<Self> {
        let numbered =
            |stem| name.strip_prefix(stem).is_some_and(|n: &str| n.parse::<u32>().is_ok());
        Some(match name {
            "kfd" => Self::Kfd,
            "nvidiactl" => Self::NvidiaControl,
            "nvidia-uvm" => Self::NvidiaUvm,
            _ if numbered("renderD") => Self::RenderNode,
            _ if numbered("nvidia") => Self::NvidiaGpu,
            _ if numbered("mali") => Self::Mali,
            _ => return None,
        })
    }

    pub fn serves(self, vendor: Vendor) -> bool {
        match self {
            Self::RenderNode => vendor != Vendor::Nvidia,
            Self::Kfd => vendor == Vendor::Amd,
            Self::NvidiaGpu | Self::NvidiaControl | Self::NvidiaUvm => vendor == Vendor::Nvidia,
            Self::Mali => false,
        }
    }
}

#[derive(Debug)]
pub struct DeviceFile {
    pub path: PathBuf,
    pub kind: DeviceFileKind,
    pub access: Access,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum Access {
    Allowed,
    /// Only for a group that this user is not in.
    Group {
        id: u32,
        name: Option<String>,
    },
    /// Only for its owner.
    Owner,
    /// Its mode allows it, but a container's or a batch system's rules do not.
    Policy,
}

#[derive(Debug, Default)]
pub struct Hardware {
    pub gpus: Vec<Gpu>,
    pub device_files: Vec<DeviceFile>,
    /// The kernel modules behind `/sys/class/drm`, which has GPUs that are not on a PCI bus too.
    pub drm_modules: Vec<String>,
    pub nvidia_module_version: Option<String>,
    /// Whether this is WSL 2, with NVIDIA's CUDA library from Windows.
    pub is_wsl_with_nvidia: bool,
}

impl Hardware {
    pub fn gpu(&self, vendor: Vendor) -> Option<&Gpu> {
        self.gpus.iter().find(|gpu| gpu.vendor == vendor)
    }

    pub fn has_file(&self, kind: DeviceFileKind) -> bool {
        self.device_files.iter().any(|file| file.kind == kind)
    }
}
