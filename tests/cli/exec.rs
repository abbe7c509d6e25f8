//! `opencl-link exec`.
