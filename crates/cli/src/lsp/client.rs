//! The editor at the other end, and what it can do.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::sync::mpsc::Sender;
use std::thread;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};

use super::Event;
use crate::terminal::complain;

#[derive(Default)]
pub struct Client {
    /// None until it has introduced itself.
    pub capabilities: Option<Value>,
    requests: Cell<i32>,
}

/// Unlike the protocol crate's own reader, this goes on after a message that is no Unicode or JSON.
pub fn listen(events: Sender<Event>) {
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            match Message::read(&mut input) {
                Ok(Some(message)) => _ = events.send(Event::Message(message)),
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    complain("warning: A message cannot be read, and is passed over.");
                }
                Ok(None) | Err(_) => break,
            }
        }
        _ = events.send(Event::Closed);
    });
}

impl Client {
    /// Whether it has a capability, named by a JSON pointer.
    pub fn can(&self, pointer: &str) -> bool {
        let capability = self
            .capabilities
            .as_ref()
            .and_then(|it| it.pointer(pointer));
        capability == Some(&Value::Bool(true))
    }

    pub fn send(&self, message: impl Into<Message>) {
        // A client that has gone closes standard input too, which ends the server.
        _ = message.into().write(&mut io::stdout().lock());
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.send(Notification::new(method.into(), params));
    }

    pub fn ask(&self, method: &str, params: impl Serialize) -> RequestId {
        let id = RequestId::from(self.requests.replace(self.requests.get() + 1));
        self.send(Request::new(id.clone(), method.into(), params));
        id
    }

    pub fn refuse(&self, id: RequestId, code: ErrorCode, message: &str) {
        self.send(Response::new_err(id, code as i32, message.into()));
    }

    /// Asks to be told when a fixture, a suite or a CRD changes outside the editor.
    pub fn watch_files(&self) {
        if self.can("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            let registration = json!({
                "id": "fixtures",
                "method": "workspace/didChangeWatchedFiles",
                "registerOptions": { "watchers": [{ "globPattern": "**/*.{yaml,yml,json}" }] },
            });
            let registrations = json!({ "registrations": [registration] });
            self.ask("client/registerCapability", registrations);
        }
    }
}
