//! "Open in the playground". A link that may give something away is opened only once the user agrees.

use gen_lsp_types::{Command, MessageType, Uri};
use healthpad_ide::editor::{Playground, Target};
use lsp_server::Response;
use serde_json::{Value, from_value, json};

use super::Server;

pub const COMMAND: &str = "healthpad.openInPlayground";
const CONSENT: &str = "Open anyway";
/// More would not fit into an editor's dialog.
const MOST_CAUTIONS: usize = 5;

pub fn command(title: &str, uri: &Uri, target: &Target) -> Command {
    Command {
        title: title.into(),
        command: COMMAND.into(),
        arguments: Some(vec![json!(uri), json!(target)]),
        ..Command::default()
    }
}

impl Server<'_> {
    pub fn open_in_playground(&mut self, params: Value) -> serde_json::Result<Value> {
        let (uri, target): (Uri, Target) = from_value(params["arguments"].clone())?;
        let document = self.documents.get(&uri);
        let Some(Playground {
            workspace,
            cautions,
        }) = document.and_then(|it| it.checks.playground(&target))
        else {
            self.show(MessageType::Error, "This check is no longer in the file.");
            return Ok(Value::Null);
        };
        match self.args.site.link(&workspace, self.args.release.chosen()) {
            Ok(link) if cautions.is_empty() => self.open(&link),
            Ok(link) => self.ask_first(link, &cautions),
            Err(error) => self.show(MessageType::Error, &error.to_string()),
        }
        Ok(Value::Null)
    }

    /// Takes the client's answer to any question of ours.
    pub fn confirm(&mut self, response: Response) {
        let is_agreed = (response.response_result).is_ok_and(|it| it["title"] == CONSENT);
        if let Some(link) = self.unconfirmed.remove(&response.id).filter(|_| is_agreed) {
            self.open(&link);
        }
    }

    fn ask_first(&mut self, link: String, cautions: &[String]) {
        let (told, rest) = cautions.split_at(cautions.len().min(MOST_CAUTIONS));
        let mut message = told.join(" ");
        if !rest.is_empty() {
            message += &format!(" And {} more.", rest.len());
        }
        let actions = [CONSENT, "Cancel"].map(|title| json!({ "title": title }));
        let question =
            json!({ "type": MessageType::Warning, "message": message, "actions": actions });
        let id = self.client.ask("window/showMessageRequest", question);
        self.unconfirmed.insert(id, link);
    }

    fn open(&self, link: &str) {
        match self.client.can("/window/showDocument/support") {
            true => {
                _ = (self.client).ask(
                    "window/showDocument",
                    json!({ "uri": link, "external": true }),
                )
            }
            false => self.show(MessageType::Info, link),
        }
    }

    fn show(&self, kind: MessageType, message: &str) {
        let params = json!({ "type": kind, "message": message });
        self.client.notify("window/showMessage", params);
    }
}
