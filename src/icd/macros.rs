//! The code that each OpenCL function has for itself.

/// Defines an OpenCL function that passes its call on. `$router` is `dispatch`, or a module like it.
macro_rules! forwarder {
    (
        #[$attribute:meta] $router:ident, $if_null:expr,
        $name:ident($($argument:ident: $type:ty),*) -> $result:ty
    ) => {
        #[$attribute]
        unsafe extern "system" fn $name($($argument: $type),*) -> $result {
            let slot = $crate::api::slots::Slot::$name as usize;
            let handle = $crate::icd::macros::first!($($argument)*);
            // SAFETY: the caller keeps OpenCL's rules, and the route leads to the same function.
            unsafe {
                let route = $router::route(handle, slot, $if_null);
                $crate::icd::macros::call!(route, unsafe extern "system" fn($($type),*) -> $result, $($argument)*)
            }
        }
    };
}

/// A call's first argument as a `Handle`, which it is in most functions.
macro_rules! first {
    () => {
        core::ptr::null_mut()
    };
    ($first:ident $($_rest:ident)*) => {
        $first as $crate::icd::abi::Handle
    };
}

/// Follows a `Route`: calls the function, or fails in that function's own way. It expands to unsafe code.
macro_rules! call {
    ($route:expr, $function:ty, $($argument:ident)*) => {
        match $route {
            $crate::icd::dispatch::Route { function: Some(address), .. } => {
                core::mem::transmute::<$crate::icd::abi::Address, $function>(address)($($argument),*)
            }
            $crate::icd::dispatch::Route { status, .. } => {
                let _last = ();
                $(let _last = $argument;)*
                $crate::icd::dispatch::Refusal::refusal(status, _last)
            }
        }
    };
}

/// Defines the listed functions, and `dispatcher`. Each comes with its status for a null handle.
macro_rules! dispatchers {
    ($($name:ident $parameters:tt -> $result:ty, $if_null:expr;)*) => {
        use $crate::icd::dispatch;

        $($crate::icd::macros::forwarder! {
            #[allow(non_snake_case)] dispatch, $if_null, $name $parameters -> $result
        })*

        /// The function for a slot, or null.
        pub fn dispatcher(slot: usize) -> *mut u8 {
            $(if slot == $crate::api::slots::Slot::$name as usize {
                return $name as *mut u8;
            })*
            core::ptr::null_mut()
        }
    };
}

pub(crate) use {call, dispatchers, first, forwarder};
