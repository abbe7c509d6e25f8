//! How a driver stands to the working drivers that have the same GPU.

use super::{Driver, Machine};
use crate::runtime::ranking::{self, Candidate};

pub struct Twins<'a> {
    /// Those that it outranks.
    pub lesser: Vec<&'a Driver>,
    /// Whether a better driver has each of its GPUs.
    pub is_outranked: bool,
}

impl<'a> Twins<'a> {
    pub fn of(machine: &'a Machine, driver: &Driver) -> Self {
        let working = machine.drivers.iter().filter(|it| it.may_work() || it.name == driver.name);
        let offers = working.enumerate().flat_map(|(platform_index, owner)| {
            let devices = owner.alone.devices.iter();
            devices.map(move |it| (owner, Candidate { platform_index, ..it.candidate() }))
        });
        let (owners, devices): (Vec<&Driver>, Vec<_>) = offers.unzip();
        let is_own = |index: usize| owners[index].name == driver.name;
        let better = |index| ranking::better_twin(&devices, index);
        let lesser = (0..devices.len()).filter(|it| better(*it).is_some_and(is_own));
        Self {
            lesser: lesser.map(|index| owners[index]).collect(),
            is_outranked: (0..devices.len())
                .filter(|it| is_own(*it))
                .all(|it| better(it).is_some()),
        }
    }

    pub fn has_registered_lesser(&self) -> bool {
        self.lesser.iter().any(|driver| driver.first().is_intended())
    }
}
