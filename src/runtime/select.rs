//! Picks the device that a user means.

use super::device::{Device, DeviceKind};
use super::error::Error;
use crate::text::trimmed;

/// An empty `wanted` matches every device.
pub(super) fn device(devices: Vec<Device>, wanted: &str) -> Result<Device, Error> {
    let part = trimmed(wanted.as_ref()).to_string_lossy().to_lowercase();
    let matches = |device: &&Device| {
        let names = [device.name(), device.platform().name()];
        names.iter().any(|name| name.to_lowercase().contains(&part))
    };
    let of_that_kind = || {
        let kinds = [("gpu", DeviceKind::Gpu), ("cpu", DeviceKind::Cpu)];
        devices.iter().find(|device| kinds.contains(&(&part, device.kind())))
    };
    let found = match part.parse::<usize>() {
        // No machine has a hundred devices, but many have a "4090".
        Ok(index) if index < 100 => devices.get(index),
        _ => devices.iter().filter(matches).min_by_key(|d| rank(d)).or_else(of_that_kind),
    };
    found.cloned().ok_or_else(|| Error::NoSuchDevice { wanted: wanted.to_owned(), devices })
}

fn rank(device: &Device) -> u8 {
    match device.kind() {
        DeviceKind::Gpu => 0,
        DeviceKind::Accelerator => 1,
        DeviceKind::Cpu => 2,
        DeviceKind::Other => 3,
    }
}
