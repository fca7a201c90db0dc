//! `healthpad lsp`: the Language Server Protocol on standard input and output.
//!
//! One thread holds the `documents` and answers `requests`. Cases and formatting may take long, so
//! they run on threads of their own, and come back as events like the client's messages.

mod client;
mod documents;
mod playground;
mod requests;
mod wire;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::thread;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    TextDocumentContentChangeEvent as Change, Uri,
};
use healthpad_ide::STACK_BYTES;
use healthpad_ide::editor::{Preferences, Tried};
use lsp_server::{Message, Notification, RequestId, Response};
use serde_json::from_value;

use crate::link::Site;
use crate::{Exit, release};
use client::Client;
use documents::Documents;

pub const EXAMPLE: &str = "Example:
  healthpad lsp --open-libs

An editor starts it. In Neovim:
  vim.lsp.config('healthpad', { cmd = { 'healthpad', 'lsp' }, filetypes = { 'lua', 'yaml' } })
  vim.lsp.enable('healthpad')";

#[derive(clap::Args)]
pub struct Args {
    /// Scripts in files of their own have Lua's string, math and os libraries, as with useOpenLibs
    #[arg(long)]
    open_libs: bool,
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    release: release::Flag,
    /// Many clients pass this, and there is no other way.
    #[arg(long, hide = true)]
    stdio: bool,
}

enum Event {
    Message(Message),
    /// The client has gone.
    Closed,
    /// The cases of a document have run.
    Tried(Uri, Tried),
    /// A request was answered on another thread.
    Answered(Response),
}

struct Server<'a> {
    args: &'a Args,
    client: Client,
    documents: Documents,
    events: Sender<Event>,
    /// The links that wait for the user's consent, by the question.
    unconfirmed: HashMap<RequestId, String>,
    is_shut_down: bool,
}

pub fn run(args: &Args) -> Exit {
    let (events, inbox) = mpsc::channel();
    client::listen(events.clone());
    let preferences = Preferences {
        open_libs: args.open_libs,
        release: args.release.chosen(),
    };
    let mut server = Server {
        args,
        client: Client::default(),
        documents: Documents::new(preferences),
        events,
        unconfirmed: HashMap::new(),
        is_shut_down: false,
    };
    while let Ok(first) = inbox.recv() {
        // All that has arrived is taken first, so that only the newest text is looked at.
        for event in [first].into_iter().chain(inbox.try_iter()) {
            match event {
                Event::Message(Message::Notification(it)) if it.method != "exit" => {
                    _ = server.notice(it);
                }
                Event::Message(Message::Notification(_)) | Event::Closed => {
                    return Exit::failure_if(!server.is_shut_down);
                }
                Event::Message(Message::Request(request)) => server.answer(request),
                Event::Message(Message::Response(response)) => server.confirm(response),
                Event::Tried(uri, tried) => server.documents.record(&uri, tried, &server.client),
                Event::Answered(response) => server.client.send(response),
            }
        }
        if !server.is_shut_down {
            server.documents.catch_up(&server.client, &server.events);
        }
    }
    Exit::Success
}

impl Server<'_> {
    /// A notification has no answer, not even if it cannot be read.
    fn notice(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        match method.as_str() {
            "initialized" => self.client.watch_files(),
            "textDocument/didOpen" => {
                let it = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                (self.documents).set(it.uri, it.version, it.text, &self.client);
            }
            "textDocument/didChange" => {
                let mut params: DidChangeTextDocumentParams = from_value(params)?;
                let (it, last) = (params.text_document, params.content_changes.pop());
                if let Some(Change::TextDocumentContentChangeWholeDocument(whole)) = last {
                    let uri = it.text_document_identifier.uri;
                    (self.documents).set(uri, it.version, whole.text, &self.client);
                }
            }
            "textDocument/didClose" => {
                let it = from_value::<DidCloseTextDocumentParams>(params)?.text_document;
                self.documents.close(&it.uri, &self.client);
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.documents.look_around(|_| true);
            }
            "$/cancelRequest" => {
                let id = from_value(params["id"].clone())?;
                self.documents.cancel(&id, &self.client);
            }
            _ => {}
        }
        Ok(())
    }
}

fn in_background(events: &Sender<Event>, work: impl FnOnce() -> Event + Send + 'static) {
    let events = events.clone();
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    let started = thread.spawn(move || _ = events.send(work()));
    started.expect("a thread can be started");
}

/// None after a fault of ours, which is told on standard error and must not end the server.
fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
