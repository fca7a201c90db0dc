//! An editor, as far as the protocol goes.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::support::Project;

/// So that a message which never comes fails its test.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Editor {
    pub project: Project,
    pub server: Child,
    inbox: Receiver<Value>,
    /// What has arrived, and was not waited for yet.
    pub unread: Vec<Value>,
    texts: HashMap<String, String>,
    /// Counts requests and versions alike.
    count: i32,
}

impl Editor {
    pub fn with(files: &[(&str, &str)]) -> Editor {
        let project = Project::with(files);
        let mut server = project.command(&["lsp", "--stdio"]).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = mpsc::channel();
        thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(json!(message));
            }
        });
        let mut editor = Editor {
            project,
            server,
            inbox,
            unread: Vec::new(),
            texts: HashMap::new(),
            count: 0,
        };
        let capabilities = json!({ "window": { "showDocument": { "support": true } } });
        editor.ask("initialize", json!({ "capabilities": capabilities }));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.project.path(name);
        format!("file://{}", path.display()).replace(' ', "%20")
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        let (input, body) = (self.server.stdin.as_mut().unwrap(), body.as_ref());
        write!(input, "Content-Length: {}\r\n\r\n", body.len()).unwrap();
        input.write_all(body).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Gives the request's id.
    pub fn request(&mut self, method: &str, params: Value) -> i32 {
        self.count += 1;
        let id = self.count;
        self.send(
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        );
        id
    }

    pub fn response(&mut self, id: i32) -> Value {
        self.wait_for(|it| it["id"] == id && it["method"].is_null())
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.request(method, params);
        let response = self.response(id);
        assert!(response["error"].is_null(), "{response}");
        response["result"].clone()
    }

    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&is_it) {
                return self.unread.remove(at);
            }
            self.unread.push(self.inbox.recv_timeout(PATIENCE).unwrap());
        }
    }

    /// Opens a file, or changes it.
    pub fn write(&mut self, name: &str, text: &str) {
        self.count += 1;
        let (uri, version) = (self.uri(name), self.count);
        self.unread.retain(|it| it["params"]["uri"] != uri);
        match self.texts.insert(name.into(), text.into()) {
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] }),
            ),
            None => self.notify(
                "textDocument/didOpen",
                json!({ "textDocument": { "uri": uri, "languageId": "any", "version": version, "text": text } }),
            ),
        }
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// They come after the cases have run, and after the diagnostics.
    pub fn lenses(&mut self, name: &str) -> Vec<Value> {
        let lenses = self.ask("textDocument/codeLens", self.document(name));
        lenses.as_array().unwrap().clone()
    }

    /// The newest, each as `LINE RULE TEXT` with the text that it underlines.
    pub fn findings(&mut self, name: &str) -> Vec<String> {
        let diagnostics = self.diagnostics(name);
        let text = &self.texts[name];
        let shown = |it: &Value| {
            let (start, end) = (&it["range"]["start"], &it["range"]["end"]);
            let (line, rule) = (
                start["line"].as_u64().unwrap() + 1,
                it["code"].as_str().unwrap(),
            );
            format!(
                "{line} {rule} {}",
                &text[offset(text, start)..offset(text, end)]
            )
        };
        diagnostics.iter().map(shown).collect()
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.lenses(name);
        let uri = self.uri(name);
        let newest = self.unread.iter().rfind(|it| it["params"]["uri"] == uri);
        let diagnostics = &newest.expect("diagnostics")["params"]["diagnostics"];
        diagnostics.as_array().unwrap().clone()
    }

    /// A request with the cursor right after some text.
    pub fn ask_after(&mut self, method: &str, name: &str, before: &str) -> Value {
        let text = &self.texts[name];
        let head = &text[..text.find(before).expect(before) + before.len()];
        let character = head.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": head.matches('\n').count(), "character": character });
        let mut params = self.document(name);
        params["range"] = json!({ "start": position, "end": position });
        params["context"] = json!({ "diagnostics": [] });
        params["options"] = json!({ "tabSize": 8, "insertSpaces": false });
        params["position"] = position;
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// The file's text after some edits.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let mut text = self.texts[name].clone();
        for edit in edits.as_array().unwrap().iter().rev() {
            let [start, end] = ["start", "end"].map(|it| offset(&text, &edit["range"][it]));
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
        }
        text
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, column] = ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(column).collect();
    start + String::from_utf16(&units).unwrap().len()
}
