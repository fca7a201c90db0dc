//! One libFuzzer program for all targets, so that it is linked once. `TARGET` picks one.

#![no_main]

use std::sync::LazyLock;

use base64::Engine;
use healthpad_argo::{HealthScript, Settings, config::Config, lint};
use healthpad_ide::{Folder, Form, Ide, Setup, TextFile, Workspace, systems};
use healthpad_lua::{Input, Libraries, Script};
use healthpad_manifest::{first_document, resources, to_yaml};
use healthpad_outcomes::{Table, Target};
use serde_json::{Value, json};

const RESOURCE: &str = include_str!("../../examples/example.com/Widget/testdata/ready.yaml");

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("TARGET").expect("TARGET is set"));
static OBJECT: LazyLock<Value> =
    LazyLock::new(|| first_document(RESOURCE).unwrap().value().clone());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match TARGET.as_str() {
        "yaml" => yaml(&text),
        "lua" => lua(&text),
        "patterns" => patterns(&text),
        "cel" => cel(&text),
        "links" => links(bytes),
        "zips" => zips(bytes),
        "executables" => executables(bytes),
        other => panic!("there is no target {other}"),
    }
});

/// Whatever can be read is written so that it reads back equal.
fn yaml(text: &str) {
    for document in resources(text).flatten() {
        let written = to_yaml(document.value());
        assert_eq!(first_document(&written).unwrap().value(), document.value());
    }
    Config::read("argocd-cm.yaml", text);
    watch(text);
}

/// Any text can be replayed, as a whole and as it arrives.
fn watch(text: &str) {
    let mut stream = healthpad_manifest::Stream::default();
    let pieces = stream.push(text).unwrap_or_default();
    for piece in pieces.iter().chain(&stream.finish()) {
        piece.read().0.for_each(drop);
    }
    let mut workspace = Workspace::default();
    workspace.show_system(systems::find("kstatus").unwrap());
    workspace.set_file("rollout.yaml", text);
    Ide::whole().replayed(&healthpad_ide::Question::new(workspace, 0));
}

/// Tracing changes no verdict.
fn lua(text: &str) {
    let _ = lint::lint(text, lint::Options::default());
    let Ok(check) = HealthScript::new(text) else {
        return;
    };
    let settings = Settings::new(true, 0);
    let (assessment, _) = check.trace(&OBJECT, settings);
    assert_eq!(assessment, check.assess(&OBJECT, settings));
    explain(systems::default().id, text);
    if let Ok(table) = Table::of(text) {
        let _ = (table.row_of(&OBJECT), table.translate(Target::Eno, &[]));
    }
}

/// The lines of the text are a pattern, a subject and a replacement.
fn patterns(text: &str) {
    const CALLS: &str = "local p, s, r = obj[1] or '', obj[2] or '', obj[3] or ''
        pcall(string.find, s, p) pcall(string.match, s, p, 2) pcall(string.gsub, s, p, r)
        pcall(function() for _ in s:gmatch(p) do end end)
        pcall(string.format, p, s, 1.5, -3) pcall(os.date, p, 0) pcall(tonumber, s)";
    thread_local!(static SCRIPT: Script = Script::compile(CALLS).unwrap());
    let input = Input {
        object: &text.lines().collect(),
        params: &[],
        libraries: Libraries::Open,
        now: 0,
        dialect: Default::default(),
    };
    SCRIPT.with(|script| script.run(&input));
}

/// The text is one expression, given to each system.
fn cel(text: &str) {
    let identity = json!({ "group": "example.com", "resource": "widgets", "name": "demo" });
    let rule = json!({ "condition": "Ready", "type": "CEL", "celExpressions": [text] });
    let checks = [
        ("eno", json!({ "eno.azure.io/readiness": text })),
        (
            "flux",
            json!({ "healthCheckExprs": [{ "apiVersion": "example.com/v1", "kind": "Widget", "current": text }] }),
        ),
        (
            "ocm",
            json!({ "kind": "ManifestWork", "spec": {
                "workload": { "manifests": [*OBJECT] },
                "manifestConfigs": [{ "resourceIdentifier": identity, "conditionRules": [rule] }],
            } }),
        ),
    ];
    for (system, check) in checks {
        explain(system, &to_yaml(&check));
    }
}

/// Judges the resource, with all that a system can say about why.
fn explain(system: &str, check: &str) {
    let system = systems::find(system).unwrap();
    let setup = Setup {
        open_libs: Some(true),
        ..Setup::bare(system, Some(TextFile::new("check", check)), 0)
    };
    let resource = TextFile::new("resource", RESOURCE);
    if let Ok((_, verdicts)) = Ide::whole().judge(&setup, &resource, true, Form::Sections) {
        verdicts.for_each(drop);
    }
}

/// A checksum guards a link's content, so the bytes are tried as a link and as what one holds.
fn links(bytes: &[u8]) {
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(bytes, 0);
    let data = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(compressed);
    let wrapped = format!("v1.{}.{data}", data.len());
    for fragment in [&*String::from_utf8_lossy(bytes), &wrapped] {
        if let Ok(workspace) = Workspace::from_fragment(fragment) {
            let again = Workspace::from_fragment(&workspace.to_fragment().unwrap());
            assert_eq!(again.unwrap().files, workspace.files);
        }
    }
}

/// No name leads out of the folder.
fn zips(bytes: &[u8]) {
    let Ok(folder) = Folder::from_zip(bytes) else {
        return;
    };
    for (name, _) in folder.below("") {
        assert!(
            name.split(['/', '\\'])
                .all(|part| !matches!(part, "" | ".."))
        );
    }
    for check in folder.checks() {
        let _ = folder.open(check).to_zip();
    }
}

/// The bytes are tried as a file, and as the one segment of a sound file, loaded at address 0.
fn executables(bytes: &[u8]) {
    let size = bytes.len() as u64;
    let header = [0x01_0102_464c_457f, 0, 0, 0, 64, 0, 56 << 48, 1];
    let headers = header.into_iter().chain([1, 120, 0, 0, size, size, 0]);
    let mut wrapped: Vec<_> = headers.flat_map(u64::to_le_bytes).collect();
    wrapped.extend(bytes);
    for file in [bytes, &wrapped] {
        if let Ok(catalog) = healthpad_ide::catalog::executable::read(file, Some("v3.4.3")) {
            assert!(catalog.files.left_out().is_empty());
        }
    }
}
