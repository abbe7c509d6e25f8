//! The names under which a program looks for the ICD loader.
//!
//! This file is also compiled into the stand-in, so it must not allocate or be able to panic.

/// Names the one loader to use.
pub const PATH_VARIABLE: &str = "OPENCL_DYLIB_PATH";

/// The function whose presence shows that a library is OpenCL.
pub const PROBE_SYMBOL: &str = "clGetPlatformIDs";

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
