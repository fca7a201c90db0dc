use std::io::Read;

use serde_json::{Value, json};

use super::editor::Editor;
use super::{FLUX, READY, SCRIPT, values};

#[test]
fn no_half_typed_text_upsets_the_server() {
    let mut editor = Editor::with(&[("testdata/a.yaml", READY)]);
    let script = SCRIPT.replace("Up", "🚀");
    let yaml = format!("{}---\n{FLUX}", values(&[("Widget", &script)])).replace('\n', "\r\n");
    for (name, text) in [("values.yaml", yaml), ("health.lua", script)] {
        for (cut, _) in text.char_indices().step_by(3) {
            let (head, next_line) = (&text[..cut], text[cut..].find('\n').unwrap());
            editor.write(name, &format!("{head}{}", &text[cut + next_line..]));
            for method in ["completion", "hover", "codeAction"] {
                editor.ask_after(method, name, head);
            }
        }
    }
    editor.ask("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    let mut errors = String::new();
    let mut stream = editor.server.stderr.take().unwrap();
    stream.read_to_string(&mut errors).unwrap();
    assert_eq!(
        (editor.server.wait().unwrap().code(), &*errors),
        (Some(0), "")
    );
}

#[test]
fn a_bad_message_is_refused_and_the_next_is_served() {
    let mut editor = Editor::with(&[]);
    editor.send(r#"{"method": "textDocument/didOpen", "params": {"text": "\ud83d"}}"#);
    editor.send(b"\xff{");
    editor.notify("textDocument/didChange", json!(3));
    for (method, code) in [
        ("textDocument/hover", -32602),
        ("textDocument/rename", -32601),
    ] {
        let id = editor.request(method, json!({}));
        assert_eq!(editor.response(id)["error"]["code"], code);
    }
    editor.write("health.lua", "return { status = obj.kind != 1 }");
    let mut params = editor.document("health.lua");
    params["position"] = json!({ "line": 99, "character": 99 });
    assert!(editor.ask("textDocument/hover", params).is_null());
    assert_eq!(editor.findings("health.lua")[0], "1 foreign-syntax !=");
}

#[test]
fn findings_go_with_the_check_or_the_file() {
    let mut editor = Editor::with(&[]);
    let text = values(&[("Widget", "return { status = 'healthy' }")]);
    editor.write("values.yaml", &text);
    assert_eq!(editor.findings("values.yaml").len(), 1);
    editor.write("values.yaml", "replicas: 2\n");
    assert_eq!(editor.findings("values.yaml").len(), 0);

    editor.write("values.yaml", &text);
    assert_eq!(editor.findings("values.yaml").len(), 1);
    editor.notify("textDocument/didClose", editor.document("values.yaml"));
    editor.wait_for(|it| it["params"]["diagnostics"] == json!([]));
}
