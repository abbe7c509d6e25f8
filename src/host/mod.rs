//! The build machine as one value, which tests replace.

pub(crate) mod environment;
mod log;
pub(crate) mod reruns;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use self::environment::Environment;
use self::log::Log;
use self::reruns::Reruns;
use crate::cache::Cache;
use crate::paths::absolute;
use crate::target::{System, Target};
use crate::text::trimmed;

pub(crate) struct Host {
    pub env: Environment,
    pub reruns: Rc<Reruns>,
    pub log: Log,
    /// `None` on a machine that has no OpenCL itself.
    pub machine: Option<Target>,
    /// The real paths of files that an earlier `opencl-link sdk` wrote, which no search may find.
    pub own_copies: Vec<PathBuf>,
    /// What the released command brings with it.
    #[cfg(feature = "build")]
    pub packed: Option<&'static crate::packed::Packed>,
    /// Where a simulated machine's `/` is. Such a machine runs no tools.
    simulated_root: Option<PathBuf>,
}

impl Host {
    pub fn build_script() -> Self {
        Self::new(environment::of_process(), true, None)
    }

    /// For code that may or may not be a build script.
    pub fn detected() -> Self {
        let variables = environment::of_process();
        let under_cargo = environment::is_build_script(&variables);
        Self::new(variables, under_cargo, None)
    }

    pub fn command_line() -> Self {
        Self::new(environment::of_process(), false, None)
    }

    /// A machine whose files lie under `root`. The variable `HOST` says what kind it is.
    #[cfg(any(test, fuzzing))]
    pub fn simulated(root: &Path, variables: Vec<(String, OsString)>) -> Self {
        Self::new(variables, true, Some(root.to_owned()))
    }

    fn new(variables: Vec<(String, OsString)>, under_cargo: bool, root: Option<PathBuf>) -> Self {
        let reruns = Rc::default();
        let env = Environment::new(variables, under_cargo, Rc::clone(&reruns));
        let machine = Target::parse(&env.host_triple()).ok();
        Self {
            env,
            reruns,
            log: Log::default(),
            machine,
            own_copies: Vec::new(),
            #[cfg(feature = "build")]
            packed: crate::packed::IN_THIS_COMMAND.get().copied(),
            simulated_root: root,
        }
    }

    pub fn triple(&self) -> String {
        self.env.host_triple()
    }

    /// Whether the machine's own folders can hold libraries for the target, whatever the architecture.
    pub fn shares_system_with(&self, target: &Target) -> bool {
        self.machine.as_ref().is_some_and(|machine| {
            machine.system == target.system
                || machine.system.is_windows() && target.system.is_windows()
        })
    }

    /// Whether the target's programs are this machine's own.
    pub fn is_native(&self, target: &Target) -> bool {
        let same_architecture = |machine: &Target| machine.architecture == target.architecture;
        self.shares_system_with(target) && self.machine.as_ref().is_some_and(same_architecture)
    }

    pub fn is(&self, system: System) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.system == system)
    }

    pub fn is_own_copy(&self, file: &Path) -> bool {
        !self.own_copies.is_empty()
            && file.canonicalize().is_ok_and(|real| self.own_copies.contains(&real))
    }

    pub fn runs_tools(&self) -> bool {
        self.simulated_root.is_none()
    }

    /// A well-known absolute path on this machine.
    pub fn fixed(&self, path: &str) -> PathBuf {
        match &self.simulated_root {
            Some(root) => root.join(path.trim_start_matches('/')),
            None => PathBuf::from(path),
        }
    }

    /// Where generated files go.
    pub fn cache(&self) -> Cache {
        if let Some(out_dir) = self.env.out_dir() {
            return Cache::Private(out_dir.join("opencl-link"));
        }
        let in_home = if self.is(System::MacOs) { "Library/Caches" } else { ".cache" };
        let bases = [("XDG_CACHE_HOME", ""), ("LOCALAPPDATA", ""), ("HOME", in_home)];
        Cache::Shared(bases.into_iter().find_map(|(name, below)| {
            let base = Path::new(trimmed(self.env.variable(name)?));
            Some(absolute(&base.join(below).join("opencl-link")))
        }))
    }
}
