//! Asks the operating system for its GPUs and their device files.

use std::path::{Path, PathBuf};

use super::disk::files_in;
use crate::doctor::facts::hardware::{
    Access, DeviceFile, DeviceFileKind, Gpu, Hardware, PciFacts, Vendor,
};

pub fn examine() -> Hardware {
    let device_files =
        ["/dev/dri", "/dev"].into_iter().flat_map(|folder| files_in(folder.as_ref()));
    let cards = files_in("/sys/class/drm".as_ref());
    let mut hardware = Hardware {
        gpus: files_in("/sys/bus/pci/devices".as_ref())
            .iter()
            .filter_map(|slot| gpu(slot))
            .collect(),
        device_files: device_files.filter_map(device_file).collect(),
        drm_modules: cards.iter().filter_map(|card| module(&card.join("device"))).collect(),
        nvidia_module_version: line("/sys/module/nvidia/version".as_ref()),
        is_wsl_with_nvidia: ["/dev/dxg", "/usr/lib/wsl/lib/libcuda.so.1"]
            .iter()
            .all(|file| Path::new(file).exists()),
    };
    #[cfg(windows)]
    hardware.gpus.extend(super::windows::gpus());
    // A sandbox may hide the PCI bus.
    if hardware.gpu(Vendor::Nvidia).is_none()
        && let Some(file) = hardware.device_files.iter().find(|f| f.kind.serves(Vendor::Nvidia))
    {
        let place = file.path.display().to_string();
        hardware.gpus.push(Gpu { vendor: Vendor::Nvidia, place, pci: None });
    }
    hardware
}

fn line(file: &Path) -> Option<String> {
    Some(std::fs::read_to_string(file).ok()?.trim().to_owned())
}

/// Virtual machines' and servers' plain display chips are of other vendors, and are left out.
fn gpu(slot: &Path) -> Option<Gpu> {
    let number =
        |file| u32::from_str_radix(line(&slot.join(file))?.trim_start_matches("0x"), 16).ok();
    let is_display = number("class")? >> 16 == 3;
    let vendor = Vendor::of(number("vendor").filter(|_| is_display)?)?;
    let pci = PciFacts { device_id: number("device").unwrap_or(0), module: module(slot) };
    Some(Gpu { vendor, place: slot.display().to_string(), pci: Some(pci) })
}

fn module(device: &Path) -> Option<String> {
    Some(device.join("driver").read_link().ok()?.file_name()?.display().to_string())
}

fn device_file(path: PathBuf) -> Option<DeviceFile> {
    let kind = DeviceFileKind::of(path.file_name()?.to_str()?)?;
    Some(DeviceFile { access: access(&path), path, kind })
}

/// It asks instead of opening the file, which would wake the GPU.
#[cfg(unix)]
fn access(path: &Path) -> Access {
    use std::ffi::{CStr, CString};
    use std::os::unix::fs::MetadataExt;

    let (Ok(file), Ok(name)) = (path.metadata(), CString::new(path.as_os_str().as_encoded_bytes()))
    else {
        return Access::Allowed;
    };
    // SAFETY: the name ends in a zero.
    if unsafe { libc::access(name.as_ptr(), libc::R_OK | libc::W_OK) } == 0 {
        return Access::Allowed;
    }
    let error = std::io::Error::last_os_error();
    if error.raw_os_error() == Some(libc::EPERM) {
        return Access::Policy;
    } else if error.kind() != std::io::ErrorKind::PermissionDenied {
        return Access::Allowed;
    } else if file.mode() & 0o060 != 0o060 || file.gid() == 0 {
        return Access::Owner;
    }
    // SAFETY: no other thread looks up groups, and the name is copied before the next look-up.
    let name = unsafe { libc::getgrgid(file.gid()).as_ref().map(|g| CStr::from_ptr(g.gr_name)) };
    Access::Group { id: file.gid(), name: name.map(|name| name.to_string_lossy().into_owned()) }
}

#[cfg(not(unix))]
fn access(_: &Path) -> Access {
    Access::Allowed
}
