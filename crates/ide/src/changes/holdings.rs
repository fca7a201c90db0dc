//! The checks that one version of a file holds, and which of two versions' belong together.

use std::collections::HashSet;

use healthpad_argo::config::Config;
use healthpad_check::SystemInfo;
use healthpad_document::Workspace;
use healthpad_manifest::{Diagnostic, Identity, TextFile, Tree, first_tree, trees};

use super::Versions;
use super::surroundings::{Surroundings, Topic, may_turn_off};
use crate::lint::expressions::checks_in;
use crate::lint::files::{
    Format, UNKNOWN_PLACE, has_bare_action, has_check_key, is_action, looks_like_check,
    mentions_settings,
};
use crate::{Setup, kind_in};

#[derive(Default)]
pub struct Holdings {
    pub checks: Vec<Held>,
    pub surroundings: Surroundings,
    /// Why it may hold a check that was not found.
    pub doubt: Option<Diagnostic>,
    /// The file, if it has settings of Argo CD.
    configuration: Option<TextFile>,
}

pub struct Held {
    pub system: &'static SystemInfo,
    pub file: TextFile,
    pub line: Option<u32>,
    pub name: String,
    /// What a script is for, as `group/Kind`.
    pub kind: Option<String>,
    /// The script, or the YAML document with the expressions.
    text: String,
    /// None unless a configuration decides it.
    open_libs: Option<bool>,
}

pub fn seems_to_hold(file: &TextFile) -> bool {
    let text = file.text();
    match Format::of(file.name()) {
        Format::Lua => is_action(file.name()) || looks_like_check(file),
        Format::Yaml => {
            names_check(file)
                || may_turn_off(text) && trees(text).all(|it| it.is_ok())
                || !checks_in(text).is_empty()
        }
        Format::Template | Format::Terraform => names_check(file) || file.name().contains(".lua."),
        Format::Text | Format::Other => false,
    }
}

fn names_check(file: &TextFile) -> bool {
    looks_like_check(file) || mentions_settings(file.text())
}

impl Holdings {
    /// Fails if it is not known what the file holds: with a warning for a template, or else an error.
    pub fn of(file: &TextFile) -> Result<Holdings, Diagnostic> {
        let mut holdings = Holdings::default();
        match Format::of(file.name()) {
            Format::Lua if is_action(file.name()) => {
                holdings.surroundings = Surroundings::of_action(with_lf(file.text()));
            }
            Format::Lua => holdings
                .checks
                .push(script(file, kind_by_name(file), file.text())),
            Format::Yaml => return Holdings::of_yaml(file),
            Format::Template | Format::Terraform => return Err(template(file)),
            Format::Text | Format::Other => {}
        }
        Ok(holdings)
    }

    fn of_yaml(file: &TextFile) -> Result<Holdings, Diagnostic> {
        let refusal = |error: Diagnostic| match error.is_template {
            true => error.in_file(file.name()).as_warning(),
            false => error.in_file(file.name()),
        };
        let documents = trees(file.text()).collect::<Result<Vec<_>, _>>();
        let documents = documents.map_err(|error| match has_bare_action(file.text()) {
            true => template(file),
            false => refusal(error),
        })?;
        let config = Config::read(file.name(), file.text());
        if let Some(fault) = config.faults.first().filter(|_| !config.is_unrelated()) {
            return Err(refusal(fault.clone()));
        }
        let mut checks = rivals_in(file, &documents).unwrap_or_else(|| entries(file, &config, 0));
        checks.extend(expressions(file));
        let surroundings = Surroundings::of_yaml(documents.iter().map(Tree::to_value), &config);
        // A stray script is watched by itself, but explains no key beside it.
        let is_watched = surroundings.has(Topic::StrayScript)
            && !has_check_key(file.text())
            && !mentions_settings(file.text());
        let is_unexplained =
            checks.is_empty() && config.form.is_none() && names_check(file) && !is_watched;
        Ok(Holdings {
            checks,
            surroundings,
            doubt: is_unexplained.then(|| file.error(None, UNKNOWN_PLACE).as_warning()),
            configuration: config.form.map(|_| file.clone()),
        })
    }
}

fn template(file: &TextFile) -> Diagnostic {
    let message = "It seems to hold a check, but is a template. Compare what it renders.";
    file.error(None, message).as_warning()
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

fn script(file: &TextFile, kind: Option<String>, text: &str) -> Held {
    Held {
        system: healthpad_systems::default(),
        file: file.clone(),
        line: None,
        name: kind.clone().unwrap_or_default(),
        kind,
        text: with_lf(text),
        open_libs: None,
    }
}

/// Going by its folder, or by a name such as `example.com_Widget.lua`.
fn kind_by_name(file: &TextFile) -> Option<String> {
    let (folder, name) = file.name().rsplit_once('/').unwrap_or(("", file.name()));
    if name == Workspace::SCRIPT {
        return kind_in(folder);
    }
    let name = format!("{}.lua", name.trim_end_matches(".lua"));
    let config = Config::read(&name, file.text());
    config.entries.into_iter().next().map(|entry| entry.key)
}

fn entries(file: &TextFile, config: &Config, lines_above: u32) -> Vec<Held> {
    let held = config.entries.iter().filter_map(|entry| {
        Some(Held {
            line: entry.health.as_ref()?.line().map(|line| line + lines_above),
            open_libs: Some(entry.open_libs()),
            ..script(file, Some(entry.key.clone()), entry.script()?.text())
        })
    });
    held.collect()
}

/// Each document's entries, if two have the same key, as those of two clusters do. Read as one
/// configuration, the later would hide the earlier.
fn rivals_in(file: &TextFile, documents: &[Tree]) -> Option<Vec<Held>> {
    let of_document = |document: &Tree| {
        let config = Config::read(file.name(), &file.text()[document.span()]);
        entries(file, &config, file.locate(document.span()).line - 1)
    };
    let documents = documents.iter().filter(|_| documents.len() > 1);
    let all: Vec<_> = documents.flat_map(of_document).collect();
    let keys: HashSet<_> = all.iter().map(|check| &check.name).collect();
    (keys.len() < all.len()).then_some(all)
}

fn expressions(file: &TextFile) -> impl Iterator<Item = Held> {
    checks_in(file.text()).into_iter().map(|check| {
        let start = file.locate(check.span.clone());
        let text = " ".repeat(start.column as usize - 1) + &with_lf(&file.text()[check.span]);
        let document = first_tree(&text).ok().flatten();
        let owner = document.map(|it| Identity::of(&it.to_value()));
        Held {
            system: check.system.info(),
            file: file.clone(),
            line: Some(start.line),
            name: owner.unwrap_or_default().to_string(),
            kind: None,
            text: text + "\n",
            open_libs: None,
        }
    })
}

impl Held {
    pub fn is_like(&self, other: &Held) -> bool {
        (&self.text, self.open_libs) == (&other.text, other.open_libs)
    }

    /// For every resource.
    pub fn setup(&self, settings: &Setup) -> Setup {
        let lines_above = self.line.filter(|_| !self.system.runs_lua());
        let margin = "\n".repeat(lines_above.map_or(0, |line| line as usize - 1));
        let check = TextFile::new(self.file.name(), margin + &self.text);
        Setup {
            open_libs: self.open_libs.or(settings.open_libs),
            release: settings.release.filter(|_| self.system == settings.system),
            ..Setup::bare(self.system, Some(check), settings.now)
        }
    }

    /// What judges its resources in a version that lacks it.
    pub fn absent_from(&self, version: &Holdings, settings: &Setup) -> Setup {
        if self.system.features.lookup {
            return Setup {
                configuration: Vec::from_iter(version.configuration.clone()),
                ..settings.clone()
            };
        }
        let without_rules = match self.system.features.judges_together {
            true => super::opening::manifests_of(&self.text),
            false => "[]".into(),
        };
        let check = TextFile::new(self.file.name(), without_rules);
        let check = Some(check).filter(|_| self.system.needs_check());
        Setup::bare(self.system, check, settings.now)
    }
}

/// In the order of the new version, then those that are gone. Of several with one name, equal ones
/// are paired first.
pub fn paired<'a>(before: &'a [Held], after: &'a [Held]) -> Vec<Versions<'a, Held>> {
    let mut left: Vec<_> = before.iter().map(Some).collect();
    let mut pairs: Vec<_> = after.iter().map(|new| [None, Some(new)]).collect();
    for must_be_like in [true, false] {
        for (pair, new) in pairs.iter_mut().zip(after) {
            let fits = |old: &mut &Held| {
                old.name == new.name
                    && old.system == new.system
                    && (!must_be_like || old.is_like(new))
            };
            pair[0] = pair[0].or_else(|| left.iter_mut().find_map(|old| old.take_if(fits)));
        }
    }
    pairs.extend(left.into_iter().flatten().map(|old| [Some(old), None]));
    pairs
}
