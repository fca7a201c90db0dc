//! The checks in the files that are named for an export.

use std::path::Path;

use healthpad_argo::SCRIPT_FILE;
use healthpad_argo::config::{Config, Draft, Embedded};
use healthpad_check::Files;
use healthpad_document::recognise::is_yaml;
use healthpad_manifest::{Diagnostic, Identity, TextFile, first_document};

use crate::kind_in;

/// The checks in one file. `key` names a script's kind, or picks one of a configuration's checks.
pub fn checks_in(file: &TextFile, key: Option<&str>) -> Result<Vec<Draft>, Diagnostic> {
    let checks = scripts_in(file, key)?.into_iter();
    Ok(checks.map(|(draft, _)| draft).collect())
}

/// The same, unless one of them is empty or does not parse.
pub fn sound_checks_in(file: &TextFile, key: Option<&str>) -> Result<Vec<Draft>, Diagnostic> {
    let sound = |(draft, script): (Draft, Embedded)| script.require_code().map(|()| draft);
    scripts_in(file, key)?.into_iter().map(sound).collect()
}

/// What a file of checks has beside them: scripts that reach nothing, and actions.
pub fn left_out_of(file: &TextFile) -> Vec<Diagnostic> {
    let config = is_yaml(file.name()).then(|| Config::read(file.name(), file.text()));
    let Some(config) = config else {
        return Vec::new();
    };
    let actions = config.entries.iter().filter_map(|entry| {
        let message = format!(
            "The actions of `{}` are left out: only health checks are exported.",
            entry.key
        );
        Some(entry.actions.as_ref()?.name.diagnostic(message))
    });
    config.warnings.iter().cloned().chain(actions).collect()
}

fn scripts_in(file: &TextFile, key: Option<&str>) -> Result<Vec<(Draft, Embedded)>, Diagnostic> {
    let is_script = !is_yaml(file.name());
    let check = |key: &str, script: &Embedded, open_libs| {
        let draft = Draft {
            key: key.into(),
            // To Lua a line end is a line end, and YAML can keep a CR only by quoting the whole script.
            script: match is_script {
                true => script.text().replace("\r\n", "\n"),
                false => script.text().into(),
            },
            open_libs,
        };
        (draft, script.clone())
    };
    if let Some(key) = key.filter(|_| is_script) {
        return Ok(vec![check(
            key,
            &Embedded::file(file.name(), file.text()),
            false,
        )]);
    }
    let config = Config::read(file.name(), file.text());
    match config.faults.first() {
        Some(_) if is_script => {
            let message = "Say which kind this script checks, as in --key example.com/Widget.";
            return Err(file.error(None, message));
        }
        Some(fault) => return Err(fault.clone()),
        None => {}
    }
    let entries = config
        .entries
        .iter()
        .filter(|entry| key.is_none_or(|key| key == entry.key));
    let drafts =
        entries.filter_map(|entry| Some(check(&entry.key, entry.script()?, entry.open_libs())));
    let drafts: Vec<_> = drafts.collect();
    match config.warnings.first() {
        _ if !drafts.is_empty() => Ok(drafts),
        Some(reason) => Err(Diagnostic {
            message: format!(
                "This holds no such health check that runs. {}",
                reason.message
            ),
            ..reason.clone()
        }),
        None if is_script => Err(file.error(
            None,
            "The script is empty, and Argo CD passes over an empty one.",
        )),
        None => Err(file.error(None, "This holds no such health check.")),
    }
}

/// The key of a `health.lua` in `<group>/<Kind>`, or else the kind of its first fixture.
/// `script` is its path from the root.
pub fn key_of_folder(files: &dyn Files, script: &Path) -> Option<String> {
    let script = Some(script).filter(|script| script.ends_with(SCRIPT_FILE))?;
    let folder = script.parent()?;
    if let Some(kind) = folder.to_str().and_then(kind_in) {
        return Some(kind.replace('_', "*"));
    }
    let fixtures = folder.join("testdata");
    let mut names = files.list(&fixtures);
    names.sort();
    names.iter().find_map(|name| {
        let fixture = first_document(&files.read(&fixtures.join(name)).ok()?).ok()?;
        Some(Identity::of(fixture.value()).group_kind()).filter(|key| !key.is_empty())
    })
}
