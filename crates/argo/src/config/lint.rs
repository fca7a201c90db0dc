//! Lints every script in a configuration file, and the keys around them.

use std::collections::HashMap;

use healthpad_manifest::{Diagnostic, Location, Severity};

use super::{Config, Role, Script, with_scripts};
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
    let mended = fix.then(|| mend(name, text, &config, shapes)).flatten();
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
fn mend(
    name: &str,
    text: &str,
    config: &Config,
    shapes: Option<&dyn Shapes>,
) -> Option<(String, Config, usize)> {
    let mut fixes = HashMap::<_, (usize, Option<Fixed>)>::new();
    for (at, script) in config.scripts().iter().enumerate() {
        let fix = || lint::fix(script.text.text(), script.options(shapes)).ok();
        let fixed = (script.role == Role::Health).then(fix).flatten();
        // Entries that share a script through an alias must agree on its fixes.
        let (_, agreed) = (fixes.entry(script.text.address())).or_insert((at, fixed.clone()));
        agreed.take_if(|it| it.count == 0 || fixed.is_none_or(|own| own.text != it.text));
    }
    let fixes = fixes.into_values().filter_map(|(at, it)| Some((at, it?)));
    let (changes, counts): (Vec<_>, HashMap<_, _>) = fixes
        .map(|(at, it)| ((at, it.text), (at, it.count)))
        .unzip();
    let (text, refused) = with_scripts(name, text, &changes);
    let left: usize = refused.iter().filter_map(|at| counts.get(at)).sum();
    let count = counts.values().sum::<usize>() - left;
    let config = (count > 0).then(|| Config::read(name, &text))?;
    Some((text, config, count))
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
