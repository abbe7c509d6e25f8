//! What differs between systems about starting, ending and being a child.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::RwLock;
use std::thread::Builder;

#[cfg(unix)]
use rustix::process::{
    Pid, Resource, Rlimit, Signal, kill_current_process_group, kill_process_group, setrlimit,
};

use super::protocol::{COMMAND, Job};

/// This program, in a process group of its own: Ctrl-C does not reach it, and what it starts can be
/// ended with it. Nothing is written to its input, which closes however this process dies.
pub fn command(job: &Job) -> io::Result<Command> {
    let program = std::env::current_exe().map_err(|error| {
        io::Error::new(error.kind(), format!("this program cannot find its own file: {error}"))
    })?;
    let mut command = Command::new(program);
    command.arg(COMMAND).args(job.arguments()).stdin(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP,
    );
    Ok(command)
}

/// Whether the child has ended. On Unix it is not reaped, so its id cannot go to another process yet.
pub fn has_ended(child: &mut Child) -> bool {
    #[cfg(any(target_os = "linux", target_os = "freebsd", target_vendor = "apple"))]
    {
        use rustix::process::{WaitId, WaitIdOptions, waitid};
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
    }
    // Other Unix systems cannot ask without reaping. There the end of the child's output tells.
    #[cfg(not(any(target_os = "linux", target_os = "freebsd", target_vendor = "apple")))]
    return cfg!(windows) && !matches!(child.try_wait(), Ok(None));
}

/// Ends a child that has not been reaped, and all that it started.
pub fn kill(child: &mut Child) {
    #[cfg(unix)]
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    let _ = child.kill();
}

/// Ends the child and reaps it. That frees its id, so this takes the child: nothing can signal it later.
pub fn end(mut child: Child) -> String {
    kill(&mut child);
    // One that is stuck inside a kernel driver cannot be waited for.
    for _ in 0..2000 {
        match child.try_wait() {
            Ok(Some(status)) => return status.to_string().replace(':', ""),
            Ok(None) => std::thread::sleep(std::time::Duration::from_millis(1)),
            Err(error) => return error.to_string(),
        }
    }
    "it does not end".to_owned()
}

/// Lets every library see this one's functions, as it does in a program that is linked to it.
pub fn make_global(_library: &Path) {
    #[cfg(unix)]
    if let Ok(name) = std::ffi::CString::new(_library.as_os_str().as_encoded_bytes()) {
        // SAFETY: the name ends in a zero, and the library is loaded already, so none of its code runs.
        unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_GLOBAL) };
    }
}

pub fn wait_for_parent() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
}

/// Makes a crash quick and quiet, and ends this process when its parent ends.
pub fn become_child() -> io::Result<()> {
    #[cfg(unix)]
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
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
    Builder::new().spawn(|| {
        wait_for_parent();
        #[cfg(unix)]
        let _ = kill_current_process_group(Signal::KILL);
        // Not `exit`, whose handlers could wait for the driver that hangs.
        std::process::abort()
    })?;
    check_room_for_threads()
}

/// A CPU driver starts a thread for each core and a linker, and aborts if a limit forbids that.
fn check_room_for_threads() -> io::Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let gate = RwLock::new(());
    std::thread::scope(|scope| {
        let _closed = gate.write();
        (0..cores.min(8) + 2).try_for_each(|_| {
            Builder::new().stack_size(64 << 10).spawn_scoped(scope, || drop(gate.read())).map(drop)
        })
    })
}
