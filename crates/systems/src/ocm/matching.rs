//! Which entry of `manifestConfigs` is for a manifest, or why none is.

use super::work::{Config, Manifest};
use healthpad_cel::value::shorten;

/// The first entry that matches and has rules.
pub fn find(configs: &[Config], manifest: &Manifest) -> Result<usize, String> {
    let mut closest = None::<(usize, usize, [bool; 5])>;
    for (position, config) in configs.iter().enumerate() {
        let fits = fits(config, manifest);
        let misses = fits.iter().filter(|fits| !**fits).count();
        if misses == 0 {
            return Ok(position);
        }
        if closest.is_none_or(|(fewest, ..)| misses < fewest) {
            closest = Some((misses, position, fits));
        }
    }
    let Some((_, position, fits)) = closest else {
        return Err("There are no `manifestConfigs`.".into());
    };
    let (config, identity) = (&configs[position], &manifest.identity);
    let differs = |field: &str, written: &str, needed: &str| {
        let shown = |text: &str| {
            if text.is_empty() {
                "empty".into()
            } else {
                format!("`{}`", shorten(text))
            }
        };
        format!(
            "its `{field}` is {}, and this manifest's is {}",
            shown(written),
            shown(needed)
        )
    };
    let reason = match fits {
        [false, ..] => differs("group", &config.group, &identity.group),
        [_, false, ..] => differs("resource", &config.resource, &plural(manifest)),
        [_, _, false, ..] => differs("namespace", &config.namespace, &identity.namespace),
        [_, _, _, false, _] => differs("name", &config.name, &identity.name),
        _ => "it has no `conditionRules`".into(),
    };
    Err(format!(
        "The closest entry is `manifestConfigs[{position}]`, but {reason}."
    ))
}

fn fits(config: &Config, manifest: &Manifest) -> [bool; 5] {
    let identity = &manifest.identity;
    // A custom resource chooses its own plural, and many just add an `s`.
    let is_regular =
        manifest.plural.is_none() && config.resource == identity.kind.to_lowercase() + "s";
    [
        config.group == identity.group,
        is_regular || config.resource == plural(manifest),
        wildcard(&config.namespace, &identity.namespace),
        wildcard(&config.name, &identity.name),
        !config.rules.is_empty(),
    ]
}

/// Only the cluster knows for certain, unless the pasted status says.
fn plural(manifest: &Manifest) -> String {
    let kind = manifest.identity.kind.to_lowercase();
    manifest
        .plural
        .clone()
        .unwrap_or_else(|| match kind.strip_suffix('y') {
            Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
            _ if ["endpoints", "constraints"]
                .iter()
                .any(|end| kind.ends_with(end)) =>
            {
                kind
            }
            _ if ["s", "x", "ch", "sh"].iter().any(|end| kind.ends_with(end)) => kind + "es",
            _ => kind + "s",
        })
}

fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let between = text
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    between.is_some_and(|between| {
        middle
            .split('*')
            .try_fold(between, |rest, part| Some(rest.split_once(part)?.1))
            .is_some()
    })
}
