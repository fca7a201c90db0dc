//! Where Argo CD's releases differ. The table in `docs/releases.md` is made from this one.

use healthpad_check::{Change, Release};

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

/// The newest first.
pub const CHANGES: &[Change] = &[
    RESTART_ANNOTATION,
    SUSPENDED_JOB,
    AUTOSCALER_FAILURES,
    AUTOSCALER_BETAS,
    NIL_COMPILED,
    MAP_CLEARED,
    LIST_GROWN,
    ACTION_PARAMS,
    BUNDLED_WILDCARDS,
    NO_TRACEBACK,
    HOOK_FINALIZER,
    IGNORE_HEALTHCHECK,
    WILDCARDS_UNMASKED,
    MERGED_ACTIONS,
];

pub const RESTART_ANNOTATION: Change = Change {
    since: Release::new(3, 6),
    backports: &[],
    name: "A Pod's `ignore-restart-policy`",
    after: "The annotation has a Pod judged as one that keeps running.",
    before: "The annotation does nothing.",
};

pub const SUSPENDED_JOB: Change = Change {
    since: Release::new(3, 6),
    backports: &[],
    name: "A suspended Job",
    after: "It has its condition's message.",
    before: "It has no message.",
};

pub const AUTOSCALER_FAILURES: Change = Change {
    since: Release::new(3, 5),
    backports: &[],
    name: "An autoscaler's conditions",
    after: "Any failing condition makes it Degraded, and four more reasons count as failing.",
    before: "The first condition that is failing or healthy decides, so an autoscaler without metrics is usually Healthy.",
};

pub const AUTOSCALER_BETAS: Change = Change {
    since: Release::new(3, 5),
    backports: &[],
    name: "An autoscaler of `v2beta1` or `v2beta2`",
    after: "It is an error.",
    before: "It is judged as one of `v2`.",
};

pub const NIL_COMPILED: Change = Change {
    since: Release::new(3, 5),
    backports: &[],
    name: "`nil` in a script",
    after: "It is compiled as written.",
    before: "Two uses of `nil` in a row can be compiled as one, so that a variable is cleared or compared with a leftover value.",
};

pub const MAP_CLEARED: Change = Change {
    since: Release::new(3, 2),
    backports: &[
        Release::new(3, 0).patched(13),
        Release::new(3, 1).patched(1),
    ],
    name: "`{}` in an action",
    after: "It clears a map.",
    before: "The map keeps what it had.",
};

pub const LIST_GROWN: Change = Change {
    since: Release::new(3, 2),
    backports: &[
        Release::new(3, 0).patched(13),
        Release::new(3, 1).patched(1),
    ],
    name: "An action that adds a table to a list",
    after: "The list grows.",
    before: "Argo CD fails with an index out of range.",
};

pub const ACTION_PARAMS: Change = Change {
    since: Release::new(3, 1),
    backports: &[],
    name: "`actionParams`",
    after: "It holds an action's parameters.",
    before: "It is `nil`.",
};

pub const BUNDLED_WILDCARDS: Change = Change {
    since: Release::new(3, 1),
    backports: &[],
    name: "A bundled folder with `_` in its name",
    after: "The `_` stands for any text.",
    before: "It matches only itself.",
};

pub const NO_TRACEBACK: Change = Change {
    since: Release::new(3, 1),
    backports: &[],
    name: "A script's error",
    after: "It is one line.",
    before: "A stack traceback follows it.",
};

pub const HOOK_FINALIZER: Change = Change {
    since: Release::new(3, 0),
    backports: &[],
    name: "A hook that is being deleted",
    after: "With the hook finalizer, it is judged by its check.",
    before: "It is Progressing, with “Pending deletion”.",
};

pub const IGNORE_HEALTHCHECK: Change = Change {
    since: Release::new(2, 14),
    backports: &[],
    name: "The `ignore-healthcheck` annotation",
    after: "It leaves a resource out of its application's health.",
    before: "It does nothing.",
};

pub const WILDCARDS_UNMASKED: Change = Change {
    since: Release::new(2, 13),
    backports: &[],
    name: "An entry without a script beside a wildcard",
    after: "It is passed over.",
    before: "It can hide the wildcard's script, at random.",
};

pub const MERGED_ACTIONS: Change = Change {
    since: Release::new(2, 13),
    backports: &[],
    name: "`mergeBuiltinActions`",
    after: "It offers the bundled actions beside an entry's own.",
    before: "It does nothing.",
};
