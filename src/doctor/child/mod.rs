//! Runs everything that touches a driver in a child process, which may crash or hang without harm.

mod protocol;
mod system;
mod worker;

use std::ffi::OsString;
use std::io::{BufRead, BufReader, PipeReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use protocol::Progress;
pub use protocol::{DeviceFacts, Ending, Job, Seen, Verdict};
pub use worker::serve;

/// The hidden subcommand.
pub const COMMAND: &str = "__child";

/// A variable to set, or with `None` to remove.
pub type Change = (&'static str, Option<OsString>);

/// A driver may print without end.
const MAX_LINE_BYTES: u64 = 1 << 20;

pub fn run(job: &Job, changes: &[Change], timeout: Duration) -> Seen {
    let mut seen = Seen::default();
    seen.ending = match start(job, changes) {
        Ok((mut child, pipe)) => {
            let ending = watch(&mut child, pipe, timeout, &mut seen);
            system::end_with_descendants(&mut child);
            ending
        }
        Err(error) => Ending::NotStarted(error.to_string()),
    };
    seen
}

/// Does the work for every item at once, and gives the results in order.
pub fn side_by_side<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::new();
    // More than any machine has drivers, but not a process for each file of a folder full of junk.
    for batch in items.chunks(32) {
        std::thread::scope(|scope| {
            let threads: Vec<_> = batch.iter().map(|item| scope.spawn(|| work(item))).collect();
            for thread in threads {
                results
                    .push(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
        });
    }
    results
}

fn start(job: &Job, changes: &[Change]) -> std::io::Result<(Child, PipeReader)> {
    let (reader, writer) = std::io::pipe()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(COMMAND).args(job.arguments());
    // Nothing is written to the child; it ends itself when that pipe closes, however this process dies.
    command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
    for (name, value) in changes {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    system::give_own_group(&mut command);
    Ok((command.spawn()?, reader))
}

fn watch(child: &mut Child, pipe: PipeReader, timeout: Duration, seen: &mut Seen) -> Ending {
    let (sender, lines) = mpsc::sync_channel(64);
    std::thread::spawn(move || forward_lines(pipe, &sender));
    let (mut deadline, pause) = (Instant::now() + timeout, Duration::from_millis(10));
    let mut status = None;
    while Instant::now() < deadline {
        match (lines.recv_timeout(pause), status) {
            (Ok(line), _) => match seen.take_in(&line) {
                Progress::Done => return Ending::Finished,
                // A driver with many devices, or a slow compiler, is not one that hangs.
                Progress::Step => deadline = Instant::now() + timeout,
                Progress::None => {}
            },
            // It has ended, and a further wait brought no more of its output.
            (Err(_), Some(status)) => return Ending::Crashed(system::describe(status)),
            (Err(error), None) => {
                if error == RecvTimeoutError::Disconnected {
                    std::thread::sleep(pause);
                }
                status = child.try_wait().ok().flatten();
            }
        }
    }
    Ending::TimedOut(timeout)
}

fn forward_lines(pipe: PipeReader, sender: &SyncSender<String>) {
    let mut pipe = BufReader::new(pipe);
    let mut line = Vec::new();
    while matches!(pipe.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line), Ok(1..)) {
        if sender.send(String::from_utf8_lossy(&line).into_owned()).is_err() {
            return;
        }
        line.clear();
    }
}
