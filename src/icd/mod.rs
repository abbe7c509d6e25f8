//! How a running program reaches OpenCL. It is `no_std`, and the stand-in is compiled from it too.

pub(crate) mod names;
pub(crate) mod privilege;
