//! The variables and files whose change must run the build script again.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use super::directive::Directive;

#[derive(Default)]
pub(crate) struct Reruns {
    variables: RefCell<BTreeSet<String>>,
    files: RefCell<BTreeSet<String>>,
}

impl Reruns {
    pub fn watch_variable(&self, name: &str) {
        self.variables.borrow_mut().insert(name.to_owned());
    }

    /// Only files are watched: Cargo reruns in every build for a missing path, and walks a folder.
    pub fn watch_file(&self, path: &Path) {
        if let Some(text) = path.to_str().filter(|_| path.is_file()) {
            self.files.borrow_mut().insert(text.to_owned());
        }
    }

    pub fn directives(&self) -> Vec<Directive> {
        let (variables, files) = (self.variables.borrow(), self.files.borrow());
        let variables = variables.iter().cloned().map(Directive::RerunIfVariable);
        variables.chain(files.iter().cloned().map(Directive::RerunIfFile)).collect()
    }
}
