//! `opencl-link probe`.

use serde_json::{Value, json};

use super::c_flags::{self, slashed};
use super::output::{self, GOOD, LABEL, row};
use super::{Exit, quote};
use crate::error::Cause;
use crate::probe::host::Host;
use crate::text::printable;
use crate::{Config, Error, Library, Mode, Version};

#[derive(clap::Args)]
pub struct Arguments {
    /// A Rust target triple [default: this machine]
    #[arg(long, value_name = "T")]
    target: Option<String>,
    /// auto, link or runtime; OPENCL_LINK_MODE wins over this
    #[arg(long, value_name = "M", default_value_t)]
    mode: Mode,
    /// Pass over libraries older than this
    #[arg(long, value_name = "X.Y")]
    min_version: Option<Version>,
    /// Print the C compiler's flags
    #[arg(long)]
    cflags: bool,
    /// Print the linker's flags
    #[arg(long)]
    libs: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(in crate::cli) fn run(arguments: &Arguments) -> Exit {
    match answer(arguments) {
        Ok(text) => output::finish(&text, Exit::Well),
        Err(error) => {
            output::error(&error);
            let exit = match error.cause() {
                Cause::UnknownTarget { .. } => Exit::WrongCall,
                _ => Exit::Problem,
            };
            let text = arguments.json.then(|| output::json(&json!({ "error": error.to_string() })));
            output::finish(&text.unwrap_or_default(), exit)
        }
    }
}

fn answer(arguments: &Arguments) -> Result<String, Error> {
    let mut config = Config::new();
    config.mode(arguments.mode);
    if let Some(target) = &arguments.target {
        config.target(target);
    }
    if let Some(version) = arguments.min_version {
        config.min_version(version);
    }
    let host = Host::command_line();
    let mut library = config.resolve_on(&host)?;

    let mut flags = Vec::new();
    if let Some(target) = library.target.clone() {
        if arguments.cflags {
            flags.push(("cflags", c_flags::compiler(&library, &target)?));
        }
        if arguments.libs {
            flags.push(("libs", c_flags::linker(&host, &mut library, &target)?));
        }
    }
    if arguments.json {
        let mut answer = to_json(&library);
        for (key, flags) in flags {
            answer[key] = flags.into();
        }
        return Ok(output::json(&answer));
    }
    library.warnings.iter().for_each(|warning| output::warning(warning));
    if flags.is_empty() {
        return Ok(to_text(&library));
    }
    let quoted = flags.iter().flat_map(|(_, flags)| flags).map(|flag| quote::like_pkg_config(flag));
    Ok(Vec::from_iter(quoted).join(" ") + "\n")
}

pub fn to_json(library: &Library) -> Value {
    let rejected = library.rejected().iter();
    let rejected =
        rejected.map(|loser| json!({ "path": slashed(loser.path()), "reason": loser.reason() }));
    json!({
        "target": library.target.as_ref().map(|target| &target.triple),
        "kind": library.kind().to_string(),
        "path": library.path().map(slashed),
        "source": library.source(),
        "version": library.version().to_string(),
        "include_dirs": Vec::from_iter(library.include_dirs().iter().map(|folder| slashed(folder))),
        "rejected": Vec::from_iter(rejected),
        "warnings": library.warnings,
    })
}

/// What was chosen, on one line.
pub fn summary(library: &Library) -> String {
    let (link, kind, version) = (&library.link, library.kind(), library.version());
    match kind {
        crate::Kind::StandIn => format!("{link}, which loads OpenCL when the program runs"),
        _ => format!("{link} ({kind}, OpenCL {version}, from {})", printable(library.source())),
    }
}

fn to_text(library: &Library) -> String {
    let target = library.target.as_ref().map(|target| target.triple.as_str());
    let mut text = row(LABEL, "target", target.unwrap_or_default());
    text += &row(GOOD, "chosen", &summary(library));
    text += &row(LABEL, "headers", &library.headers.to_string());
    for loser in library.rejected() {
        text += &row(LABEL, "rejected", &loser.to_string());
    }
    text
}
