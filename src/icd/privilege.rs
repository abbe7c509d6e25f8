//! Whether the program runs setuid or the like.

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
