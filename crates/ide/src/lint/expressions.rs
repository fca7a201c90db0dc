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
    /// `file` has the text that the check was found in.
    pub fn findings(&self, file: &TextFile) -> Vec<Diagnostic> {
        let (start, written) = (
            file.locate(self.span.clone()),
            &file.text()[self.span.clone()],
        );
        let margin = match written.starts_with(['{', '[']) {
            true => 0,
            false => start.column as usize - 1,
        };
        let alone = TextFile::new(file.name(), " ".repeat(margin) + written + "\n");
        let check = self.system.load(Sources::bare(Some(alone)));
        let found = check.map_or_else(|error| vec![error], |check| check.diagnostics());
        let offset = |at: usize| (self.span.start + at.saturating_sub(margin)).min(self.span.end);
        let reword = |text: &str| renumbered(text, |line| line.saturating_add(start.line - 1));
        let placed = |finding: Diagnostic| {
            let span = finding.span().unwrap_or_default();
            Diagnostic {
                rule: self.system.info().id.into(),
                location: Some(file.locate(offset(span.start)..offset(span.end))),
                message: reword(&finding.message),
                hint: finding.hint.as_deref().map(reword),
                fixes: Vec::new(),
                ..finding
            }
        };
        found.into_iter().map(placed).collect()
    }
}
