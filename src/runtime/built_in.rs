//! The built-in loader's function for each name of the table.

use core::ffi::{c_char, c_void};

use super::functions::Functions;
use super::libraries::{Libraries, file_of};
use super::opencl::OpenCl;
use crate::api::slots::{Slot, if_null};
use crate::api::table::{with_extensions, with_functions};
use crate::api::types::*;
use crate::icd::extensions::Dispatchers;
use crate::icd::macros::dispatchers;
use crate::icd::platforms;

macro_rules! define {
    ($($_group:ident { $($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)* })*) => {
        dispatchers! {
            Libraries;
            $($($name($($argument: $type),*) -> $result,
                Slot::$name as u8, const { if_null(&[$(stringify!($type)),*]) };)*)*
        }
    };
}

with_extensions!(with_functions define);

/// OpenCL on the drivers that the built-in loader has.
pub(super) fn opencl() -> OpenCl {
    // SAFETY: each dispatcher is the OpenCL function of its name.
    let functions = unsafe { Functions::fill(&mut |name| BuiltIn::find(name.to_bytes())) };
    OpenCl { functions, path: file_of(platforms::first_entry_point()) }
}
