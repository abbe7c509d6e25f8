//! Where a program looks for the OpenCL loader, and when it may.
//!
//! This file is also compiled into the stand-in, so it must not allocate or be able to panic.

/// Names the one loader to use.
pub const PATH_VARIABLE: &str = "OPENCL_DYLIB_PATH";

/// The function whose presence shows that a library is OpenCL.
pub const WITNESS: &str = "clGetPlatformIDs";

/// A static ELF program has no dynamic linker of its own, and `dlopen` crashes in it.
pub const STATIC_PROGRAM: bool = cfg!(all(
    target_feature = "crt-static",
    unix,
    not(any(target_vendor = "apple", target_os = "cygwin"))
));

/// Why nothing is tried when [`STATIC_PROGRAM`] holds.
pub const STATIC_REASON: &str = "a statically linked program cannot load a library";

/// Windows' own loader.
pub const WINDOWS_LOADER: &str = "OpenCL.dll";

/// `LoadLibraryExW` flag: the program's folder and System32, but not the current folder.
#[cfg(any(windows, target_os = "cygwin"))]
pub const SEARCH_DEFAULT_DIRS: u32 = 0x1000;

/// `LoadLibraryExW` flag: also the library's own folder. It needs an absolute path.
#[cfg(windows)]
pub const SEARCH_DLL_LOAD_DIR: u32 = 0x100;

macro_rules! android_names {
    ($lib:literal) => {
        &[
            "libOpenCL.so",
            "libOpenCL-pixel.so",
            "libOpenCL-car.so",
            concat!("/vendor/", $lib, "/libOpenCL.so"),
            concat!("/vendor/", $lib, "/egl/libGLES_mali.so"),
            concat!("/vendor/", $lib, "/libPVROCL.so"),
        ]
    };
}

/// The names to try, in order.
pub const NAMES: &[&str] = if cfg!(windows) {
    &[WINDOWS_LOADER]
} else if cfg!(target_os = "cygwin") {
    // Cygwin's own loader sees only Cygwin's drivers; the GPU is behind Windows'.
    &[WINDOWS_LOADER, "/usr/bin/cygOpenCL-1.dll"]
} else if cfg!(target_vendor = "apple") {
    // This is no file, only an entry of dyld's cache. A bare name would search the current folder.
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL"]
} else if cfg!(all(target_os = "android", target_pointer_width = "64")) {
    android_names!("lib64")
} else if cfg!(target_os = "android") {
    android_names!("lib")
} else {
    &["libOpenCL.so.1", "libOpenCL.so"]
};

/// Whether the program has rights that its caller lacks, so that the caller must not choose its code.
pub use self::rights::is_privileged;

#[cfg(any(target_os = "linux", target_os = "android"))]
mod rights {
    use core::ffi::c_ulong;

    const AT_SECURE: c_ulong = 23;

    // SAFETY: it has this signature, and takes any value.
    unsafe extern "C" {
        safe fn getauxval(key: c_ulong) -> c_ulong;
    }

    pub fn is_privileged() -> bool {
        getauxval(AT_SECURE) != 0
    }
}

#[cfg(target_vendor = "apple")]
mod rights {
    const RTLD_DEFAULT: isize = -2;

    unsafe extern "C" {
        fn dlsym(library: *mut u8, name: *const u8) -> *mut u8;
    }

    /// Looked up, so that a pared-down SDK that links Rust's own library links this too.
    pub fn is_privileged() -> bool {
        type Question = Option<extern "C" fn() -> i32>;
        // SAFETY: the name ends in a zero, null is `None`, and `issetugid` has this signature.
        let issetugid = unsafe {
            core::mem::transmute::<*mut u8, Question>(dlsym(
                RTLD_DEFAULT as _,
                c"issetugid".as_ptr().cast(),
            ))
        };
        issetugid.is_none_or(|issetugid| issetugid() != 0)
    }
}

#[cfg(all(unix, not(any(target_os = "linux", target_os = "android", target_vendor = "apple"))))]
mod rights {
    // SAFETY: these take nothing and cannot fail.
    unsafe extern "C" {
        #[cfg(not(any(target_os = "haiku", target_os = "hurd", target_os = "nto")))]
        safe fn issetugid() -> i32;
        safe fn getuid() -> u32;
        safe fn geteuid() -> u32;
        safe fn getgid() -> u32;
        safe fn getegid() -> u32;
    }

    pub fn is_privileged() -> bool {
        #[cfg(not(any(target_os = "haiku", target_os = "hurd", target_os = "nto")))]
        if issetugid() != 0 {
            return true;
        }
        getuid() != geteuid() || getgid() != getegid()
    }
}

#[cfg(not(unix))]
mod rights {
    pub fn is_privileged() -> bool {
        false
    }
}
