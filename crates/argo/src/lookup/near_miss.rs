//! Entries that look meant for a resource and yet do nothing for it.

use healthpad_check::NearMiss;
use healthpad_manifest::{Diagnostic, Identity};

use crate::config::{
    Config, DeadSetting, Entry, Mend, Pattern, Setting, Style, folded, is_wildcard, misspelling,
    needs_open_libs, split_suffix,
};

/// More than these for one kind would only be noise.
const MOST_SHOWN: usize = 20;

/// The most serious first. `matching` are the entries whose keys match the resource.
pub(super) fn find(
    config: &Config,
    resource: &Identity,
    matching: &[&Entry],
    winner: Option<&Entry>,
) -> Vec<NearMiss> {
    let key = resource.group_kind();
    let has_own_script = winner.is_some_and(|winner| winner.key == key);
    let of_entry = |entry: &Entry| {
        let matches = matching.iter().any(|other| other.key == entry.key);
        let misspelling = || misspelling(&entry.key, &key).filter(|_| !matches);
        match &entry.health {
            Some(health) if matches && entry.script().is_none() => {
                let cause = health.name.diagnostic(format!(
                    "The script of `{}` is empty, so Argo CD passes over it.",
                    entry.key
                ));
                Some(miss(
                    entry,
                    cause,
                    "Indent the script below its key.".into(),
                    !has_own_script,
                ))
            }
            Some(health) if !matches => match misspelling() {
                Some(cause) => Some(misspelt(entry, health, &key, cause, !has_own_script)),
                None => missed_wildcard(entry, health, resource, winner.is_none()),
            },
            _ if entry.open_libs() && (matches || misspelling().is_some()) => {
                misplaced_flag(entry, winner?, matches)
            }
            _ => None,
        }
    };
    let dead_settings = config.dead_settings.iter();
    let mut misses: Vec<_> = dead_settings
        .filter_map(|dead| of_dead(dead, &key, winner))
        .chain(config.entries.iter().filter_map(of_entry))
        .take(MOST_SHOWN)
        .collect();
    misses.extend(winner.and_then(|winner| {
        let cause = folded(winner.health.as_ref()?)?;
        Some(miss(winner, cause, String::new(), true))
    }));
    misses.sort_by_key(|miss| !miss.is_serious);
    misses
}

fn miss(entry: &Entry, cause: Diagnostic, fix: String, is_serious: bool) -> NearMiss {
    NearMiss {
        key: entry.key.clone(),
        cause,
        fix,
        rename_to: None,
        is_serious,
    }
}

/// A script for this kind that does not get into argocd-cm, or not under its key.
fn of_dead(dead: &DeadSetting, key: &str, winner: Option<&Entry>) -> Option<NearMiss> {
    let matches = || Pattern::parse(&dead.key).is_some_and(|pattern| pattern.matches(key));
    let meant = match dead.key.as_str() {
        _ if dead.purpose != "health" => return None,
        own if own == key || is_wildcard(own) && matches() => own,
        own => misspelling(own, key).map(|_| key)?,
    };
    let own = winner.filter(|winner| winner.key == key || winner.key == meant);
    // A key that Kubernetes refuses has an entry all the same.
    let is_that_one = |health: &Setting| health.name.is(&dead.setting.name);
    let is_refused = matches!(dead.flaw.mend, Mend::Key);
    let is_serious =
        own.is_none_or(|own| is_refused && own.health.as_ref().is_some_and(is_that_one));
    let can_rename = is_serious && !matches!(dead.flaw.mend, Mend::ByHand);
    Some(NearMiss {
        key: dead.key.clone(),
        cause: dead.flaw.at(&dead.setting),
        fix: dead.flaw.fix.clone(),
        rename_to: can_rename.then(|| meant.into()),
        is_serious,
    })
}

fn misspelt(
    entry: &Entry,
    health: &Setting,
    key: &str,
    cause: String,
    is_serious: bool,
) -> NearMiss {
    let (group, kind) = key.rsplit_once('/').unwrap_or(("", key));
    let suffix = split_suffix(key).unwrap_or_else(|| key.into());
    let (written, fix) = match health.style {
        Style::Nested => (entry.key.clone(), format!("Write the key as `{key}`.")),
        Style::Listed if group.is_empty() => (
            entry.key.clone(),
            format!("Write `kind: {kind}`, without a group."),
        ),
        Style::Listed => (
            entry.key.clone(),
            format!("Write `group: {group}` and `kind: {kind}`."),
        ),
        Style::File => (
            entry.key.replace('/', "_"),
            format!("Name the file `{suffix}.lua`."),
        ),
        Style::Split | Style::Patch => (
            entry.key.replace('/', "_"),
            format!("End the key in `{suffix}`."),
        ),
    };
    let cause = health.name.diagnostic(format!(
        "`{written}` does not apply to this {kind}: {cause}."
    ));
    let can_rename = is_serious && health.style != Style::File;
    NearMiss {
        rename_to: can_rename.then(|| key.into()),
        ..miss(entry, cause, fix, is_serious)
    }
}

fn missed_wildcard(
    entry: &Entry,
    health: &Setting,
    resource: &Identity,
    is_unmatched: bool,
) -> Option<NearMiss> {
    let key = resource.group_kind();
    if !is_wildcard(&entry.key) || !is_unmatched {
        return None;
    }
    if entry.key == "*/*" {
        let cause = health
            .name
            .diagnostic("`*/*`, or `all`, needs a group, and a kind of the core group has none.");
        return Some(miss(
            entry,
            cause,
            format!("To check this kind too, give `{key}` an entry of its own."),
            false,
        ));
    }
    let matches = |pattern: String, key: &str| {
        Pattern::parse(&pattern).is_some_and(|pattern| pattern.matches(key))
    };
    let (cause, fix, rename_to) = if matches(entry.key.replace('_', "/"), &key) {
        (
            "the nested form has `/` where a split key has `_`",
            format!("Write the key as `{}`.", entry.key.replace('_', "/")),
            Some(entry.key.replace('_', "/")),
        )
    } else if matches(entry.key.to_lowercase(), &key.to_lowercase()) {
        (
            "letter case counts",
            format!("Write the kind as `{}`.", resource.kind),
            None,
        )
    } else if matches(entry.key.strip_prefix("*.")?.into(), &key) {
        (
            "`*.` needs something in front of the dot",
            format!("Leave out the dot: `*{}`.", &entry.key[2..]),
            Some(format!("*{}", &entry.key[2..])),
        )
    } else {
        return None;
    };
    let cause = health
        .name
        .diagnostic(format!("`{}` does not match `{key}`: {cause}.", entry.key));
    Some(NearMiss {
        rename_to,
        ..miss(entry, cause, fix, true)
    })
}

fn misplaced_flag(entry: &Entry, winner: &Entry, matches: bool) -> Option<NearMiss> {
    let is_needed = needs_open_libs(winner.script()?.text());
    if winner.open_libs() || (entry.script().is_some() && !is_needed) {
        return None;
    }
    let cause = entry.use_open_libs.as_ref()?.field.diagnostic(format!(
        "`useOpenLibs` is set for `{}`, but counts only on the entry whose script runs, `{}`.",
        entry.key, winner.key
    ));
    let fix = match (winner.health.as_ref()?.style, split_suffix(&winner.key)) {
        (Style::Nested, _) | (_, None) => {
            format!("Add `health.lua.useOpenLibs: true` to `{}`.", winner.key)
        }
        (_, Some(suffix)) => {
            format!("Add `resource.customizations.useOpenLibs.{suffix}: \"true\"`.")
        }
    };
    Some(NearMiss {
        rename_to: (!matches).then(|| winner.key.clone()),
        ..miss(entry, cause, fix, is_needed)
    })
}
