//! `opencl-link sdk`.
