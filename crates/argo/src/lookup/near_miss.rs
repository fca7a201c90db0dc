//! Entries that look meant for a resource and yet do nothing for it.

use healthpad_check::NearMiss;
use healthpad_manifest::{Diagnostic, Identity};

use crate::config::{
    Config, Entry, Pattern, Setting, Style, folded, is_wildcard, needs_open_libs, split_suffix,
};

/// Kinds whose bare name is a sound key, so that it is no mistake beside a custom kind of that name.
const CORE_KINDS: [&str; 12] = [
    "Binding",
    "ConfigMap",
    "Endpoints",
    "Event",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Pod",
    "Secret",
    "Service",
    "ServiceAccount",
];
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
        let misspelling = || misspelling(&entry.key, resource).filter(|_| !matches);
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
            None if matches && entry.unknown_field.is_some() => {
                let field = &entry.unknown_field.as_ref()?.field;
                let cause = field.diagnostic(format!(
                    "Argo CD ignores the field `{}` of `{}`.",
                    field.text(),
                    entry.key
                ));
                Some(miss(
                    entry,
                    cause,
                    "Name it `health.lua`.".into(),
                    !has_own_script,
                ))
            }
            _ if entry.open_libs() && (matches || misspelling().is_some()) => {
                misplaced_flag(entry, winner?, matches)
            }
            _ => None,
        }
    };
    let mut misses: Vec<_> = config
        .entries
        .iter()
        .filter_map(of_entry)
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
    let can_rename = is_serious && !matches!(health.style, Style::Listed | Style::File);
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
    let (cause, fix) = if matches(entry.key.replace('_', "/"), &key) {
        (
            "the nested form has `/` where a split key has `_`",
            format!("Write the key as `{}`.", entry.key.replace('_', "/")),
        )
    } else if matches(entry.key.to_lowercase(), &key.to_lowercase()) {
        (
            "letter case counts",
            format!("Write the kind as `{}`.", resource.kind),
        )
    } else if matches(entry.key.strip_prefix("*.")?.into(), &key) {
        (
            "`*.` needs something in front of the dot",
            format!("Leave out the dot: `*{}`.", &entry.key[2..]),
        )
    } else {
        return None;
    };
    let cause = health
        .name
        .diagnostic(format!("`{}` does not match `{key}`: {cause}.", entry.key));
    Some(miss(entry, cause, fix, true))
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

/// What is wrong with a key, if it is recognisably meant for the resource.
fn misspelling(key: &str, resource: &Identity) -> Option<String> {
    let Identity { group, kind, .. } = resource;
    let words: Vec<_> = key.split(['/', '.', '_', ':']).collect();
    let (first, last) = (*words.first()?, *words.last()?);
    let mut causes = Vec::new();
    let rest = if is_form_of(last, kind) {
        causes.extend(kind_fault(last, kind));
        let before = &key[..key.len() - last.len()];
        match before.chars().next_back() {
            Some('.') if !group.is_empty() => {
                causes.push("a dot does not part the group from the kind")
            }
            Some('_') if !group.is_empty() => {
                causes.push("the nested form has `/` where a split key has `_`")
            }
            Some(':') => causes.push("a colon does not part the group from the kind"),
            Some(_) if group.is_empty() => causes.push("a kind of the core group stands alone"),
            _ => {}
        }
        &words[..words.len() - 1]
    } else if is_form_of(first, kind) {
        causes.push("the group comes first");
        causes.extend(kind_fault(first, kind));
        &words[1..]
    } else {
        return None;
    };
    let unversioned: Vec<_> = rest
        .iter()
        .copied()
        .filter(|word| !is_version(word) && !word.is_empty())
        .collect();
    let written = unversioned.join(".");
    if rest.iter().any(|word| is_version(word)) && !group.is_empty() {
        causes.push("a key has no version");
    }
    match written.as_str() {
        _ if written == *group => {}
        "core" if group.is_empty() => {}
        "" if CORE_KINDS.contains(&key) => return None,
        "" => causes.push("the group is missing"),
        _ if written.eq_ignore_ascii_case(group) => causes.push("a group is in lower case"),
        _ if group.ends_with(&format!(".{written}")) && written.contains('.') => {
            causes.push("the group is cut short")
        }
        _ => return None,
    }
    (!causes.is_empty()).then(|| causes.join(", and "))
}

fn is_form_of(word: &str, kind: &str) -> bool {
    let Some((start, ending)) = word.split_at_checked(kind.len().saturating_sub(1)) else {
        return false;
    };
    if kind.is_empty() || !kind.as_bytes()[..start.len()].eq_ignore_ascii_case(start.as_bytes()) {
        return false;
    }
    let (ending, last) = (ending.to_lowercase(), kind[start.len()..].to_lowercase());
    matches!(ending.strip_prefix(&last), Some("" | "s" | "es")) || (last == "y" && ending == "ies")
}

fn kind_fault(word: &str, kind: &str) -> Option<&'static str> {
    match word.eq_ignore_ascii_case(kind) {
        true => (word != kind).then_some("the kind's letter case differs"),
        false => Some("the kind is in the plural"),
    }
}

/// `v1`, `v1beta2`.
fn is_version(word: &str) -> bool {
    let rest = word
        .strip_prefix('v')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    rest.is_some_and(|rest| {
        matches!(
            rest.trim_matches(|c: char| c.is_ascii_digit()),
            "" | "alpha" | "beta"
        )
    })
}
