//! `opencl-link devices`.

use std::time::Duration;

use serde_json::json;

use super::output::{self, Exit, LABEL};
use crate::doctor::child::{self, DeviceFacts, Ending, Job};
use crate::text::printable;

const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(&Arguments { json }: &Arguments) -> Exit {
    let spinner = output::spinner().with_message("asking the drivers");
    let seen = child::run(&Job::Loader { test: false }, &[], TIMEOUT);
    drop(spinner);

    let error = match &seen.ending {
        Ending::Finished => seen.error.clone(),
        ending => Some(format!("a driver {ending}. `opencl-link doctor` finds which.")),
    };
    let text = if json {
        output::json(
            &json!({ "platforms": seen.platforms, "devices": seen.devices, "error": error }),
        )
    } else {
        let mut rows =
            vec![["#", "TYPE", "NAME", "OPENCL", "DRIVER", "MEMORY", "IMAGES"].map(str::to_owned)];
        rows.extend(seen.devices.iter().enumerate().map(|(index, device)| cells(index, device)));
        let lines = aligned(&rows);
        let mut text = String::new();
        for (index, platform) in seen.platforms.iter().enumerate() {
            text += &format!(
                "{LABEL}{}{LABEL:#} ({})\n",
                printable(&platform.name),
                printable(&platform.version)
            );
            let own = seen.devices.iter().zip(&lines[1..]);
            let own: String = own
                .filter(|(device, _)| device.platform_index == index)
                .map(|(_, line)| line.as_str())
                .collect();
            text += if own.is_empty() { "  no device\n" } else { &own };
        }
        if seen.devices.is_empty() { text } else { lines[0].clone() + &text }
    };
    let exit = output::finish(&text, if error.is_some() { Exit::Problem } else { Exit::Success });
    error.iter().for_each(|error| output::error(error));
    exit
}

fn cells(index: usize, device: &DeviceFacts) -> [String; 7] {
    [
        index.to_string(),
        device.kind.to_string(),
        printable(&device.name),
        printable(device.version.split(' ').nth(1).unwrap_or(&device.version)),
        printable(&device.driver_version),
        format!("{:.1} GiB", device.memory as f64 / f64::from(1 << 30)),
        if device.images { "yes" } else { "no" }.to_owned(),
    ]
}

fn aligned(rows: &[[String; 7]]) -> Vec<String> {
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(80)
    };
    let line = |row: &[String; 7]| {
        let cells =
            row.iter().enumerate().map(|(column, cell)| format!("  {cell:<0$}", width(column)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
