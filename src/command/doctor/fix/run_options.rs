//! The options that keep a fix through `opencl-link run` from costing a device that works.

use std::ffi::OsString;

use super::step::Step;
use crate::command::doctor::facts::{Driver, Machine};
use crate::runtime::select::Wanted;

/// `steps` are those of all the fixes.
pub fn of(machine: &Machine, wanted: &Wanted, steps: &[Step]) -> Vec<OsString> {
    let keep = (*wanted == Wanted::All && keeps_cpu(machine, steps)).then(|| "--keep-cpu".into());
    let is_left_out = |driver: &&Driver| {
        let mut files = driver.read().filter_map(|it| it.file());
        files.any(|file| steps.contains(&Step::LeaveOut(file.to_owned())))
            || machine.is_better_left_out(driver)
            || machine.shadows_a_twin(driver)
    };
    let without = machine.drivers.iter().filter(is_left_out);
    keep.into_iter().chain(without.flat_map(|it| ["--without".into(), it.name.clone()])).collect()
}

fn keeps_cpu(machine: &Machine, steps: &[Step]) -> bool {
    let has_cpu = |driver: &Driver| {
        let is_wanted =
            driver.first().is_intended() || steps.contains(&Step::Reach(driver.name.clone()));
        is_wanted && driver.may_work() && driver.alone.devices.iter().any(|it| !it.is_gpu())
    };
    machine.drivers.iter().any(has_cpu)
}
