//! What is known of checks in CEL without a resource.

use healthpad_argo::lint::renumbered;
use healthpad_check::{Sources, System};
use healthpad_manifest::{Diagnostic, Span, TextFile, Tree, trees};

use crate::Ide;

/// One document of a file. A cluster takes each by itself.
pub struct Check {
    pub system: &'static dyn System,
    pub span: Span,
}

pub fn checks_in(text: &str) -> Vec<Check> {
    let has_clue = |system: &&dyn System| {
        let mut clues = system.info().check.iter().flat_map(|check| check.clues);
        clues.any(|clue| text.contains(clue))
    };
    let all = Ide::without_lua().systems.iter().copied();
    let systems: Vec<_> = all.filter(has_clue).collect();
    if systems.is_empty() {
        return Vec::new();
    }
    let mut checks = Vec::new();
    for document in trees(text).flatten().flat_map(documents) {
        let span = document.span();
        let owners = systems.iter().filter(|system| system.recognises(&document));
        checks.extend(owners.map(|&system| Check {
            system,
            span: span.clone(),
        }));
    }
    checks
}

/// The items of a `List`, or else the document itself.
fn documents(tree: Tree) -> Vec<Tree> {
    let kind = tree.member("kind").map(|kind| kind.value);
    let is_list = kind.is_some_and(|kind| kind.as_str().is_some_and(|it| it.ends_with("List")));
    match tree.member("items").filter(|_| is_list) {
        Some(items) => items.value.items(),
        None => vec![tree],
    }
}

impl Check {
    /// The document in a file of its own. `file` has the text that the check was found in.
    pub fn alone(&self, file: &TextFile) -> TextFile {
        let written = &file.text()[self.span.clone()];
        TextFile::new(file.name(), " ".repeat(self.margin(file)) + written + "\n")
    }

    pub fn load(&self, file: &TextFile) -> Result<Box<dyn healthpad_check::Check>, Diagnostic> {
        self.system.load(Sources::bare(Some(self.alone(file))))
    }

    /// Where a span of [`Check::alone`] is in `file`.
    pub fn in_file(&self, file: &TextFile, span: Span) -> Span {
        let margin = self.margin(file);
        let offset = |at: usize| (self.span.start + at.saturating_sub(margin)).min(self.span.end);
        offset(span.start)..offset(span.end)
    }

    fn margin(&self, file: &TextFile) -> usize {
        match file.text()[self.span.clone()].starts_with(['{', '[']) {
            true => 0,
            false => file.locate(self.span.clone()).column as usize - 1,
        }
    }

    pub fn findings(&self, file: &TextFile) -> Vec<Diagnostic> {
        let (start, check) = (file.locate(self.span.clone()), self.load(file));
        let found = check.map_or_else(|error| vec![error], |check| check.diagnostics());
        let reword = |text: &str| renumbered(text, |line| line.saturating_add(start.line - 1));
        let placed = |finding: Diagnostic| {
            let span = finding.span().unwrap_or_default();
            Diagnostic {
                rule: self.system.info().id.into(),
                location: Some(file.locate(self.in_file(file, span))),
                message: reword(&finding.message),
                hint: finding.hint.as_deref().map(reword),
                fixes: Vec::new(),
                ..finding
            }
        };
        found.into_iter().map(placed).collect()
    }
}
