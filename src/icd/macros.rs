//! The code that each OpenCL function has for itself.

/// Defines an OpenCL function that passes its call on. `$router` is `dispatch`, or a module like it.
macro_rules! forwarder {
    (
        $(#[$attribute:meta])* $router:ident, $if_null:expr,
        $name:ident($($argument:ident: $type:ty),*) -> $result:ty
    ) => {
        $(#[$attribute])*
        unsafe extern "system" fn $name($($argument: $type),*) -> $result {
            let slot = $crate::api::slots::Slot::$name as usize;
            // SAFETY: the caller keeps OpenCL's rules, and the route leads to the same function.
            unsafe {
                let route = $router::route($crate::icd::macros::first!($($argument)*), slot, $if_null);
                $crate::icd::macros::call!(route, unsafe extern "system" fn($($type),*) -> $result, $($argument)*)
            }
        }
    };
}

/// The same with the router's shortcut in front, which saves 2 ns. The first argument must be an object.
macro_rules! quick_forwarder {
    (
        #[$attribute:meta] $router:ident, $if_null:expr,
        $name:ident($($argument:ident: $type:ty),*) -> $result:ty
    ) => {
        #[$attribute]
        unsafe extern "system" fn $name($($argument: $type),*) -> $result {
            use $crate::icd::abi::Address;
            type Function = unsafe extern "system" fn($($type),*) -> $result;
            $crate::icd::macros::forwarder! {
                #[cold] #[inline(never)] $router, $if_null, $name($($argument: $type),*) -> $result
            }
            let slot = $crate::api::slots::Slot::$name as usize;
            // SAFETY: as for the function above, and the shortcut leads to the same one.
            unsafe {
                match $router::shortcut($crate::icd::macros::first!($($argument)*), slot) {
                    Some(address) => core::mem::transmute::<Address, Function>(address)($($argument),*),
                    None => $name($($argument),*),
                }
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
/// `own::function` hands out none whose first argument is no object.
macro_rules! dispatchers {
    ($forwarder:ident: $($name:ident $parameters:tt -> $result:ty, $if_null:expr;)*) => {
        use $crate::icd::dispatch;

        $($crate::icd::macros::$forwarder! {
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

pub(crate) use {call, dispatchers, first, forwarder, quick_forwarder};
