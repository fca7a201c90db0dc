//! Lints every script in a configuration file, and the keys around them.

use healthpad_manifest::{Diagnostic, Location, Severity, Tree, first_tree};

use super::save::with_script;
use super::{Config, Draft, Embedded, Entry};
use crate::lint::{self, Fixed, Options, Shapes};

/// The findings at their places in the file, after the safe fixes to health scripts if `fix` is set.
///
/// Fails if nothing in the file can be read as configuration.
pub fn lint(
    name: &str,
    text: &str,
    shapes: Option<&dyn Shapes>,
    fix: bool,
) -> Result<Fixed, Diagnostic> {
    let mut config = Config::read(name, text);
    if let (None, Some(fault)) = (config.form, config.faults.first()) {
        return Err(fault.clone());
    }
    let options = |entry: &Entry| Options {
        open_libs: entry.open_libs(),
        is_action: false,
        shapes,
    };
    let (mut text, mut count) = (text.to_owned(), 0);
    for entry in config.entries.clone().iter().filter(|_| fix) {
        let fixed = entry
            .script()
            .and_then(|script| lint::fix(script.text(), options(entry)).ok());
        let Some(fixed) = fixed.filter(|fixed| fixed.count > 0) else {
            continue;
        };
        let draft = Draft {
            key: entry.key.clone(),
            script: fixed.text,
            open_libs: entry.open_libs(),
        };
        if let Some(saved) = with_script(name, &text, &config, &draft) {
            (text, config) = saved;
            count += fixed.count;
        }
    }

    let faults = config
        .faults
        .iter()
        .cloned()
        .map(|fault| finding(fault, Severity::Error));
    let warnings = config
        .review()
        .into_iter()
        .map(|warning| finding(warning, Severity::Warning));
    let mut findings: Vec<_> = faults.chain(warnings).collect();
    for entry in &config.entries {
        findings.extend(
            entry
                .script()
                .into_iter()
                .flat_map(|script| in_file(script, options(entry))),
        );
        let Some(actions) = &entry.actions else {
            continue;
        };
        let options = Options {
            is_action: true,
            open_libs: false,
            shapes,
        };
        match action_scripts(&actions.value) {
            Ok(scripts) => {
                findings.extend(scripts.iter().flat_map(|script| in_file(script, options)))
            }
            Err(error) => {
                findings.push(finding(actions.value.error_within(error), Severity::Error))
            }
        }
    }
    findings.sort_by_key(|finding| finding.span().map(|span| span.start));
    // Entries that share a script through an alias have the same findings.
    findings.dedup();
    Ok(Fixed {
        text,
        count,
        findings,
    })
}

fn in_file(script: &Embedded, options: Options) -> Vec<Diagnostic> {
    if script.text().starts_with('\u{feff}') {
        let message =
            "Argo CD refuses this script: it starts with an invisible byte-order mark (U+FEFF).";
        return vec![finding(
            script.diagnostic_at(0..3, message),
            Severity::Error,
        )];
    }
    let findings = match lint::lint(script.text(), options) {
        Ok(findings) => findings,
        Err(error) => return vec![finding(script.error_within(error), Severity::Error)],
    };
    let placed = |mut finding: Diagnostic| {
        finding.location = finding.span().map(|span| script.locate(span));
        for fix in &mut finding.fixes {
            fix.is_safe &= !options.is_action;
            fix.edits.clear();
        }
        finding
    };
    findings.into_iter().map(placed).collect()
}

fn action_scripts(actions: &Embedded) -> Result<Vec<Embedded>, Diagnostic> {
    let Some(top) = first_tree(actions.text())? else {
        return Ok(Vec::new());
    };
    let script = |map: &Tree, key| {
        let value = map.member(key)?.value;
        Some(actions.scalar(&value, value.as_str()?))
    };
    let definitions = top.member("definitions").map(|list| list.value.items());
    let defined = definitions
        .iter()
        .flatten()
        .filter_map(|definition| script(definition, "action.lua"));
    Ok(script(&top, "discovery.lua")
        .into_iter()
        .chain(defined)
        .collect())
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
