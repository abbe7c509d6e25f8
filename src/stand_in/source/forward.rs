//! One OpenCL function, as a jump through a slot that its first call fills.

/// `$slot` and `$if_null` are as for `dispatchers!`. `generate` imports what this uses.
macro_rules! forward {
    ($name:ident($($argument:ident: $type:ty),*) -> $result:ty, $slot:literal, $if_null:literal $(, $import:literal)?) => {
        const _: () = {
            type Function = unsafe extern "system" fn($($type),*) -> $result;

            static SLOT: Slot = Slot::empty();

            #[unsafe(no_mangle)]
            pub unsafe extern "system" fn $name($($argument: $type),*) -> $result {
                // SAFETY: the name ends in a zero, every address is that of a function of that name,
                // and the caller keeps OpenCL's rules, for that function and for its failure.
                unsafe {
                    let mut function = SLOT.get();
                    if function as usize != 0 {
                        return transmute::<*mut u8, Function>(function)($($argument),*);
                    }
                    unlikely();
                    let key = key!($name($($argument)*) $if_null, BuiltIn);
                    function = shortcut(key, $slot);
                    if function as usize != 0 {
                        return transmute::<*mut u8, Function>(function)($($argument),*);
                    }
                    let name = concat!(stringify!($name), "\0") as *const str as _;
                    let mut saved = ($($argument,)*);
                    let target = find(key, $slot, name, &SLOT, &raw mut saved as _);
                    let ($($argument,)*) = saved;
                    if target.address as usize == 0 {
                        fail!(target.status, $($argument)*)
                    }
                    transmute::<*mut u8, Function>(target.address)($($argument),*)
                }
            }

            $(
                #[unsafe(export_name = $import)]
                pub static IMPORT: Function = $name;
            )?
        };
    };
}

/// Keeps a shared library that C code makes from the archive from exporting these functions.
/// Rust has stable assembly for these processors only.
macro_rules! hide {
    ($names:literal) => {
        #[cfg(all(
            unix,
            not(any(target_vendor = "apple", target_os = "cygwin")),
            any(
                target_arch = "x86",
                target_arch = "x86_64",
                target_arch = "arm",
                target_arch = "aarch64",
                target_arch = "riscv32",
                target_arch = "riscv64",
                target_arch = "loongarch64",
                target_arch = "s390x"
            )
        ))]
        core::arch::global_asm!(concat!(".hidden ", $names));
    };
}
