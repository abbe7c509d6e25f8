//! Follows a process and its descendants from one system call to the next, with `ptrace`.

use std::ffi::CStr;
use std::fs::{File, read_link};
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use libc::{c_int, c_long, pid_t};

use super::protocol::CallPurpose;

/// Linux 5.3 and later describe a system call in the same way on every architecture.
const GET_SYSCALL_INFO: c_long = 0x420e;
const ENTRY: u8 = 1;
const EXIT: u8 = 2;

#[cfg(target_pointer_width = "64")]
const MMAP: c_long = libc::SYS_mmap;
#[cfg(target_pointer_width = "32")]
const MMAP: c_long = libc::SYS_mmap2;

const OPTIONS: c_int = libc::PTRACE_O_TRACESYSGOOD
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACEEXEC
    | libc::PTRACE_O_EXITKILL;
/// The stop signal of a system call, under `PTRACE_O_TRACESYSGOOD`.
const AT_SYSTEM_CALL: c_int = libc::SIGTRAP | 0x80;

/// The kernel's `ptrace_syscall_info`.
#[repr(C)]
#[derive(Default)]
struct SyscallInfo {
    stage: u8,
    architecture: u32,
    instruction_and_stack: [u64; 2],
    /// The call's number at its entry, and its result at its exit.
    value: i64,
    arguments: [u64; 6],
}

/// A thread that is stopped at the entry or the exit of a system call.
pub struct Stop {
    pub thread: pid_t,
    info: SyscallInfo,
}

pub enum Then {
    Follow,
    /// It stops at no call until it gets a signal, or starts a thread or a program.
    Skip,
    /// The thread runs free from here on, as do the threads and processes that it starts.
    Release,
}

/// Gives the process, which waits at its first system call for [`follow`]. `None` where tracing is forbidden.
pub fn start(mut command: Command) -> Option<pid_t> {
    let ask_to_be_traced = || match ptrace(libc::PTRACE_TRACEME as c_long, 0, 0) {
        0 => Ok(()),
        _ => Err(std::io::Error::last_os_error()),
    };
    // SAFETY: between `fork` and `exec` it makes one system call, and allocates nothing.
    let process = unsafe { command.pre_exec(ask_to_be_traced) }.spawn().ok()?.id() as pid_t;
    // A seccomp filter may have killed it for asking.
    wait().filter(|(_, status)| libc::WIFSTOPPED(*status))?;
    ptrace(libc::PTRACE_SETOPTIONS as c_long, process, OPTIONS);
    ptrace(libc::PTRACE_SYSCALL as c_long, process, 0);
    Some(process)
}

/// Gives the status of the first process to end that `is_last`, or `None` once no descendant is left.
pub fn follow(
    is_last: impl Fn(pid_t) -> bool,
    mut at_call: impl FnMut(&Stop) -> Then,
) -> Option<ExitStatus> {
    loop {
        let (thread, status) = wait()?;
        let (then, signal) = match libc::WSTOPSIG(status) {
            _ if !libc::WIFSTOPPED(status) && is_last(thread) => {
                return Some(ExitStatus::from_raw(status));
            }
            _ if !libc::WIFSTOPPED(status) => continue,
            AT_SYSTEM_CALL => (at_call(&Stop::of(thread)), 0),
            // Tracing itself causes these, at a new thread or program.
            libc::SIGSTOP => (Then::Follow, 0),
            libc::SIGTRAP if status >> 16 != 0 => (Then::Follow, 0),
            signal => (Then::Follow, signal),
        };
        let request = match then {
            Then::Follow => libc::PTRACE_SYSCALL,
            Then::Skip => libc::PTRACE_CONT,
            Then::Release => libc::PTRACE_DETACH,
        };
        ptrace(request as c_long, thread, signal);
    }
}

impl Stop {
    fn of(thread: pid_t) -> Self {
        let mut info = SyscallInfo::default();
        let (id, size) = (c_long::from(thread), size_of_val(&info));
        // SAFETY: the kernel writes at most `size` bytes there, and any bytes are valid for the fields.
        unsafe { libc::syscall(libc::SYS_ptrace, GET_SYSCALL_INFO, id, size, &raw mut info) };
        Self { thread, info }
    }

    /// The number of the call that begins here.
    pub fn call(&self) -> Option<c_long> {
        (self.info.stage == ENTRY).then_some(self.info.value as c_long)
    }

    /// The result of the call that ends here. An error is a negative `errno`.
    pub fn result(&self) -> Option<i64> {
        (self.info.stage == EXIT).then_some(self.info.value)
    }

    /// The file whose code this call maps into memory, as the dynamic linker does with a library.
    pub fn mapped_code(&self) -> Option<PathBuf> {
        let [_, _, protection, _, file, _] = self.info.arguments;
        let maps_code = self.call()? == MMAP && protection as c_int & libc::PROT_EXEC != 0;
        maps_code.then(|| read_link(format!("/proc/{}/fd/{}", self.thread, file as c_int)).ok())?
    }

    pub fn named_file(&self) -> Option<(CallPurpose, String)> {
        let (thread, [first, second, third, ..]) = (self.thread, self.info.arguments);
        let (purpose, folder, address) = match self.call()? {
            libc::SYS_openat if third as c_int & libc::O_CREAT != 0 => {
                (CallPurpose::Write, first as c_int, second)
            }
            libc::SYS_mkdirat => (CallPurpose::Write, first as c_int, second),
            #[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "arm"))]
            libc::SYS_mkdir => (CallPurpose::Write, libc::AT_FDCWD, first),
            libc::SYS_openat | libc::SYS_openat2 => (CallPurpose::Open, first as c_int, second),
            libc::SYS_faccessat | libc::SYS_faccessat2 | libc::SYS_statx => {
                (CallPurpose::Look, first as c_int, second)
            }
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            libc::SYS_newfstatat => (CallPurpose::Look, first as c_int, second),
            libc::SYS_execve => (CallPurpose::Execute, libc::AT_FDCWD, first),
            #[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "arm"))]
            libc::SYS_open => (CallPurpose::Open, libc::AT_FDCWD, first),
            #[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "arm"))]
            libc::SYS_access | libc::SYS_stat | libc::SYS_lstat => {
                (CallPurpose::Look, libc::AT_FDCWD, first)
            }
            _ => return None,
        };
        let mut bytes = [0; libc::PATH_MAX as usize];
        File::open(format!("/proc/{thread}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
        let name = CStr::from_bytes_until_nul(&bytes).ok()?.to_string_lossy();
        let base = match folder {
            // With an empty name, the call is about a file that is already open.
            _ if name.is_empty() => return None,
            _ if name.starts_with('/') => return Some((purpose, name.into_owned())),
            libc::AT_FDCWD => read_link(format!("/proc/{thread}/cwd")),
            folder => read_link(format!("/proc/{thread}/fd/{folder}")),
        };
        Some((purpose, base.ok()?.join(&*name).display().to_string()))
    }
}

/// For the requests that take a number and no address.
fn ptrace(request: c_long, thread: pid_t, number: c_int) -> c_long {
    let [thread, address, number] = [thread, 0, number].map(c_long::from);
    // SAFETY: with these requests the kernel touches none of this process's memory.
    unsafe { libc::syscall(libc::SYS_ptrace, request, thread, address, number) }
}

/// The next thread that stops or ends, and its status.
fn wait() -> Option<(pid_t, c_int)> {
    let mut status = 0;
    // SAFETY: the status goes to a valid place.
    let thread = unsafe { libc::waitpid(-1, &mut status, libc::__WALL) };
    (thread > 0).then_some((thread, status))
}
