//! What differs between systems about starting, ending and being a child.

use std::io;
use std::process::{Child, Command, Stdio};
use std::sync::{Once, RwLock};
use std::thread::Builder;

use super::protocol::{COMMAND, Job};

/// This program, in a process group of its own: Ctrl-C does not reach it, and what it starts can be
/// ended with it. Nothing is written to its input, which closes however this process dies.
pub fn command(job: &Job) -> io::Result<Command> {
    static FIRST_CHILD: Once = Once::new();
    FIRST_CHILD.call_once(keep_exit_statuses);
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

/// A caller that ignores `SIGCHLD` passes that on, and the system then throws exit statuses away.
fn keep_exit_statuses() {
    #[cfg(unix)]
    // SAFETY: this only restores the default, and installs no handler.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL)
    };
}

fn kill_group(_leader: u32) {
    #[cfg(unix)]
    // SAFETY: this only signals the group that one of our children leads.
    unsafe {
        libc::killpg(_leader as libc::pid_t, libc::SIGKILL)
    };
}

/// How the child ended, if it has. What it started is then ended too, so that its pipe closes.
pub fn exit_of(child: &mut Child) -> Option<String> {
    let how = match child.try_wait() {
        Ok(status) => status?.to_string().replace(':', ""),
        Err(error) => error.to_string(),
    };
    kill_group(child.id());
    Some(how)
}

pub fn end_with_descendants(child: &mut Child) {
    kill_group(child.id());
    let _ = child.kill();
    // One that is stuck inside a kernel driver cannot be waited for.
    for _ in 0..2000 {
        if !matches!(child.try_wait(), Ok(None)) {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

pub fn wait_for_parent() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
}

/// Makes a crash quick and quiet, and ends this process when its parent ends.
pub fn become_child() -> io::Result<()> {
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
    Builder::new().spawn(|| {
        wait_for_parent();
        kill_group(std::process::id());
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
