//! What `probe`, `sdk` and `exec` share: the flags that select a library, and how a failure ends.

use serde_json::json;

use super::output::{self, Exit, GOOD, LABEL, row};
use crate::api::version::Version;
use crate::error::{Error, ErrorKind};
use crate::host::Host;
use crate::mode::Mode;
use crate::probe::config::Config;
use crate::probe::library::Library;
use crate::probe::request::{Consumer, Purpose, Toolchain};
use crate::probe::summary;

#[derive(Clone, Debug, clap::Args)]
pub struct Selection {
    /// A target triple, as Rust or GCC spells it [default: this machine]
    #[arg(long, value_name = "T")]
    pub target: Option<String>,
    /// link: link an installed library; runtime: load OpenCL when the program runs; auto: link if
    /// there is a library. OPENCL_LINK_MODE wins over this [default: auto]
    #[arg(long, value_name = "M")]
    pub mode: Option<Mode>,
    /// Reject libraries and headers older than this
    #[arg(long, value_name = "X.Y")]
    pub min_version: Option<Version>,
}

impl Selection {
    /// What a project gets through an SDK folder.
    pub fn decide(&self, host: &Host, toolchain: Toolchain) -> Result<Library, Error> {
        let library = self.decide_for(host, Consumer::Project(toolchain), Purpose::Link)?;
        self.warn_if_overruled(host, &library);
        Ok(library)
    }

    pub fn warn_if_overruled(&self, host: &Host, library: &Library) {
        if let (Some(flag), Some(target)) = (self.mode, &library.target)
            && let Some((variable, _)) = host.env.setting(target, "OPENCL_LINK_MODE")
            && let mode = library.mode
            && mode != flag
        {
            output::warning(&format!(
                "--mode {flag} has no effect, because {variable}={mode} wins over it. Unset {variable} to use the flag."
            ));
        }
    }

    pub fn decide_for(
        &self,
        host: &Host,
        consumer: Consumer,
        purpose: Purpose,
    ) -> Result<Library, Error> {
        let mut config = Config::new();
        config.mode(self.mode.unwrap_or_default());
        if let Some(target) = &self.target {
            config.target(target);
        }
        if let Some(version) = self.min_version {
            config.min_version(version);
        }
        config.decide(host, consumer, purpose)
    }
}

/// The rows that say what was chosen.
pub fn rows(library: &Library) -> String {
    let target = library.target.as_ref().map(|target| target.triple.as_str());
    row(LABEL, "target", target.unwrap_or_default())
        + &row(GOOD, "chosen", &summary::line(library))
        + &row(LABEL, "headers", &library.headers.to_string())
        + &row(LABEL, "C++", &library.headers.bindings.to_string())
}

pub fn print_warnings(library: &Library) {
    library.warnings().iter().for_each(|warning| output::warning(warning));
}

/// Prints the command's text, or its error.
pub fn finish(result: Result<String, Error>, as_json: bool) -> Exit {
    let error = match result {
        Ok(text) => return output::finish(&text, Exit::Success),
        Err(error) => error,
    };
    output::error(&error);
    let exit = match (error.kind(), error.variable()) {
        // No variable is at fault, so an argument is.
        (ErrorKind::Misconfigured, None) => Exit::WrongCall,
        _ => Exit::Problem,
    };
    let text = as_json.then(|| output::json(&json!({ "error": error.to_string() })));
    output::finish(&text.unwrap_or_default(), exit)
}
