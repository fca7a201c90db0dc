//! The answer to each request.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeLensParams, DocumentFormattingParams,
    TextDocumentPositionParams,
};
use healthpad_ide::editor::{Positions, Target, edits_between};
use healthpad_ide::format::format_found;
use lsp_server::{ErrorCode, Request, RequestId, Response};
use serde_json::{Value, from_value, json, to_value};

use super::documents::Document;
use super::{Event, Server, in_background, playground, survive, wire};

const FAULT: &str = "This is a fault in healthpad. Its standard error has more.";

/// None if the answer is sent later. The error is about the request's parameters.
type Answer = serde_json::Result<Option<Value>>;

impl Server<'_> {
    pub fn answer(&mut self, request: Request) {
        let id = request.id.clone();
        let (code, message) = match request.method.as_str() {
            _ if self.is_shut_down => {
                (ErrorCode::InvalidRequest, "The server is shut down.".into())
            }
            method if method != "initialize" && self.client.capabilities.is_none() => {
                let message = "The first request must be `initialize`.";
                (ErrorCode::ServerNotInitialized, message.into())
            }
            _ => match survive(|| self.dispatch(request)) {
                Some(Some(Ok(Some(result)))) => {
                    return self.client.send(Response::new_ok(id, result));
                }
                Some(Some(Ok(None))) => return,
                Some(Some(Err(error))) => (ErrorCode::InvalidParams, error.to_string()),
                Some(None) => (
                    ErrorCode::MethodNotFound,
                    "There is no such request.".into(),
                ),
                None => (ErrorCode::InternalError, FAULT.into()),
            },
        };
        self.client.refuse(id, code, &message);
    }

    fn dispatch(&mut self, Request { id, method, params }: Request) -> Option<Answer> {
        Some(match method.as_str() {
            "initialize" => self.initialize(params),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Some(Value::Null))
            }
            "textDocument/completion" => self.at_cursor(params, |document, cursor| {
                let completion = document.checks.complete(cursor)?;
                Some(json!(wire::completion(completion, &document.positions)))
            }),
            "textDocument/hover" => self.at_cursor(params, |document, cursor| {
                let hover = document.checks.hover(cursor)?;
                Some(json!(wire::hover(hover, &document.positions)))
            }),
            "textDocument/codeAction" => self.code_actions(params),
            "textDocument/codeLens" => self.lenses(id, params),
            "textDocument/formatting" => self.format(id, params),
            "workspace/executeCommand" if params["command"] == playground::COMMAND => {
                self.open_in_playground(params).map(Some)
            }
            _ => return None,
        })
    }

    fn initialize(&mut self, mut params: Value) -> Answer {
        self.client.capabilities = params.get_mut("capabilities").map(Value::take);
        self.client.capabilities.get_or_insert_default();
        Ok(Some(json!({
            "serverInfo": { "name": "healthpad", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                // Whole texts, so that one message that is lost spoils no later one.
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "completionProvider": { "triggerCharacters": [".", "\"", "'"] },
                "hoverProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
                "codeLensProvider": {},
                "documentFormattingProvider": true,
                "executeCommandProvider": { "commands": [playground::COMMAND] },
            },
        })))
    }

    fn at_cursor(&mut self, params: Value, ask: fn(&Document, usize) -> Option<Value>) -> Answer {
        let params: TextDocumentPositionParams = from_value(params)?;
        let document = self.documents.get(&params.text_document.uri);
        let answer = document.and_then(|it| ask(it, wire::offset(params.position, &it.positions)));
        Ok(Some(answer.unwrap_or_default()))
    }

    fn code_actions(&mut self, params: Value) -> Answer {
        let params: CodeActionParams = from_value(params)?;
        let (uri, only) = (params.text_document.uri, params.context.only);
        let is_wanted = |kind| only.as_ref().is_none_or(|only| only.contains(&kind));
        let mut actions = Vec::new();
        if let Some(Document {
            checks, positions, ..
        }) = self.documents.get(&uri)
        {
            let [start, end] = [params.range.start, params.range.end];
            let [start, end] = [start, end].map(|it| wire::offset(it, positions));
            if is_wanted(CodeActionKind::QuickFix) {
                let fixes = checks.quick_fixes(start..end).into_iter();
                actions.extend(fixes.map(|it| wire::quick_fix(it, &uri, positions)));
            }
            let target = checks.target_at(start);
            let target = target.filter(|_| is_wanted(CodeActionKind::Source));
            actions.extend(target.map(|target| CodeAction {
                title: Target::TITLE.into(),
                kind: Some(CodeActionKind::Source),
                command: Some(playground::command(Target::TITLE, &uri, &target)),
                ..CodeAction::default()
            }));
        }
        to_value(actions).map(Some)
    }

    fn lenses(&mut self, id: RequestId, params: Value) -> Answer {
        let uri = from_value::<CodeLensParams>(params)?.text_document.uri;
        self.documents.await_lenses(&uri, id, &self.client);
        Ok(None)
    }

    fn format(&mut self, id: RequestId, params: Value) -> Answer {
        let uri = from_value::<DocumentFormattingParams>(params)?
            .text_document
            .uri;
        let Some(file) = self.documents.get(&uri).map(|it| it.file.clone()) else {
            return Ok(Some(Value::Null));
        };
        let edits = move || {
            let formatted = format_found(&file, healthpad_format::format)?;
            let edits = edits_between(file.text(), &formatted.text);
            Some(wire::edits(edits, &Positions::of(&file)))
        };
        in_background(&self.events, || {
            Event::Answered(match survive(edits) {
                Some(edits) => Response::new_ok(id, edits),
                None => Response::new_err(id, ErrorCode::InternalError as i32, FAULT.into()),
            })
        });
        Ok(None)
    }
}
