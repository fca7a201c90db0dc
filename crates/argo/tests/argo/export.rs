//! Writing checks out, and back into their files.

use fastrand::Rng;
use healthpad_argo::config::{Config, Draft, Target, export, rename, save, save_all};

use crate::config::places;

const TARGETS: [Target; 4] = [
    Target::ConfigMap,
    Target::Helm,
    Target::Kustomize,
    Target::Operator,
];

fn draft(key: &str, script: &str) -> Draft {
    Draft {
        key: key.into(),
        script: script.into(),
        open_libs: false,
    }
}

fn read_back(text: &str, key: &str) -> Draft {
    let config = Config::read("file", text);
    assert_eq!(config.faults, [], "{text}");
    let entry = config.entry(key).expect(text);
    Draft {
        open_libs: entry.open_libs(),
        ..draft(key, entry.script().expect(text).text())
    }
}

/// Made of what YAML treats specially.
fn any_script(rng: &mut Rng) -> String {
    const PIECES: [&str; 30] = [
        "\n",
        "\n",
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        "\r\n",
        "x = 1",
        "-- é😀",
        "#",
        ": ",
        "- ",
        "---",
        "...",
        "\"",
        "'",
        "\\",
        "|",
        ">",
        "{{ a }}",
        "true",
        "```",
        "$ kubectl ",
        "\u{85}",
        "\u{2028}",
        "\u{feff}",
        "\0",
        "*a",
        "&a ",
    ];
    (0..rng.usize(1..10))
        .map(|_| PIECES[rng.usize(..PIECES.len())])
        .collect()
}

#[test]
fn export_then_import_returns_any_script_unchanged() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..400 {
        let key = ["a.io/Oven", "Pod", "*/*", "*.a.io/*", "a_b/{C,D}"][rng.usize(..5)];
        let draft = Draft {
            open_libs: rng.bool(),
            ..draft(key, &any_script(&mut rng))
        };
        for target in TARGETS {
            let text = export(std::slice::from_ref(&draft), target).unwrap();
            assert_eq!(read_back(&text, key), draft, "{text}");
        }
    }
}

#[test]
fn saving_leaves_all_other_bytes_alone() {
    let mut rng = Rng::with_seed(7);
    for (_, text) in places() {
        let old = Config::read("file", &text);
        let setting = old.entry("a.io/Oven").unwrap().health.as_ref().unwrap();
        // Within a quoted string, the block is that whole string.
        let is_in_quotes = text.contains("customizations: \"");
        let key_end = match is_in_quotes {
            true => text.find("\"a.io").unwrap(),
            false => setting.field.locate(0..setting.field.text().len()).span.end,
        };
        let value_end = ["*check", "oops\\n\"", "oops\"", "oops'", "oops"]
            .iter()
            .find_map(|end| Some(text.find(end)? + end.len()));
        let (before, after) = (
            &text[..key_end],
            text[value_end.unwrap()..].trim_ascii_start(),
        );
        for _ in 0..40 {
            let draft = draft("a.io/Oven", &any_script(&mut rng));
            let saved = save("file", &text, &draft)
                .unwrap_or_else(|_| panic!("{text}\n{draft:?}"))
                .text;
            assert_eq!(read_back(&saved, &draft.key), draft, "{saved}");
            assert!(
                saved.starts_with(before) && saved.ends_with(after),
                "{draft:?}\n{text}\n=====\n{saved}"
            );
        }
        let same = draft("a.io/Oven", setting.value.text());
        assert_eq!(save("file", &text, &same).unwrap().text, text);
    }
}

#[test]
fn an_edit_to_one_word_of_a_block_changes_only_that_word() {
    for (_, text) in places()
        .into_iter()
        .filter(|(_, text)| text.contains('|') && !text.contains(['*', '"']))
    {
        let script = read_back(&text, "a.io/Oven").script;
        if script.contains('\n') {
            let saved = save(
                "file",
                &text,
                &draft("a.io/Oven", &script.replace("oops", "{}")),
            );
            assert_eq!(saved.unwrap().text, text.replace("oops", "{}"));
        }
    }
}

#[test]
fn export_chooses_the_key_form_and_opens_the_libraries() {
    let drafts = [
        draft("a.io/Oven", "return math.pi\n"),
        draft("*.a.io/*", "return require('os').time()\n"),
    ];
    let expected = r#"configs:
  cm:
    resource.customizations.useOpenLibs.a.io_Oven: "true"
    resource.customizations.health.a.io_Oven: |
      return math.pi
    resource.customizations: |
      "*.a.io/*":
        health.lua: |
          return require('os').time()
"#;
    assert_eq!(export(&drafts, Target::Helm).unwrap(), expected);
    for (key, script) in [("a.io/v1/Oven", "x"), ("/Oven", "x"), ("Oven", "")] {
        assert!(
            export(&[draft(key, script)], Target::Helm).is_err(),
            "{key}"
        );
    }
}

#[test]
fn saving_adds_a_missing_check_or_flag_and_removes_nothing() {
    for (form, text) in places() {
        for key in ["a.io/Oven", "b.io/Mixer", "*.b.io/*"] {
            let draft = draft(key, "return math.pi\n");
            let has_keys = !text.contains("op: add");
            let Ok(saved) = save("file", &text, &draft) else {
                assert!(!has_keys && key != "a.io/Oven", "{form:?} {key}\n{text}");
                continue;
            };
            assert_eq!(
                read_back(&saved.text, key),
                Draft {
                    open_libs: has_keys,
                    ..draft
                },
                "{}",
                saved.text
            );
            assert_eq!(saved.notice.is_none(), has_keys);
            assert!(
                key == "a.io/Oven"
                    || read_back(&saved.text, "a.io/Oven") == read_back(&text, "a.io/Oven")
            );
        }
    }
}

#[test]
fn renaming_moves_the_flag_along_with_the_script() {
    let text = "data:\n  resource.customizations.useOpenLibs.a.io_ovens: '1'\n  \"resource.customizations.health.a.io_ovens\": x\n";
    assert_eq!(
        rename("file", text, "a.io/ovens", "a.io/Oven").unwrap(),
        text.replace("ovens", "Oven")
    );
    let text = "resource.customizations: |\n  a.io/v1/Oven: # old\n    health.lua: x\n";
    assert_eq!(
        rename("file", text, "a.io/v1/Oven", "a.io/Oven").unwrap(),
        text.replace("/v1", "")
    );
}

#[test]
fn saving_adds_the_keys_above_a_check() {
    const CM: &str = "kind: ConfigMap\nmetadata:\n  name: argocd-cm\n";
    let check = |depth| {
        let margin = " ".repeat(depth);
        format!("{margin}resource.customizations.health.a.io_Oven: |\n{margin}  return {{}}\n")
    };
    let (data, values) = (
        format!("data:\n{}", check(2)),
        format!("  cm:\n{}", check(4)),
    );
    for (text, expected) in [
        (CM.into(), format!("{CM}{data}")),
        (format!("{CM}data:"), format!("{CM}{data}")),
        (format!("{CM}data: {{}}\n"), format!("{CM}{data}")),
        (
            format!("data: ~ # ours\n{CM}"),
            format!("data: # ours\n{}{CM}", check(2)),
        ),
        ("configs:\n  cm: {}\n".into(), format!("configs:\n{values}")),
        (
            "configs:\n  params:\n    a: 1 # ours\nb: 2\n".into(),
            format!("configs:\n  params:\n    a: 1 # ours\n{values}b: 2\n"),
        ),
        (
            "repoServer: {}\n".into(),
            format!("repoServer: {{}}\nconfigs:\n{values}"),
        ),
        (
            "kind: ArgoCD\nspec: {}\n".into(),
            format!("kind: ArgoCD\nspec:\n  extraConfig:\n{}", check(4)),
        ),
    ] {
        for end in ["\n", "\r\n"] {
            let saved = save(
                "file",
                &text.replace('\n', end),
                &draft("a.io/Oven", "return {}\n"),
            );
            assert_eq!(saved.expect(&text).text, expected.replace('\n', end));
        }
    }
}

#[test]
fn saving_refuses_a_file_that_would_not_use_the_check() {
    for text in [
        "image: nginx\nserver:\n  config:\n    port: 80\n",
        "services: {}\nconfigs: {}\n",
        "kind: ConfigMap\nmetadata: {name: other}\ndata: {a: b}\n",
        "configs:\n  cm:\n    create: false\n",
    ] {
        assert!(
            save("file", text, &draft("a.io/Oven", "return {}\n")).is_err(),
            "{text}"
        );
    }
}

#[test]
fn saving_refuses_to_change_what_shares_an_anchor() {
    for (text, other) in [
        (
            "R.health.a.io_Oven: &it x\nR.health.a.io_Fan: *it\n",
            "`a.io/Fan`",
        ),
        (
            "R: |\n  a.io/Fan: &it {health.lua: x}\n  a.io/Oven: *it\n",
            "`a.io/Fan`",
        ),
        ("R.health.a.io_Oven: &it x\nnotes: *it\n", "`notes`"),
    ] {
        let text = text.replace('R', "resource.customizations");
        let cause = save("file", &text, &draft("a.io/Oven", "y")).unwrap_err();
        assert!(cause.message.contains(other), "{cause:?}");
    }
}

#[test]
fn checks_that_share_an_anchor_keep_it_when_they_change_alike() {
    let text =
        "resource.customizations.health.A: &it |\n  x\nresource.customizations.health.B: *it\n";
    let (saved, _) = save_all("file", text, &[draft("A", "y\n"), draft("B", "y\n")]).unwrap();
    assert_eq!(saved, text.replace('x', "y"));
}
