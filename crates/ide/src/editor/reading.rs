//! The checks in a file, as far as it can be read.

use std::path::Path;

use healthpad_argo::config::{Config, Script};
use healthpad_check::SystemInfo;
use healthpad_manifest::{Diagnostic, Span, TextFile, trees};

use super::scripts::{is_template, script_of_file};
use super::{Preferences, broken};
use crate::lint::expressions::{self, checks_in};
use crate::lint::files::{Format, is_script, looks_like_check, mentions_settings};

#[derive(Default)]
pub struct Reading {
    /// With empty comments in the place of broken YAML, so that its spans are those of the user's text.
    pub file: TextFile,
    /// Where those are.
    pub blanked: Vec<Span>,
    pub is_lua: bool,
    pub scripts: Vec<Script>,
    pub documents: Vec<expressions::Check>,
    /// What is wrong around the checks.
    pub findings: Vec<Diagnostic>,
}

/// One of a file's checks.
#[derive(Clone, Copy)]
pub enum Check<'a> {
    Lua(&'a Script),
    Cel(&'a expressions::Check),
}

impl Reading {
    /// Empty for a file that holds no check, and for a template.
    pub fn of(file: &TextFile, preferences: Preferences) -> Reading {
        match Format::of(file.name()) {
            Format::Lua if is_script(file) => Reading {
                file: file.clone(),
                is_lua: true,
                scripts: vec![script_of_file(file, preferences.open_libs)],
                ..Reading::default()
            },
            Format::Yaml => Reading::of_any_yaml(file).unwrap_or_default(),
            _ => Reading::default(),
        }
    }

    fn of_any_yaml(file: &TextFile) -> Option<Reading> {
        let text = file.text();
        let is_likely = looks_like_check(file);
        if !is_likely && !mentions_settings(text) && checks_in(text).is_empty() {
            return None;
        }
        let mut reading = Reading::of_yaml(file.clone());
        if reading.findings.iter().any(Diagnostic::is_error) {
            let mut errors = trees(text).filter_map(Result::err);
            match errors.next() {
                Some(error) if !is_likely || is_template(file, &error) => return None,
                _ => reading = broken::around_breaks(reading),
            }
        }
        reading.findings.retain(|finding| !finding.is_template);
        Some(reading)
    }

    pub fn of_yaml(file: TextFile) -> Reading {
        let config = Config::read(file.name(), file.text());
        let findings = (!config.is_unrelated()).then(|| config.findings());
        Reading {
            scripts: config.scripts(),
            documents: checks_in(file.text()),
            findings: findings.unwrap_or_default(),
            file,
            ..Reading::default()
        }
    }

    pub fn folder(&self) -> &Path {
        let path = Path::new(self.file.name());
        path.parent().unwrap_or(path)
    }

    pub fn count(&self) -> usize {
        self.scripts.len() + self.documents.len()
    }

    pub fn checks(&self) -> impl Iterator<Item = Check<'_>> {
        let scripts = self.scripts.iter().map(Check::Lua);
        scripts.chain(self.documents.iter().map(Check::Cel))
    }

    /// Without one of its lines, a script would seem to have mistakes that it has not.
    pub fn whole_scripts(&self) -> impl Iterator<Item = &Script> {
        let is_whole = |it: &&Script| self.blanked.is_empty() || !self.is_blanked(&it.extent());
        self.scripts.iter().filter(is_whole)
    }

    /// Whether the user's text differs there from the one that was read.
    pub fn is_blanked(&self, span: &Span) -> bool {
        let mut blanked = self.blanked.iter();
        blanked.any(|it| it.start < span.end && span.start < it.end)
    }

    /// Whether a cursor is in some code, or has only white space between itself and its end.
    pub fn is_within(&self, code: &Span, cursor: usize) -> bool {
        let gap = self.file.text().get(code.end..cursor).unwrap_or_default();
        code.start <= cursor && gap.trim_start().is_empty()
    }
}

impl Check<'_> {
    pub fn system(self) -> &'static SystemInfo {
        match self {
            Check::Lua(_) => healthpad_systems::default(),
            Check::Cel(document) => document.system.info(),
        }
    }

    /// Where to say something of it as a whole.
    pub fn label(self, file: &TextFile) -> Span {
        let start = match self {
            Check::Lua(script) if !script.label.is_empty() => return script.label.clone(),
            Check::Lua(_) => 0,
            Check::Cel(document) => document.span.start,
        };
        let line = file.text()[start..].lines().next().unwrap_or_default();
        start..start + line.len()
    }
}
