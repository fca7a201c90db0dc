//! Keys that are recognisably meant for a kind, and are not its key.

use healthpad_manifest::slips;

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
/// Kubernetes' own groups without a dot, which are therefore not the start of another.
const SHORT_GROUPS: [&str; 5] = ["apps", "autoscaling", "batch", "extensions", "policy"];

/// What is wrong with `key`, if it is recognisably meant for the kind whose key is `wanted`.
pub(crate) fn misspelling(key: &str, wanted: &str) -> Option<String> {
    let (group, kind) = wanted.rsplit_once('/').unwrap_or(("", wanted));
    let bare = key.strip_prefix("lua.").or(key.strip_suffix(".lua"));
    if let Some(bare) = bare.filter(|bare| key != wanted && bare.matches("lua.").count() < 2) {
        let bare = bare.strip_suffix(".health").unwrap_or(bare);
        let is_meant = bare == wanted || misspelling(bare, wanted).is_some();
        return is_meant.then(|| "a split key has `health`, and no `lua`".into());
    }
    let is_mark = |c: char| matches!(c, '/' | '.' | '_' | ':' | ' ');
    let first = key.split(is_mark).next()?;
    let last = key.rsplit(|c| is_mark(c) || c == '-').next()?;
    let mut causes = Vec::new();
    let rest = if is_form_of(last, kind) {
        causes.extend(kind_fault(last, kind));
        let before = &key[..key.len() - last.len()];
        causes.extend(match before.chars().next_back() {
            Some(_) if group.is_empty() => Some("a kind of the core group stands alone"),
            Some('.') => Some("a dot does not part the group from the kind"),
            Some('_') => Some("the nested form has `/` where a split key has `_`"),
            Some(':') => Some("a colon does not part the group from the kind"),
            Some('-') => Some("a dash does not part the group from the kind"),
            Some(' ') => Some("a space does not part the group from the kind"),
            _ => None,
        });
        before.trim_end_matches('-')
    } else if is_form_of(first, kind) {
        causes.push("the group comes first");
        causes.extend(kind_fault(first, kind));
        &key[first.len()..]
    } else {
        return match key.strip_prefix(group)? {
            rest if rest == kind => Some("nothing parts the group from the kind".into()),
            rest if rest.strip_suffix(last)? == &wanted[group.len()..wanted.len() - kind.len()] => {
                is_slip(last, kind).then(|| format!("`{last}` is a slip away from `{kind}`"))
            }
            _ => None,
        };
    };
    let words = rest.split(is_mark).filter(|word| !word.is_empty());
    let (versions, labels): (Vec<_>, Vec<_>) = words.partition(|word| is_version(word));
    let written = labels.join(".");
    if !versions.is_empty() && !group.is_empty() {
        causes.push("a key has no version");
    }
    let is_its_end = group.ends_with(&format!(".{written}")) && written.contains('.');
    let is_its_start =
        group.starts_with(&format!("{written}.")) && !SHORT_GROUPS.contains(&&*written);
    let other_group = format!("the group is `{group}`, not `{written}`");
    match written.as_str() {
        _ if written == group => {}
        "core" if group.is_empty() => {}
        "" if CORE_KINDS.contains(&key) => return None,
        "" => causes.push("the group is missing"),
        _ if written.eq_ignore_ascii_case(group) => causes.push("a group is in lower case"),
        _ if is_its_end || is_its_start => causes.push("the group is cut short"),
        _ if is_near_group(&written, group) => causes.push(&other_group),
        _ => return None,
    }
    (!causes.is_empty()).then(|| causes.join(", and "))
}

/// Short words that are one letter apart, such as `ecs` and `eks`, are different words.
fn is_slip(written: &str, meant: &str) -> bool {
    let most = match written.len().max(meant.len()) {
        ..4 | 100.. => return false,
        4..10 => 1,
        _ => 2,
    };
    written.len().abs_diff(meant.len()) <= most && slips(written, meant) <= most
}

/// Whether two groups differ only in their dots and dashes, their ending, or one mistyped label.
fn is_near_group(written: &str, group: &str) -> bool {
    let [ours, theirs] = [written, group].map(|it| it.split('.').collect::<Vec<_>>());
    let pairs = ours.iter().zip(&theirs).enumerate();
    let differing: Vec<_> = pairs.filter(|(_, (a, b))| a != b).collect();
    match differing[..] {
        [(at, (a, b))] if ours.len() == theirs.len() => {
            let is_abridged = a.len().min(b.len()) >= 4 && (a.starts_with(b) || b.starts_with(a));
            at > 0 && at + 1 == ours.len() || is_abridged || is_slip(a, b)
        }
        _ => written.replace(['.', '-'], "") == group.replace(['.', '-'], ""),
    }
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
