//! Says in words whether a kernel's speed is as expected.

use opencl_link::runtime::DeviceKind;

/// With less data a kernel works in the cache, and its launch takes much of the time.
const MIN_BYTES: f64 = 64e6;
const MIN_PIXELS: f64 = 1e6;

const CAUSES: &str = "Another program may be using the device, or it may be saving power.";

/// What limits a kernel on a healthy device, with the measurements to judge it by.
pub enum Limit {
    /// It should reach `least_share` of the speed at which the device copies. Speeds are in GB/s.
    Memory { bytes: f64, speed: f64, copy_speed: f64, least_share: f64 },
    /// Each core should make `least_per_core` pixels a second.
    #[allow(dead_code)] // Only the rotation has this limit.
    Arithmetic { pixels: f64, seconds: f64, cores: usize, least_per_core: f64 },
}

pub fn verdict(kind: DeviceKind, limit: Limit) -> String {
    let (figures, is_expected) = match limit {
        Limit::Memory { bytes: ..MIN_BYTES, .. } => {
            return "too little data to compare with the device's own copy: that takes 64 MB"
                .into();
        }
        Limit::Arithmetic { pixels: ..MIN_PIXELS, .. } => {
            return "too few pixels to judge: that takes a million".into();
        }
        Limit::Memory { speed, copy_speed, least_share, .. } => {
            let figures = format!(
                "{:.0}% of the device's own copy ({copy_speed:.1} GB/s), where {:.0}% or more is normal",
                speed / copy_speed * 100.0,
                least_share * 100.0
            );
            (figures, speed >= copy_speed * least_share)
        }
        Limit::Arithmetic { pixels, seconds, cores, least_per_core } => {
            let per_core = pixels / seconds / cores as f64;
            let figures = format!(
                "{:.1} million pixels a second per core, where {:.0} or more is normal",
                per_core / 1e6,
                least_per_core / 1e6
            );
            (figures, per_core >= least_per_core)
        }
    };
    let device = match kind {
        DeviceKind::Gpu => "a GPU",
        DeviceKind::Cpu => "a CPU",
        _ => "this kind of device",
    };
    match is_expected {
        true => format!("as expected for {device}: {figures}"),
        false => format!("slower than expected for {device}: {figures}.\n        {CAUSES}"),
    }
}
