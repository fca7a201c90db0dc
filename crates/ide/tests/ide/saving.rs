//! Saving into generated configurations changes one check's verdicts, and no other's.

use fastrand::Rng;
use healthpad_argo::Lookup;
use healthpad_argo::config::Config;
use healthpad_ide::config::{Draft, save_all};
use healthpad_ide::{TextFile, Workspace};
use serde_json::json;

use crate::{ask, ide};

/// Each with a kind that only it matches.
const KEYS: [(&str, &str, &str); 6] = [
    ("a.io/Oven", "a.io/v1", "Oven"),
    ("a.io/Mixer", "a.io/v1", "Mixer"),
    ("b.io/Oven", "b.io/v1", "Oven"),
    ("Secret", "v1", "Secret"),
    ("*.c.io/*", "x.c.io/v1", "Fan"),
    ("d.io/{Tap,Sink}", "d.io/v1", "Tap"),
];

fn indent(text: &str, depth: usize) -> String {
    let line = |line: &str| format!("{}{line}\n", " ".repeat(depth));
    text.lines().map(line).collect()
}

fn script(rng: &mut Rng, message: &str) -> String {
    let call = ["", ":lower()"][rng.usize(..2)];
    let start = ["", "-- a: b # c\n\n", "  local t = {{ 1 }}\n"][rng.usize(..3)];
    let end = ["\n", "\n", "", "\n\n"][rng.usize(..4)];
    format!("{start}return {{ status = 'Healthy', message = ('{message}'){call} }}{end}")
}

/// What follows a key: a script in any style, perhaps with an anchor, or an alias.
fn scalar(rng: &mut Rng, anchors: &mut usize) -> String {
    let code = format!(
        "return {{ status = 'Degraded', message = 'old {}' }}",
        rng.u32(..)
    );
    let anchor = match rng.usize(..5) {
        0 if *anchors > 0 => return format!("*s{}\n", rng.usize(1..=*anchors)),
        0 | 1 => {
            *anchors += 1;
            format!("&s{anchors} ")
        }
        _ => String::new(),
    };
    anchor
        + &match rng.usize(..5) {
            0 => format!("\"{code}\" # note\n"),
            1 => format!("{code}\n"),
            2 => format!(">-\n    {code}\n\n"),
            _ => format!("| # note\n  -- old\n  {code}\n"),
        }
}

/// The keys of argocd-cm, and the operator's list.
fn settings(rng: &mut Rng, has_list: bool) -> (String, String) {
    let (mut split, mut nested, mut list) =
        ("url: x # note\n".to_owned(), String::new(), String::new());
    let (mut anchors, mut nested_anchors, mut has_map) = (0, 0, false);
    for (key, ..) in KEYS {
        let (group, kind) = key.rsplit_once('/').unwrap_or(("", key));
        match rng.usize(..5) {
            0 => {}
            1 | 2 if !key.contains(['*', '{']) => {
                let suffix = key.replace('/', "_");
                split += &format!(
                    "resource.customizations.health.{suffix}: {}",
                    scalar(rng, &mut anchors)
                );
            }
            3 if has_list && !key.contains(['*', '{']) => {
                let check = indent(&format!("check: {}", scalar(rng, &mut 0)), 2);
                list += &format!("- group: '{group}'\n{check}  kind: {kind}\n");
            }
            _ if has_map && rng.usize(..3) == 0 => nested += &format!("'{key}': *map\n"),
            _ => {
                let anchor = if std::mem::replace(&mut has_map, true) {
                    ""
                } else {
                    " &map"
                };
                let field = format!("health.lua: {}", scalar(rng, &mut nested_anchors));
                nested += &format!("# note\n'{key}':{anchor}\n{}", indent(&field, 2));
            }
        }
    }
    if !nested.is_empty() {
        split += &format!("resource.customizations: |\n{}", indent(&nested, 2));
    }
    (split, list)
}

fn configuration(rng: &mut Rng) -> String {
    let form = rng.usize(..8);
    let (keys, list) = settings(rng, form == 0);
    let under = |key: &str, text: &str| format!("{key}\n{}", indent(text, 2));
    let values = under("configs:", &under("cm:", &keys));
    let map = format!(
        "kind: ConfigMap\nmetadata: {{name: argocd-cm}}\n{}",
        under("data:", &keys)
    );
    let text = match form {
        0 => {
            let spec = under("extraConfig:", &keys) + &under("resourceHealthChecks:", &list);
            format!("kind: ArgoCD\n{}", under("spec:", &spec))
        }
        1 => values,
        2 => under("x-checks: &all", &keys) + "configs:\n  cm:\n    <<: *all\n",
        3 => {
            let helm = under("helm:", &under("values: |", &values));
            format!(
                "kind: Application\n{}",
                under("spec:", &under("source:", &helm))
            )
        }
        4 => format!("patches:\n- patch: |\n{}", indent(&map, 4)),
        5 => {
            let document = healthpad_manifest::first_document(&map).unwrap();
            format!("{:#}\n", document.value())
        }
        6 => format!("kind: Secret\n---\n{map}---\nkind: Pod\n"),
        _ => map,
    };
    match rng.bool() {
        true => text.replace('\n', "\r\n"),
        false => text,
    }
}

/// For each of [`KEYS`], its kind's message or error.
fn verdicts(text: &str) -> Vec<Option<String>> {
    let config = Config::read("file.yaml", text);
    assert_eq!(config.faults, [], "{text}");
    let mut lookup = Lookup::new(config, None);
    let judge = |(_, version, kind)| {
        let resource = json!({ "apiVersion": version, "kind": kind });
        let result = lookup
            .judge(&resource, 0, false)
            .unwrap()
            .assessment?
            .result;
        Some(result.map_or_else(|error| error.text, |verdict| verdict.message))
    };
    KEYS.map(judge).into()
}

fn on_the_page(text: &str, draft: &Draft) -> Result<String, String> {
    let mut workspace = Workspace::default();
    workspace.open_config("file.yaml", text);
    workspace.set_file(Workspace::SCRIPT, &draft.script);
    workspace.settings.entry = Some(draft.key.clone());
    ide().save(&ask(&workspace)).map(|(text, _)| text)
}

#[test]
fn saving_changes_the_verdicts_of_its_checks_and_no_others() {
    let mut rng = Rng::with_seed(12);
    let (mut saved, mut refused) = (0, 0);
    for _ in 0..300 {
        let text = configuration(&mut rng);
        let before = verdicts(&text);
        let (mut expected, count) = (before.clone(), [1, 1, 3, 6][rng.usize(..4)]);
        let chosen = rng.choose_multiple(0..KEYS.len(), count).into_iter();
        let draft = |at: usize| {
            let message = format!("new {at}");
            let script = script(&mut rng, &message);
            expected[at] = Some(message);
            Draft {
                key: KEYS[at].0.into(),
                script,
                open_libs: false,
            }
        };
        let drafts: Vec<_> = chosen.map(draft).collect();
        let into = save_all(&TextFile::new("file.yaml", &*text), &drafts);
        let into = into.map(|(text, _)| text).map_err(|error| error.message);
        let page = (count == 1).then(|| on_the_page(&text, &drafts[0]));
        for result in page.into_iter().chain([into]) {
            match result {
                Ok(after) => {
                    let story = format!("{drafts:?}\n{text}\n=====\n{after}");
                    assert_eq!(verdicts(&after), expected, "{story}");
                    assert_eq!(
                        after.matches("# note").count(),
                        text.matches("# note").count(),
                        "{story}"
                    );
                    let crlf = after.matches("\r\n").count();
                    assert_eq!(
                        crlf,
                        after.matches('\n').count() * usize::from(text.contains('\r')),
                        "{story}"
                    );
                    saved += 1;
                }
                Err(cause) => {
                    // Only an alias gives two kinds the same message.
                    let is_shared = |at: usize| {
                        before[at].is_some()
                            && before.iter().filter(|it| **it == before[at]).count() > 1
                    };
                    let has_alias =
                        (0..KEYS.len()).any(|at| before[at] != expected[at] && is_shared(at));
                    assert!(
                        has_alias && cause.contains("anchor"),
                        "{cause}\n{drafts:?}\n{text}"
                    );
                    refused += 1;
                }
            }
        }
    }
    assert!(saved > 2 * refused && refused > 0, "{saved} and {refused}");
}

#[test]
fn the_page_saves_no_script_that_does_not_parse() {
    let text = "resource.customizations.health.a.io_Oven: return {}\n";
    for (script, words) in [
        ("if obj then\n", "does not parse"),
        ("-- soon\n", "is empty"),
    ] {
        let (key, script) = ("a.io/Oven".into(), script.into());
        let cause = on_the_page(
            text,
            &Draft {
                key,
                script,
                open_libs: false,
            },
        )
        .unwrap_err();
        assert!(cause.contains(words), "{cause}");
    }
}
