//! One OpenCL function, as a jump through a slot that its first call fills.

macro_rules! forward {
    ($name:ident($($argument:ident: $type:ty),*) -> $result:ty, $failure:expr $(, $import:literal)?) => {
        const _: () = {
            type Function = unsafe extern "system" fn($($type),*) -> $result;

            static SLOT: Slot = Slot::new(first as *mut u8);

            #[unsafe(no_mangle)]
            pub unsafe extern "system" fn $name($($argument: $type),*) -> $result {
                // SAFETY: the slot holds `first` or the loader's function of this name.
                unsafe { transmute::<*mut u8, Function>(SLOT.get())($($argument),*) }
            }

            unsafe extern "system" fn first($($argument: $type),*) -> $result {
                // SAFETY: the caller keeps OpenCL's rules, for the real function and for its failure.
                unsafe {
                    match SLOT.fill(concat!(stringify!($name), "\0") as *const str as *const u8) {
                        true => transmute::<*mut u8, Function>(SLOT.get())($($argument),*),
                        false => $failure,
                    }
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
