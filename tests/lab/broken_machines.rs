//! The doctor on machines that are broken as in public bug reports.

use crate::machine::{Machine, cases};

#[test]
fn a_machine_is_healthy_until_its_loader_is_taken_away() {
    Machine::new().with_pocl().run("opencl-link doctor").exits(0);
    for machine in [cases::no_loader(), cases::slim_container(), cases::broken_first_loader()] {
        assert_eq!(machine.run("opencl-link doctor --json").exits(1).json()["ok"], false);
    }
}
