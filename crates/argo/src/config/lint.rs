//! Lints every script in a configuration file, and the keys around them.

use std::collections::HashMap;

use healthpad_manifest::{Diagnostic, Location, Severity};

use super::edit::{self, Change, Respelling};
use super::{Config, Embedded, Entry, Role, Script};
use crate::lint::{self, Fixed, Options, Shapes, only_offer, renumbered};

pub struct Linted {
    pub text: String,
    /// How many fixes were applied.
    pub fixed: usize,
    /// How many health, discovery and action scripts were looked at.
    pub scripts: usize,
    /// At their places in `text`.
    pub findings: Vec<Diagnostic>,
}

/// The findings in a file, after the safe fixes to its health scripts if `fix` is set.
///
/// Fails if nothing in the file can be read as configuration.
pub fn lint(
    name: &str,
    text: &str,
    shapes: Option<&dyn Shapes>,
    fix: bool,
) -> Result<Linted, Diagnostic> {
    let config = Config::read(name, text);
    let is_empty = config.form.is_none() && config.entries.is_empty() && config.warnings.is_empty();
    if let Some(fault) = config.faults.first().filter(|_| is_empty) {
        return Err(fault.clone());
    }
    let options = |entry: &Entry| Options {
        open_libs: entry.open_libs(),
        is_action: false,
        shapes,
    };
    let mended = fix.then(|| mend(name, &config, options)).flatten();
    let (text, config, fixed) = mended.unwrap_or((text.into(), config, 0));

    let scripts = config.scripts();
    let mut findings = config.findings();
    for script in &scripts {
        let found = lint::lint(script.text.text(), script.options(shapes));
        findings.extend(script.in_file(found));
    }
    if fix {
        only_offer(&mut findings);
    }
    findings.sort_by_key(|finding| (finding.span().map(|span| span.start), finding.rule.clone()));
    // Entries that share a script through an alias have the same findings.
    findings.dedup();
    Ok(Linted {
        text,
        fixed,
        scripts: scripts.len(),
        findings,
    })
}

/// The file with the safe fixes, how it then reads, and how many they are.
fn mend<'a>(
    name: &str,
    config: &Config,
    options: impl Fn(&Entry) -> Options<'a>,
) -> Option<(String, Config, usize)> {
    let fix = |entry: &Entry| lint::fix(entry.script()?.text(), options(entry)).ok();
    let fixes = config.entries.iter().map(fix);
    let mut fixes: Vec<_> = fixes.map(|it| it.filter(|it| it.count > 0)).collect();
    // The second try leaves out the scripts that did not read back as intended.
    for _ in 0..2 {
        let change = |(entry, fixed): (&Entry, &Option<Fixed>)| {
            let (old, new) = (entry.script()?, &fixed.as_ref()?.text);
            Some((old.address(), Change::new(old, 0..old.text().len(), new)))
        };
        let changes = config.entries.iter().zip(&fixes).filter_map(change);
        let changes = HashMap::<_, _>::from_iter(changes).into_values();
        let text = edit::apply(changes.collect(), Respelling::Kept)?;
        let after = Config::read(name, &text);
        if outline(&after) != outline(config) {
            return None;
        }
        let (mut is_intended, mut counts) = (true, HashMap::new());
        for ((old, new), fixed) in config.entries.iter().zip(&after.entries).zip(&mut fixes) {
            let intended = fixed.as_ref().map(|fixed| &*fixed.text);
            if new.script().map(Embedded::text) != intended.or(old.script().map(Embedded::text)) {
                (is_intended, *fixed) = (false, None);
            }
            // Entries that share a script through an alias share its fixes.
            let place = old.script().map(Embedded::address);
            counts.insert(place, fixed.as_ref().map_or(0, |fixed| fixed.count));
        }
        if is_intended {
            return Some((text, after, counts.into_values().sum()));
        }
    }
    None
}

/// All that a fix to a health script must leave as it is.
fn outline(config: &Config) -> (usize, Vec<(String, bool, Option<String>)>) {
    let entry = |entry: &Entry| {
        let actions = entry.actions.as_ref().map(|it| it.value.text().to_owned());
        (entry.key.clone(), entry.open_libs(), actions)
    };
    let entries: Vec<_> = config.entries.iter().map(entry).collect();
    (config.faults.len(), entries)
}

impl Config {
    /// What is wrong around the scripts.
    pub fn findings(&self) -> Vec<Diagnostic> {
        let faults = self.faults.iter().cloned().chain(self.unreadable_actions());
        let faults = faults.map(|fault| finding(fault, Severity::Error));
        let warnings = self.review().into_iter();
        let warnings = warnings.map(|warning| finding(warning, Severity::Warning));
        faults.chain(warnings).collect()
    }
}

impl Script {
    pub fn options<'a>(&self, shapes: Option<&'a dyn Shapes>) -> Options<'a> {
        Options {
            open_libs: self.open_libs,
            is_action: self.role != Role::Health,
            shapes,
        }
    }

    /// What lint has found in its text, in the same order and at its places in the file.
    pub fn in_file(&self, found: Result<Vec<Diagnostic>, Diagnostic>) -> Vec<Diagnostic> {
        let script = &self.text;
        if script.parent().is_some() && script.text().starts_with('\u{feff}') {
            let message = "Argo CD refuses this script: it starts with an invisible byte-order mark (U+FEFF).";
            return vec![finding(
                script.diagnostic_at(0..3, message),
                Severity::Error,
            )];
        }
        let findings = match found {
            Ok(findings) => findings,
            Err(error) => return vec![finding(script.error_within(error), Severity::Error)],
        };
        let placed = |mut finding: Diagnostic| {
            finding.location = finding.span().map(|span| script.locate(span));
            finding.message = renumbered(&finding.message, |line| script.locate_line(line).line);
            for fix in &mut finding.fixes {
                fix.is_safe &= self.role == Role::Health;
                fix.edits.clear();
            }
            finding
        };
        findings.into_iter().map(placed).collect()
    }
}

fn finding(cause: Diagnostic, severity: Severity) -> Diagnostic {
    let start = || Location::of("", 0..0);
    Diagnostic {
        rule: "config".into(),
        severity,
        location: Some(cause.location.unwrap_or_else(start)),
        ..cause
    }
}
