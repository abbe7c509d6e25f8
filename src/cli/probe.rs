//! `opencl-link probe`.

use serde_json::json;

use super::c_flags;
use super::output::{self, Exit, LABEL, row};
use super::selection::{self, Selection};
use crate::error::Error;
use crate::host::Host;
use crate::probe::summary::Summary;
use crate::text::quote;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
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
    selection::finish(answer(arguments), arguments.json)
}

fn answer(arguments: &Arguments) -> Result<String, Error> {
    let host = Host::command_line();
    let library = match arguments.libs {
        true => arguments.selection.resolve_and_build(&host)?,
        false => arguments.selection.resolve(&host)?,
    };
    let mut flags = Vec::new();
    if let Some(target) = &library.target {
        if arguments.cflags {
            flags.push(("cflags", c_flags::compiler(&library, target)?));
        }
        if arguments.libs {
            flags.push(("libs", c_flags::linker(&host, &library, target)));
        }
    }
    if arguments.json {
        let mut answer = json!(Summary::of(&library));
        for (key, flags) in flags {
            answer[key] = flags.into();
        }
        return Ok(output::json(&answer));
    }
    selection::print_warnings(&library);
    if flags.is_empty() {
        let rejected = library.rejected().iter();
        let rejected = rejected.map(|candidate| row(LABEL, "rejected", &candidate.to_string()));
        return Ok(selection::rows(&library) + &String::from_iter(rejected));
    }
    let quoted = flags.iter().flat_map(|(_, flags)| flags).map(|flag| quote::flag(flag));
    Ok(Vec::from_iter(quoted).join(" ") + "\n")
}
