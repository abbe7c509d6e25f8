//! What a trial must show.

use super::facts::{DeviceFacts, Machine, Run, marked};
use crate::runtime::select::Wanted;

#[derive(Clone, Debug)]
pub enum Goal {
    AnyDevice,
    /// A device that linked programs do not get now.
    NewDevice,
    /// The library loads, and has each of these.
    Devices(Vec<DeviceFacts>),
    /// Each of these devices once, though its driver is now registered twice.
    Once(Vec<DeviceFacts>),
    /// This device passes its tests.
    Healthy(Box<DeviceFacts>),
    First(Box<DeviceFacts>),
    /// Each GPU once, and no empty platform.
    TidyList,
}

impl Goal {
    pub fn is_met(&self, machine: &Machine, run: &Run) -> bool {
        let has_devices = match self {
            Self::AnyDevice => !run.devices.is_empty(),
            Self::NewDevice => run.devices.iter().any(|device| !machine.shows(device)),
            // `run` leaves out a CPU beside a GPU.
            Self::Devices(wanted)
                if run.choice.is_some() && wanted.iter().any(DeviceFacts::is_gpu) =>
            {
                wanted.iter().all(|device| run.has(device) || !device.is_gpu())
            }
            Self::Devices(wanted) => wanted.iter().all(|device| run.has(device)),
            Self::Once(wanted) => wanted.iter().all(|device| {
                let expected = machine.registered_devices().filter(|own| own.is(device)).count();
                run.count(device) == expected
            }),
            // Two GPUs of one model may give no number that tells them apart.
            Self::Healthy(wanted) => {
                run.has(wanted) && run.devices.iter().all(|it| !it.is(wanted) || it.is_healthy())
            }
            Self::First(wanted) => run.devices.first().is_some_and(|first| first.is(wanted)),
            Self::TidyList => {
                !run.has_empty_platform()
                    && marked(&run.devices).iter().all(|it| it.same_gpu_as.is_none())
            }
        };
        run.opened() && !run.is_fatal() && has_devices
    }

    pub fn needs_tests(&self) -> bool {
        matches!(self, Self::Healthy(_))
    }
}

/// Whether programs would crash, or lose a device that they have now, or it would stop passing its tests.
pub fn costs_a_device(machine: &Machine, run: &Run) -> bool {
    let now = &machine.listings.linked;
    let is_lost = |device: &DeviceFacts| {
        // Two GPUs of one model count twice, and one GPU that is registered twice does not.
        let distinct = machine.registered_devices().filter(|own| own.is(device)).count().max(1);
        run.is_fatal() || run.count(device) < now.count(device).min(distinct)
    };
    let is_spoiled = |(index, device): (usize, &DeviceFacts)| {
        run.fails(index)
            && machine.shown().iter().filter(|now| now.is(device)).all(|now| now.is_healthy())
            && machine.shows(device)
    };
    let gpus = |run: &Run| run.each_gpu_or_all().iter().filter(|device| device.is_gpu()).count();
    let loses_one = match &run.choice {
        // A program that had no device could still fall back on its own code.
        None => now.devices.iter().any(is_lost) || run.opened() && run.is_fatal(),
        Some(wanted) => *wanted == Wanted::All && gpus(run) < gpus(now),
    };
    !now.is_fatal() && (loses_one || run.devices.iter().enumerate().any(is_spoiled))
}
