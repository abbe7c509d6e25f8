//! Keeps a helper crate or a tool from crashing or hanging the build.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::reason::Reason;

/// The tools answer in milliseconds.
const PATIENCE: Duration = Duration::from_secs(10);

/// The name of the threads that run the work, for a panic hook to know them by.
pub(crate) const THREAD: &str = "opencl-link helper";

/// Runs the work on a thread of its own, and gives up on it if it panics or takes too long.
pub(super) fn run(work: Box<dyn FnOnce() -> Answer + Send>) -> Result<Answer, Reason> {
    // Parking instead of a channel, whose generic code every user's build would have to compile.
    let (caller, start) = (thread::current(), Instant::now());
    let done = Arc::new(AtomicBool::new(false));
    let finished = Arc::clone(&done);
    let helper = thread::Builder::new().name(THREAD.to_owned()).spawn(move || {
        let answer = work();
        finished.store(true, Ordering::Release);
        caller.unpark();
        answer
    })?;
    while !done.load(Ordering::Acquire) && !helper.is_finished() {
        if start.elapsed() > PATIENCE {
            return Err(Reason::Tool(format!("it took more than {} s", PATIENCE.as_secs())));
        }
        thread::park_timeout(Duration::from_millis(20));
    }
    helper.join().map_err(|_| Reason::Tool("its output could not be understood".to_owned()))
}

/// The folders that a tool named, or what it said instead.
pub(super) type Answer = Result<Folders, String>;

#[derive(Default)]
pub(super) struct Folders {
    pub libraries: Vec<std::path::PathBuf>,
    pub includes: Vec<std::path::PathBuf>,
}
