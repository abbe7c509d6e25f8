//! The function table as typed pointers.

use core::ffi::{CStr, c_char, c_void};
use core::mem::transmute;

use crate::api::table::with_functions;
use crate::api::types::*;

macro_rules! pointers {
    ($($since:ident { $($name:ident($($argument:ident: $parameter:ty),*) -> $result:ty;)* })*) => {
        /// Every function of OpenCL 1.0 to 3.1. One that the loader lacks is `None`.
        ///
        /// ```
        /// use opencl_link::runtime::OpenCl;
        ///
        /// let mut count = 0;
        /// if let Ok(opencl) = OpenCl::load()
        ///     && let Some(platform_ids) = opencl.functions().clGetPlatformIDs
        /// {
        ///     // SAFETY: this only asks for the count.
        ///     unsafe { platform_ids(0, std::ptr::null_mut(), &mut count) };
        /// }
        /// println!("{count} platforms");
        /// ```
        #[allow(non_snake_case)]
        #[non_exhaustive]
        pub struct Functions {$($(
            #[doc = concat!("`", stringify!($name), "`, since version `", stringify!($since), "`.")]
            pub $name: Option<unsafe extern "system" fn($($argument: $parameter),*) -> $result>,
        )*)*}

        impl Functions {
            /// Asks `find` for each function by name, in the order of the table.
            ///
            /// # Safety
            /// `find` must give null or that OpenCL function, in code that is never unloaded.
            #[allow(clippy::missing_transmute_annotations)]
            pub(crate) unsafe fn fill(find: &mut dyn FnMut(&CStr) -> *mut u8) -> Self {
                let mut find = |name: &str| find(CStr::from_bytes_until_nul(name.as_bytes()).unwrap_or_default());
                // SAFETY: null is `None`, and the caller vouches for every other address.
                unsafe { Self { $($($name: transmute(find(concat!(stringify!($name), "\0"))),)*)* } }
            }
        }
    };
}

with_functions!(pointers);
