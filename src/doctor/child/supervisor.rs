//! The parent's side: starts a child, collects its report, and ends it.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::protocol::{Event, Job};
use super::system;
use crate::doctor::facts::run::{Ending, Run};

/// A variable to set, or with `None` to remove.
pub type Change = (String, Option<OsString>);

/// A driver may print without end.
const MAX_LINE_BYTES: u64 = 1 << 20;
const MAX_OUTPUT_LINES: usize = 6;
const MAX_OUTPUT_LINE_CHARS: usize = 240;

const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two ticks means that this process was stopped, and is not held against the child.
const MAX_GAP: Duration = Duration::from_millis(250);

/// `timeout` is for each step: a driver with many devices, or a slow compiler, is not one that hangs.
pub fn run(job: &Job, changes: &[Change], timeout: Duration) -> Run {
    let mut report = Report::default();
    let ending = match start(job, changes) {
        Ok((mut child, lines)) => {
            let ending = watch(&mut child, &lines, timeout, &mut report);
            system::end_with_descendants(&mut child);
            ending
        }
        Err(error) => Ending::NotStarted(format!("no child process would start ({error})")),
    };
    let ending = match ending {
        Ending::Crashed(_) | Ending::TimedOut(_) if !report.started => {
            let printed = report.run.output.last().map(|line| format!(": {line}"));
            let printed = printed.unwrap_or_default();
            Ending::NotStarted(format!("a child process {ending} as it started{printed}"))
        }
        ending => ending,
    };
    Run { ending, ..report.run }
}

fn start(job: &Job, changes: &[Change]) -> io::Result<(Child, Receiver<String>)> {
    let (reader, writer) = io::pipe()?;
    let (sender, lines) = mpsc::sync_channel(64);
    std::thread::Builder::new().spawn(move || forward_lines(reader, &sender))?;
    let mut command = system::command(job)?;
    command.stdout(writer.try_clone()?).stderr(writer);
    for (name, value) in changes {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Ok((command.spawn()?, lines))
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

/// A child has crashed only once it has ended and all of its output is read, however late that is.
fn watch(
    child: &mut Child,
    lines: &Receiver<String>,
    timeout: Duration,
    report: &mut Report,
) -> Ending {
    let (mut waited, mut last_tick, mut exit) = (Duration::ZERO, Instant::now(), None);
    while waited < timeout {
        let received = lines.recv_timeout(TICK);
        waited += std::mem::replace(&mut last_tick, Instant::now()).elapsed().min(MAX_GAP);
        match received {
            Ok(line) => match Event::parse(&line) {
                Some(event) => match report.take_in(event) {
                    Some(ending) => return ending,
                    None => waited = Duration::ZERO,
                },
                None => report.keep_output(line.trim()),
            },
            Err(RecvTimeoutError::Disconnected) if exit.is_some() => break,
            Err(error) => {
                exit = exit.or_else(|| system::exit_of(child));
                if error == RecvTimeoutError::Disconnected && exit.is_none() {
                    std::thread::sleep(TICK);
                }
            }
        }
    }
    exit.map_or(Ending::TimedOut(timeout), Ending::Crashed)
}

#[derive(Default)]
struct Report {
    started: bool,
    run: Run,
}

impl Report {
    /// Gives the ending, if the event is one.
    fn take_in(&mut self, event: Event) -> Option<Ending> {
        let run = &mut self.run;
        match event {
            Event::Done => return Some(Ending::Finished),
            Event::CannotStart(why) => return Some(Ending::NotStarted(why)),
            Event::Started => self.started = true,
            Event::Opened(file) => run.file = Some(file.into()),
            Event::NotOpened(error) => run.load_errors.push(error),
            Event::Error(error) => run.error = Some(error),
            Event::Platform(platform) => run.platforms.push(platform),
            Event::Device(device) => run.devices.push(device),
            Event::QueryFailed(query) => run.failed_queries.push(query),
            Event::Testing(device, kernel) => run.unfinished = Some((device, kernel)),
            Event::Tested(device, test) => {
                run.unfinished = None;
                if let Some(device) = run.devices.get_mut(device) {
                    device.tests.push(test);
                }
            }
            Event::Scratch(_) => {}
        }
        None
    }

    fn keep_output(&mut self, line: &str) {
        let output = &mut self.run.output;
        let line = String::from_iter(line.chars().take(MAX_OUTPUT_LINE_CHARS));
        if !line.is_empty() && !output.contains(&line) {
            output.push(line);
        }
        if output.len() > MAX_OUTPUT_LINES {
            output.remove(0);
        }
    }
}
