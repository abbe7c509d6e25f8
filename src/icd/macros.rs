//! The part of the built-in loader that each OpenCL function has for itself.

/// A call's [`Key`](super::dispatch::Key), from the function's name and arguments. It expands to unsafe code.
///
/// `$if_null` is the status for a null first argument, and `$all` implements `Dispatchers`.
macro_rules! key {
    (own $function:expr) => {
        $crate::icd::dispatch::Key { handle: $function as *mut u8, if_null: 0 }
    };
    (clGetPlatformIDs $($_:tt)*) => {
        $crate::icd::macros::key!(own $crate::icd::platforms::platform_ids)
    };
    (clUnloadCompiler $($_:tt)*) => {
        $crate::icd::macros::key!(own $crate::icd::dispatch::unload_compiler)
    };
    (clGetExtensionFunctionAddress $_arguments:tt $_:expr, $all:ty) => {
        $crate::icd::macros::key!(own $crate::icd::extensions::address::<$all>)
    };
    (clGetExtensionFunctionAddressForPlatform $_arguments:tt $_:expr, $all:ty) => {
        $crate::icd::macros::key!(own $crate::icd::extensions::address_for_platform::<$all>)
    };
    (clCreateContext($_properties:ident $count:ident $devices:ident $($_rest:ident)*) $($_:tt)*) => {
        $crate::icd::dispatch::Key::first_of($count, $devices as _, $crate::icd::abi::CL_INVALID_DEVICE)
    };
    (clWaitForEvents($count:ident $events:ident) $($_:tt)*) => {
        $crate::icd::dispatch::Key::first_of($count, $events as _, $crate::icd::abi::CL_INVALID_EVENT)
    };
    (clCreateContextFromType($properties:ident $($_rest:ident)*) $($_:tt)*) => {
        $crate::icd::dispatch::Key::platform_in($properties as _)
    };
    (clGetGLContextInfoKHR($properties:ident $($_rest:ident)*) $($_:tt)*) => {
        $crate::icd::dispatch::Key::platform_in($properties as _)
    };
    ($_name:ident($handle:ident $($_rest:ident)*) $if_null:expr, $_all:ty) => {
        $crate::icd::dispatch::Key { handle: $handle as *mut u8, if_null: $if_null }
    };
}

/// Returns from an OpenCL function with a status, in that function's own way. It expands to unsafe code.
macro_rules! fail {
    ($status:expr, $($argument:ident)*) => {{
        let _last = ();
        $(let _last = $argument;)*
        return $crate::icd::dispatch::Failure::failure($status, _last);
    }};
}

/// Defines the type `BuiltIn`, whose `Dispatchers::find` has the listed functions.
///
/// Each comes with its slot and the status for a null first argument.
macro_rules! dispatchers {
    ($system:ty; $($name:ident($($argument:ident: $type:ty),*) -> $result:ty, $slot:expr, $if_null:expr;)*) => {
        pub struct BuiltIn;

        $(#[allow(non_snake_case)]
        unsafe extern "system" fn $name($($argument: $type),*) -> $result {
            type Function = unsafe extern "system" fn($($type),*) -> $result;
            // SAFETY: the caller keeps OpenCL's rules, and the address is this function of a driver.
            unsafe {
                let key = $crate::icd::macros::key!($name($($argument)*) $if_null, BuiltIn);
                let function = $crate::icd::dispatch::shortcut(key, $slot);
                if function as usize != 0 {
                    return core::mem::transmute::<*mut u8, Function>(function)($($argument),*);
                }
                let name = concat!(stringify!($name), "\0") as *const str as _;
                let target = $crate::icd::dispatch::route::<$system>(key, $slot, name);
                if target.address as usize == 0 {
                    $crate::icd::macros::fail!(target.status, $($argument)*)
                }
                core::mem::transmute::<*mut u8, Function>(target.address)($($argument),*)
            }
        })*

        impl $crate::icd::extensions::Dispatchers for BuiltIn {
            fn find(name: &[u8]) -> *mut u8 {
                let is = |known: &str| {
                    known.len() == name.len() && $crate::icd::buffer::ends_with(name, known.as_bytes())
                };
                $(if is(stringify!($name)) {
                    return $name as *mut u8;
                })*
                core::ptr::null_mut()
            }
        }
    };
}

pub(crate) use {dispatchers, fail, key};
