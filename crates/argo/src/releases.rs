//! Where Argo CD's releases differ. The table in `docs/releases.md` is made from this one.

use healthpad_check::{Change, Release};
use healthpad_manifest::prose::listed;

/// The one whose rules apply where none is chosen.
pub const DEFAULT: Release = Release::new(3, 6);

pub const SUPPORTED: [Release; 10] = [
    Release::new(2, 12),
    Release::new(2, 13),
    Release::new(2, 14),
    Release::new(3, 0),
    Release::new(3, 1),
    Release::new(3, 2),
    Release::new(3, 3),
    Release::new(3, 4),
    Release::new(3, 5),
    DEFAULT,
];

/// Fails with a sentence that names the supported releases.
pub fn parse(text: &str) -> Result<Release, String> {
    Release::among(text, &SUPPORTED)
}

pub fn or_default(chosen: Option<Release>) -> Release {
    chosen.unwrap_or(DEFAULT)
}

/// Such as `3.4 and older` or `2.12 and 3.1 to 3.3`.
pub fn named(some: &[Release]) -> String {
    let runs = SUPPORTED.split(|release| !some.contains(release));
    listed(runs.filter_map(|run| match run {
        [] => None,
        [only] => Some(only.to_string()),
        [first, .., last] if *first == SUPPORTED[0] => Some(format!("{last} and older")),
        [first, .., DEFAULT] => Some(format!("{first} and newer")),
        [first, last] => Some(format!("{first} and {last}")),
        [first, .., last] => Some(format!("{first} to {last}")),
    }))
}

/// The supported releases, in groups that agree on these changes.
pub fn alike(changes: &[&Change]) -> impl Iterator<Item = &'static [Release]> {
    let agree =
        |one: &Release, other: &Release| changes.iter().all(|it| one.has(it) == other.has(it));
    SUPPORTED.chunk_by(agree).collect::<Vec<_>>().into_iter()
}

/// What happens in `to` that does not in `from`, as far as these changes go.
pub fn between(changes: &[&Change], from: Release, to: Release) -> Vec<&'static str> {
    let differing = changes.iter().filter(|it| from.has(it) != to.has(it));
    differing.map(|change| change.under(to)).collect()
}

/// The newest first.
pub const CHANGES: &[Change] = &[
    RESTART_ANNOTATION,
    SUSPENDED_JOB,
    AUTOSCALER_FAILURES,
    AUTOSCALER_BETAS,
    NIL_COMPILED,
    MISSING_RESOURCES,
    MAP_CLEARED,
    LIST_GROWN,
    ACTION_PARAMS,
    BUNDLED_WILDCARDS,
    NO_TRACEBACK,
    HOOK_FINALIZER,
    IGNORE_HEALTHCHECK,
    MATH_ON_STRINGS,
    WILDCARDS_UNMASKED,
    MERGED_ACTIONS,
];

pub const RESTART_ANNOTATION: Change = Change {
    since: Release::new(3, 6),
    backports: &[],
    name: "A Pod's `ignore-restart-policy`",
    after: "A Pod with `ignore-restart-policy` is judged as one that keeps running.",
    before: "A Pod's `ignore-restart-policy` annotation does nothing.",
};

pub const SUSPENDED_JOB: Change = Change {
    since: Release::new(3, 6),
    backports: &[],
    name: "A suspended Job",
    after: "A suspended Job has its condition's message.",
    before: "A suspended Job has no message.",
};

pub const AUTOSCALER_FAILURES: Change = Change {
    since: Release::new(3, 5),
    backports: &[],
    name: "An autoscaler's conditions",
    after: "Any failing condition makes an autoscaler Degraded, and four more reasons count as failing.",
    before: "An autoscaler's first condition that is failing or healthy decides, so one without metrics is usually Healthy.",
};

pub const AUTOSCALER_BETAS: Change = Change {
    since: Release::new(3, 5),
    backports: &[],
    name: "An autoscaler of `v2beta1` or `v2beta2`",
    after: "An autoscaler of `v2beta1` or `v2beta2` is an error.",
    before: "An autoscaler of `v2beta1` or `v2beta2` is judged as one of `v2`.",
};

pub const NIL_COMPILED: Change = Change {
    since: Release::new(3, 5),
    backports: &[],
    name: "`nil` in a script",
    after: "Each `nil` in a script is compiled as written.",
    before: "Two uses of `nil` in a row can be compiled as one, so that a variable is cleared or compared with a leftover value.",
};

pub const MISSING_RESOURCES: Change = Change {
    since: Release::new(3, 4),
    backports: &[],
    name: "Missing, in an application's health",
    after: "A resource that does not exist counts only if none does. A check's own Missing always counts.",
    before: "Missing counts for a kind with a built-in check or its own entry in argocd-cm, and for no other.",
};

pub const MAP_CLEARED: Change = Change {
    since: Release::new(3, 2),
    backports: &[
        Release::new(3, 0).patched(13),
        Release::new(3, 1).patched(1),
    ],
    name: "`{}` in an action",
    after: "An action can clear a map with `{}`.",
    before: "A map that an action sets to `{}` keeps what it had.",
};

pub const LIST_GROWN: Change = Change {
    since: Release::new(3, 2),
    backports: &[
        Release::new(3, 0).patched(13),
        Release::new(3, 1).patched(1),
    ],
    name: "An action that adds a table to a list",
    after: "An action can add a table to the end of a list.",
    before: "An action that adds a table to the end of a list fails.",
};

pub const ACTION_PARAMS: Change = Change {
    since: Release::new(3, 1),
    backports: &[],
    name: "`actionParams`",
    after: "`actionParams` holds an action's parameters.",
    before: "`actionParams` is `nil`.",
};

pub const BUNDLED_WILDCARDS: Change = Change {
    since: Release::new(3, 1),
    backports: &[],
    name: "A bundled folder with `_` in its name",
    after: "In the name of a bundled folder, `_` stands for any text.",
    before: "A bundled folder is for exactly one kind.",
};

pub const NO_TRACEBACK: Change = Change {
    since: Release::new(3, 1),
    backports: &[],
    name: "A script's error",
    after: "A script's error is one line.",
    before: "A stack traceback follows a script's error.",
};

pub const HOOK_FINALIZER: Change = Change {
    since: Release::new(3, 0),
    backports: &[],
    name: "A hook that is being deleted",
    after: "A resource with the hook finalizer is judged by its check while it is being deleted.",
    before: "Every resource that is being deleted is Progressing.",
};

pub const IGNORE_HEALTHCHECK: Change = Change {
    since: Release::new(2, 14),
    backports: &[],
    name: "The `ignore-healthcheck` annotation",
    after: "The `ignore-healthcheck` annotation leaves a resource out of its application's health.",
    before: "The `ignore-healthcheck` annotation does nothing.",
};

pub const MATH_ON_STRINGS: Change = Change {
    since: Release::new(2, 13),
    backports: &[],
    name: "A string of digits given to `math`",
    after: "`math` takes a string of digits for a number, as in `math.floor(\"2.5\")`.",
    before: "A string of digits is an error in `math`.",
};

pub const WILDCARDS_UNMASKED: Change = Change {
    since: Release::new(2, 13),
    backports: &[],
    name: "An entry without a script beside a wildcard",
    after: "An entry without a script is passed over.",
    before: "An entry without a script can hide a wildcard's script, at random.",
};

pub const MERGED_ACTIONS: Change = Change {
    since: Release::new(2, 13),
    backports: &[],
    name: "`mergeBuiltinActions`",
    after: "`mergeBuiltinActions` offers the bundled actions beside an entry's own.",
    before: "`mergeBuiltinActions` does nothing.",
};
