//! The variables and files whose change must run the build script again.

use std::cell::RefCell;
use std::path::Path;

use super::directive::Directive;

#[derive(Default)]
pub(crate) struct Reruns(RefCell<Vec<Directive>>);

impl Reruns {
    pub fn watch_variable(&self, name: &str) {
        self.add(Directive::RerunIfVariable(name.to_owned()));
    }

    /// Only files are watched: Cargo reruns in every build for a missing path, and walks a folder.
    pub fn watch_file(&self, path: &Path) {
        if let Some(text) = path.to_str().filter(|_| path.is_file()) {
            self.add(Directive::RerunIfFile(text.to_owned()));
        }
    }

    fn add(&self, directive: Directive) {
        let mut directives = self.0.borrow_mut();
        if !directives.contains(&directive) {
            directives.push(directive);
        }
    }

    pub fn directives(&self) -> Vec<Directive> {
        self.0.borrow().clone()
    }
}
