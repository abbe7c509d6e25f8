//! A `-sys` crate that links the stand-in, and pays for no search. `cl-sys` lends it the declarations.

pub use cl_sys::*;
