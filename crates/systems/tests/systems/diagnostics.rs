//! What each system knows of its check without a resource.

use healthpad_check::Sources;
use healthpad_manifest::TextFile;
use healthpad_systems::EVERY;

use crate::{CEL_SYSTEMS, CHECK_FILE, check_of};

const ENTRY: &str = "{apiVersion: a.io/v1, kind: Kiln, current: 'true'}";

/// Each is whether it is an error, its line, and a part of its message.
#[track_caller]
fn expect(system: &str, check: &str, expected: &[(bool, u32, &str)]) {
    let system = EVERY.iter().find(|it| it.info().id == system).unwrap();
    let sources = Sources::bare(Some(TextFile::new(CHECK_FILE, check)));
    let found = system.load(sources).unwrap().diagnostics();
    assert_eq!(found.len(), expected.len(), "{check}: {found:#?}");
    for (found, &(is_error, line, text)) in found.iter().zip(expected) {
        assert_eq!(
            (found.is_error(), found.line()),
            (is_error, Some(line)),
            "{found:?}"
        );
        assert!(
            found.message.contains(text) && found.file == CHECK_FILE,
            "{found:?}"
        );
    }
}

/// On one line.
fn owner(kind: &str, settings: &str, entries: &str) -> String {
    format!("{{kind: {kind}, spec: {{{settings}, healthCheckExprs: [{entries}]}}}}\n")
}

#[test]
fn a_syntax_error_is_an_error_and_a_variable_only_a_warning() {
    for system in CEL_SYSTEMS {
        for (expression, expected) in [
            ("true", &[][..]),
            ("1 ==", &[(true, 1, "Syntax error")]),
            ("${a.b == 1}", &[(true, 1, "Syntax error")]),
            (
                "2 == ${DECKS}",
                &[(false, 1, "`${DECKS}` is a postBuild variable")],
            ),
            ("'${ENV:=dev}' == 'dev'", &[(false, 1, "`${ENV:=dev}`")]),
            ("'$${ENV}' == ''", &[]),
        ] {
            expect(system, &check_of(system, expression), expected);
        }
        let broken = check_of(system, "1 ==");
        let second = format!("{}\n---\n{broken}", check_of(system, "true"));
        let expected = match system {
            "flux" => (true, 3, "Syntax error"),
            _ => (false, 3, "Only the file's first"),
        };
        expect(system, &second, &[expected]);
    }
}

#[test]
fn each_flux_entry_that_never_runs_is_named() {
    let named = "healthChecks: [{apiVersion: a.io/v2, kind: Kiln, name: big}]";
    let job = "{apiVersion: batch/v1, kind: Job, current: 'true'}";
    let (waits, no_wait) = ("wait: true", "{disableWait: true}");
    for (kind, settings, entry, warning) in [
        ("Kustomization", waits, ENTRY, None),
        ("Kustomization", named, ENTRY, None),
        ("Kustomization", "wait: '${WAIT}'", ENTRY, None),
        ("Kustomization", "wait: false", ENTRY, Some("never runs")),
        (
            "Kustomization",
            &named.replace("a.io", "b.io"),
            ENTRY,
            Some("never runs"),
        ),
        (
            "Kustomization",
            &format!("{waits}, {named}"),
            ENTRY,
            Some("ignores `healthChecks`"),
        ),
        ("Kustomization", waits, job, Some("A Job keeps")),
        (
            "Kustomization",
            waits,
            &ENTRY.replace("/v1", ""),
            Some("without a slash"),
        ),
        (
            "Kustomization",
            waits,
            &ENTRY.replace("Kiln", "kilns"),
            Some("No object has this kind"),
        ),
        (
            "Kustomization",
            waits,
            &ENTRY.replace('}', ", faild: 'true'}"),
            Some("`faild`"),
        ),
        (
            "Kustomization",
            waits,
            &ENTRY.replace('}', ", current: 'false'}"),
            Some("`current` is repeated"),
        ),
        (
            "Kustomization",
            "wait: true, healthCheckExprs: []",
            ENTRY,
            Some("`healthCheckExprs` is repeated"),
        ),
        (
            "Kustomization",
            &format!("{waits}, healthCheckExpr: [{ENTRY}]"),
            "",
            Some("`healthCheckExpr`"),
        ),
        ("HelmRelease", "interval: 1m", job, None),
        ("HelmRelease", "waitStrategy: {name: poller}", ENTRY, None),
        (
            "HelmRelease",
            "waitStrategy: {name: legacy}",
            ENTRY,
            Some("`legacy`"),
        ),
        (
            "HelmRelease",
            &format!("upgrade: {no_wait}"),
            ENTRY,
            Some("on upgrade"),
        ),
        (
            "HelmRelease",
            &format!("install: {no_wait}, upgrade: {no_wait}"),
            ENTRY,
            Some("never runs"),
        ),
    ] {
        let file = owner("Kustomization", waits, ENTRY) + "---\n" + &owner(kind, settings, entry);
        expect(
            "flux",
            &file,
            warning.map(|text| (false, 3, text)).as_slice(),
        );
    }
}

#[test]
fn every_cause_of_a_flux_rejection_is_an_error() {
    let entries = format!("- {ENTRY}\n- {ENTRY}\n- {{apiVersion: v1, kind: A, failed: '1 =='}}");
    let expected = [
        (true, 2, "duplicate"),
        (true, 3, "Current not specified"),
        (true, 3, "Syntax error"),
    ];
    expect("flux", &entries, &expected);
}

#[test]
fn to_override_a_merged_key_is_no_repetition() {
    expect(
        "flux",
        &format!("- &kiln {ENTRY}\n- {{<<: *kiln, kind: Wheel}}"),
        &[],
    );
}

#[test]
fn ocm_rules_that_match_no_manifest_are_named() {
    let check = check_of("ocm", "true").replace("boxes", "crates");
    expect("ocm", &check, &[(false, 1, "never run")]);
}
