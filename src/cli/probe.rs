//! `opencl-link probe`.

use serde_json::json;

use super::c_flags;
use super::output::{self, Exit, GOOD, LABEL, row};
use crate::api::version::Version;
use crate::error::{Error, ErrorKind};
use crate::host::Host;
use crate::host::mode::Mode;
use crate::probe::config::Config;
use crate::probe::library::{Files, Library};
use crate::probe::summary::{self, Summary};
use crate::text::quote;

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

pub(super) fn run(arguments: &Arguments) -> Exit {
    match answer(arguments) {
        Ok(text) => output::finish(&text, Exit::Success),
        Err(error) => {
            output::error(&error);
            let exit = match (error.kind(), error.variable()) {
                // No variable is at fault, so an argument is.
                (ErrorKind::Misconfigured, None) => Exit::WrongCall,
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
    let library = config.resolve_on(&host)?;

    let (mut flags, mut archive) = (Vec::new(), None);
    if let Some(target) = &library.target {
        if arguments.cflags {
            flags.push(("cflags", c_flags::compiler(&library, target)?));
        }
        if arguments.libs {
            let libs;
            (libs, archive) = c_flags::linker(&host, &library, target)?;
            flags.push(("libs", libs));
        }
    }
    let library = Library { files: Files { archive, ..library.files }, ..library };
    if arguments.json {
        let mut answer = json!(Summary::of(&library));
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

fn to_text(library: &Library) -> String {
    let target = library.target.as_ref().map(|target| target.triple.as_str());
    let mut text = row(LABEL, "target", target.unwrap_or_default());
    text += &row(GOOD, "chosen", &summary::line(library));
    text += &row(LABEL, "headers", &library.headers.to_string());
    for candidate in library.rejected() {
        text += &row(LABEL, "rejected", &candidate.to_string());
    }
    text
}
