//! Keeps a helper crate or a tool from crashing or hanging the build.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::inspect::reason::Reason;

/// The tools answer in milliseconds.
const TIMEOUT: Duration = Duration::from_secs(10);

/// The name of the threads that run the work, for a panic hook to know them by.
pub(crate) const THREAD: &str = "opencl-link helper";

/// Runs the work on a thread of its own, and gives up on it if it panics or takes too long.
pub(super) fn run(work: Box<dyn FnOnce() -> Answer + Send>) -> Result<Answer, Reason> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().name(THREAD.to_owned()).spawn(move || drop(sender.send(work())))?;
    receiver.recv_timeout(TIMEOUT).map_err(|error| {
        Reason::Tool(match error {
            RecvTimeoutError::Timeout => format!("it took more than {} s", TIMEOUT.as_secs()),
            RecvTimeoutError::Disconnected => "its output could not be understood".to_owned(),
        })
    })
}

/// The folders that a tool named, or what it said instead.
pub(super) type Answer = Result<Folders, String>;

#[derive(Default)]
pub(super) struct Folders {
    pub libraries: Vec<std::path::PathBuf>,
    pub includes: Vec<std::path::PathBuf>,
}
