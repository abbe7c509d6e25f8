//! What is known of a machine, as plain data. Nothing here does any I/O.

pub mod driver;
pub mod files;
pub mod hardware;
pub mod icd_file;
pub mod known;
pub mod loader;
pub mod machine;
pub mod registration;
pub mod run;
pub mod variables;
