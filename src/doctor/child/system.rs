//! What differs between systems about starting, ending and being a child.

use std::process::{Child, Command, ExitStatus};

/// So that whatever a driver starts can be ended with it.
pub fn give_own_group(_command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(_command, 0);
}

pub fn end_with_descendants(child: &mut Child) {
    #[cfg(unix)]
    // SAFETY: this only signals the group that the child was given.
    unsafe {
        libc::killpg(child.id() as libc::pid_t, libc::SIGKILL)
    };
    let _ = child.kill();
    // One that is stuck inside a kernel driver cannot be waited for.
    for _ in 0..2000 {
        if !matches!(child.try_wait(), Ok(None)) {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

/// Makes a crash quick and quiet, and ends this process when its parent does.
pub fn become_child() {
    #[cfg(unix)]
    // SAFETY: the limit is a valid value, read during the call.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 })
    };
    #[cfg(windows)]
    // SAFETY: this only turns off the dialogs and the debugger that a crash would raise.
    unsafe {
        use windows_sys::Win32::System::Diagnostics::Debug::*;
        unsafe extern "system" fn end(_: *const EXCEPTION_POINTERS) -> i32 {
            EXCEPTION_EXECUTE_HANDLER
        }
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        SetUnhandledExceptionFilter(Some(end));
    }
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        #[cfg(unix)]
        // SAFETY: this only signals the group that is named after this process.
        unsafe {
            libc::killpg(std::process::id() as libc::pid_t, libc::SIGKILL)
        };
        // Not `exit`, whose handlers could wait for the driver that hangs.
        std::process::abort()
    });
}

pub fn describe(status: ExitStatus) -> String {
    status.to_string().replace(':', "")
}
