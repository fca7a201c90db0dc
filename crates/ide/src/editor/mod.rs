//! A file that is open in an editor, with everything at its place in that file.
//!
//! `reading` finds the checks in it, and `nearby` the fixtures and CRDs around it. Only a [`Trial`]
//! runs a check, so that nothing else here can take long.

mod assist;
mod broken;
mod findings;
mod nearby;
mod playground;
mod positions;
mod reading;
pub(crate) mod scripts;
mod trial;

use std::path::Path;
use std::sync::Arc;

use healthpad_check::{Files, Release};
use healthpad_document::recognise::is_yaml;
use healthpad_manifest::{Diagnostic, TextFile};

pub use findings::{QuickFix, edits_between};
pub use playground::{Playground, Target};
pub use positions::Positions;
pub use trial::{Failure, Lens, Trial, Tried};

use findings::Memory;
use nearby::Nearby;
use reading::Reading;

#[derive(Clone, Copy, Default)]
pub struct Preferences {
    /// For a script of its own. One in a configuration keeps its `useOpenLibs`.
    pub open_libs: bool,
    /// Of Argo CD.
    pub release: Option<Release>,
}

pub struct OpenFile {
    preferences: Preferences,
    reading: Reading,
    nearby: Arc<Nearby>,
    has_looked_around: bool,
    memory: Memory,
    findings: Vec<Diagnostic>,
}

impl OpenFile {
    /// It is empty until its first [`OpenFile::update`].
    pub fn new(preferences: Preferences) -> OpenFile {
        OpenFile {
            preferences,
            reading: Reading::default(),
            nearby: Arc::default(),
            has_looked_around: false,
            memory: Memory::default(),
            findings: Vec::new(),
        }
    }

    /// Takes the file's new text. Its name is its path among `files`.
    pub fn update(&mut self, file: &TextFile, files: &dyn Files) {
        self.reading = Reading::of(file, self.preferences);
        if self.reading.count() > 0 && !self.has_looked_around {
            self.nearby = Arc::new(Nearby::gather(files, &self.reading));
            (self.has_looked_around, self.memory) = (true, Memory::default());
        }
        self.findings = self.memory.lint(&self.reading, &self.nearby);
    }

    /// Whether another file may be one of its fixtures, suites or CRDs.
    pub fn may_draw_on(&self, name: &str) -> bool {
        let tops = nearby::tops(&self.reading);
        is_yaml(name) && tops.iter().any(|top| Path::new(name).starts_with(top))
    }

    /// Has the next update read the files around it again.
    pub fn forget_other_files(&mut self) {
        self.has_looked_around = false;
    }

    /// Whether there is anything to say of it.
    pub fn holds_check(&self) -> bool {
        self.reading.count() > 0 || !self.findings.is_empty()
    }

    /// In the order of the text.
    pub fn findings(&self) -> &[Diagnostic] {
        &self.findings
    }
}
