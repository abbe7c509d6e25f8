//! `opencl-link doctor`, on machines made to order.

mod broken_machines;
mod causes;
mod fixes;
mod launchers;
mod outcomes;
mod programs;
mod random_machines;
#[path = "../../command/doctor/report.rs"]
pub mod report;
mod traced_drivers;
mod unread_files;
mod windows;
