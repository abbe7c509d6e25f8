//! The report as text for a terminal.

use super::facts::{DeviceFacts, Ending, Test, Verdict};
use super::finding::Severity;
use super::report::{ADVICE, Diagnosis, DriverEntry, FindingEntry, LoaderEntry, NamedLibrary};
use crate::command::output::{BAD, GOOD, LABEL, WARN, row};
use crate::text::printable;

pub fn of(report: &Diagnosis) -> String {
    let loader = |loader: &LoaderEntry| format!("{} ({})", printable(&loader.path), loader.kind);
    let mut text = match &report.build_line {
        Some(line) => row(LABEL, "build", line),
        None => row(BAD, "build", "would fail"),
    };
    let failure = report.program.as_ref().and_then(|program| program.failure.as_ref());
    if let Some(program) = &report.program {
        let (style, ending) = failure.map_or((LABEL, "ran"), |failure| (BAD, failure));
        text += &row(style, "program", &printable(format!("{}: {ending}", program.command[0])));
        text.extend(
            program
                .output
                .iter()
                .map(|line| row(LABEL, "", &printable(format!("  printed: {line}")))),
        );
    }
    text += &match &report.loader {
        Some(entry) => row(LABEL, "loader", &loader(entry)),
        None => row(BAD, "loader", "none loaded"),
    };
    for other in &report.other_loaders {
        text += &row(LABEL, "", &format!("also installed: {}", loader(other)));
    }
    text.extend(report.search.iter().map(|place| row(LABEL, "looks in", place)));
    text.extend(report.layers.iter().map(|layer| row(LABEL, "layer", &title(layer))));
    text.extend(report.drivers.iter().map(driver_row));
    text.extend(report.devices.iter().enumerate().map(device_rows));
    text.extend(report.notes.iter().map(|note| row(LABEL, "note", note)));
    text.extend(report.findings.iter().map(finding_rows));
    text + &match report.findings.iter().filter(|f| f.severity == Severity::Problem).count() {
        0 if failure.is_some() && !report.findings.is_empty() => {
            format!(
                "\n{WARN}The program failed. OpenCL has no fault but the warnings above.{WARN:#}\n"
            )
        }
        0 if failure.is_some() => {
            format!("\n{WARN}The program failed, and no fault of OpenCL explains that.{WARN:#}\n")
        }
        0 if report.program.as_ref().is_some_and(|it| !it.is_examined) => format!(
            "\n{WARN}The program was not seen to use it, but this shell's OpenCL works.{WARN:#}\n"
        ),
        0 => format!("\n{GOOD}OpenCL works.{GOOD:#}\n"),
        1 => format!("\n{BAD}1 problem found.{BAD:#}\n"),
        count => format!("\n{BAD}{count} problems found.{BAD:#}\n"),
    }
}

fn title(named: &NamedLibrary) -> String {
    format!("{} ({})", printable(&named.library), named.origin)
}

fn driver_row(driver: &DriverEntry) -> String {
    let (style, mut state) = match driver.devices.len() {
        _ if driver.ending != Ending::Finished => (BAD, printable(driver.ending.to_string())),
        _ if !driver.loads => (BAD, "does not load".to_owned()),
        0 => (WARN, "no device".to_owned()),
        1 => (LABEL, "1 device".to_owned()),
        count => (LABEL, format!("{count} devices")),
    };
    if !driver.registered {
        state += ", unseen by the loader";
    }
    row(style, "driver", &format!("{}: {state}", title(&driver.named)))
}

fn device_rows((index, device): (usize, &DeviceFacts)) -> String {
    let DeviceFacts { name, kind, platform, driver_version, tests, .. } = device;
    let remark = device.remark().map(|remark| format!(", {remark}")).unwrap_or_default();
    let title =
        printable(format!("{index}: {name} ({kind}, {platform}, driver {driver_version}){remark}"));
    let mut text = row(LABEL, "device", &title);
    text.extend(tests.iter().map(|test| row(LABEL, "", &test_line(test))));
    if tests.is_empty() { text + &row(LABEL, "", "no test finished") } else { text }
}

fn test_line(test: &Test) -> String {
    let kernel = test.kernel;
    match (test.result, test.compile_milliseconds.zip(test.kernel_milliseconds)) {
        (Verdict::Passed, Some((compiling, running))) => format!(
            "{kernel} {GOOD}passed{GOOD:#} in {:.0} ms (compiling {compiling:.0} ms, the \
             kernel {running:.3} ms)",
            test.milliseconds
        ),
        (Verdict::Skipped, _) => {
            format!(
                "{kernel} {WARN}skipped{WARN:#}: {}",
                printable(test.error.as_deref().unwrap_or_default())
            )
        }
        _ => format!("{kernel} {BAD}failed{BAD:#}"),
    }
}

fn finding_rows(finding: &FindingEntry) -> String {
    let (style, label) = match finding.severity {
        Severity::Problem => (BAD, "problem"),
        Severity::Warning => (WARN, "warning"),
    };
    let mut text = "\n".to_owned() + &row(style, label, finding.code.name());
    text.extend(finding.message.lines().map(|line| match line.strip_prefix(ADVICE) {
        Some(advice) => row(LABEL, "advice", advice),
        None => row(LABEL, "", line),
    }));
    if !finding.fix.is_empty() {
        text += &row(LABEL, "fix", &finding.fix);
    }
    if finding.verified {
        text += &row(GOOD, "verified", "by a trial: with this fix, programs got the device");
    }
    text
}
