//! Lint and its fixes. An edit changes one script, so what was found in the others is remembered.

use std::collections::HashMap;

use healthpad_argo::config::{Role, Script, with_scripts};
use healthpad_argo::lint::{Example, Shapes, lint};
use healthpad_argo::rewrite;
use healthpad_manifest::{Diagnostic, Edit, Fix, Span};

use super::OpenFile;
use super::nearby::Nearby;
use super::reading::{Check, Reading};

/// For one request. Each is tried out on the whole file.
const MOST_FIXES: usize = 12;

pub struct QuickFix {
    pub finding: Diagnostic,
    /// Its edits are to the file.
    pub fix: Fix,
}

/// With its spans in the script.
type Found = Result<Vec<Diagnostic>, Diagnostic>;

/// All that a script's findings depend on, while the files around it stay as they are.
#[derive(PartialEq, Eq, Hash)]
struct Subject {
    key: String,
    text: String,
    open_libs: bool,
    is_health: bool,
}

#[derive(Default)]
pub struct Memory {
    /// For the scripts of the last text alone.
    found: HashMap<Subject, Found>,
    /// By the scripts' keys.
    examples: HashMap<String, Option<Example>>,
}

impl Memory {
    pub fn lint(&mut self, reading: &Reading, nearby: &Nearby) -> Vec<Diagnostic> {
        let mut earlier = std::mem::take(&mut self.found);
        let mut findings = reading.findings.clone();
        for script in reading.whole_scripts() {
            let subject = Subject::of(script);
            let found = earlier.remove(&subject).unwrap_or_else(|| {
                let example = self.examples.entry(script.key.clone());
                let example = example.or_insert_with(|| example_for(script, reading, nearby));
                let shapes = example.as_ref().map(|it| it as &dyn Shapes);
                lint(script.text.text(), script.options(shapes))
            });
            findings.extend(script.in_file(found.clone()));
            self.found.insert(subject, found);
        }
        let documents = reading.documents.iter();
        findings.extend(documents.flat_map(|document| document.findings(&reading.file)));
        findings.retain(|finding| !finding.is_template);
        for finding in &mut findings {
            finding.file = reading.file.name().into();
        }
        findings.sort_by_cached_key(|it| (it.span().map(|span| span.start), it.rule.clone()));
        // Entries that share a script through an alias have the same findings.
        findings.dedup();
        findings
    }
}

impl Subject {
    fn of(script: &Script) -> Subject {
        Subject {
            key: script.key.clone(),
            text: script.text.text().into(),
            open_libs: script.open_libs,
            is_health: script.role == Role::Health,
        }
    }
}

fn example_for(script: &Script, reading: &Reading, nearby: &Nearby) -> Option<Example> {
    let fixtures = nearby.fixtures_of(reading, Check::Lua(script));
    let schema = nearby.schema_for(script, &fixtures);
    let resource = fixtures.first().map(|it| it.resources[0].clone());
    (schema.is_some() || resource.is_some()).then(|| Example {
        resource: resource.unwrap_or_default(),
        schema,
    })
}

impl OpenFile {
    /// The fixes for the findings on the lines of a span.
    pub fn quick_fixes(&self, span: Span) -> Vec<QuickFix> {
        let file = &self.reading.file;
        let lines =
            |it: Span| file.locate(it.start..it.start).line..=file.locate(it.end..it.end).line;
        let asked = lines(span);
        let is_asked = |span: Span| {
            let own = lines(span);
            own.start() <= asked.end() && asked.start() <= own.end()
        };
        let mut offers: Vec<(usize, Diagnostic, &Fix)> = Vec::new();
        for (position, script) in self.reading.scripts.iter().enumerate() {
            let Some(Ok(found)) = self.memory.found.get(&Subject::of(script)) else {
                continue;
            };
            let both = script.in_file(Ok(found.clone())).into_iter().zip(found);
            for (placed, own) in both.filter(|(it, _)| it.span().is_some_and(is_asked)) {
                let is_new = offers.iter().all(|(_, other, _)| *other != placed);
                if is_new && !placed.is_template && offers.len() < MOST_FIXES {
                    offers.extend(own.fixes.iter().map(|fix| (position, placed.clone(), fix)));
                }
            }
        }
        let quick_fix = |(position, finding, fix): (usize, Diagnostic, &Fix)| {
            let edits = self.edits_in_file(position, fix)?;
            let fix = Fix {
                edits,
                ..fix.clone()
            };
            Some(QuickFix { finding, fix })
        };
        offers.into_iter().filter_map(quick_fix).collect()
    }

    /// None if YAML has no safe way to say the fixed script.
    fn edits_in_file(&self, position: usize, fix: &Fix) -> Option<Vec<Edit>> {
        let Reading { file, scripts, .. } = &self.reading;
        if self.reading.is_lua {
            return Some(fix.edits.clone());
        }
        let fixed = fix.apply(scripts[position].text.text());
        let (text, refused) = with_scripts(file.name(), file.text(), &[(position, fixed)]);
        let edits = edits_between(file.text(), &text);
        let is_safe = !edits.iter().any(|it| self.reading.is_blanked(&it.span));
        (is_safe && refused.is_empty()).then_some(edits)
    }
}

/// Small edits, which leave an editor's cursor in place however long the file is.
pub fn edits_between(before: &str, after: &str) -> Vec<Edit> {
    fn alike<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        let same = pairs.take_while(|(old, new)| old == new);
        same.map(|(line, _)| line.len()).sum()
    }
    let head = alike(
        before
            .split_inclusive('\n')
            .zip(after.split_inclusive('\n')),
    );
    let (old, new) = (&before[head..], &after[head..]);
    let last_first = |text| str::split_inclusive(text, '\n').rev();
    let tail = alike(last_first(old).zip(last_first(new)));
    let mut edits = rewrite::edits(&old[..old.len() - tail], &new[..new.len() - tail]);
    for edit in &mut edits {
        edit.span = head + edit.span.start..head + edit.span.end;
    }
    edits
}
