//! The open documents: when each is looked at, when its cases run, and what the client is told.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use gen_lsp_types::{PublishDiagnosticsParams, Uri};
use healthpad_ide::editor::{OpenFile, Positions, Preferences, Tried};
use healthpad_ide::{Diagnostic, Files, TextFile};
use jiff::Timestamp;
use lsp_server::{ErrorCode, RequestId, Response};

use super::client::Client;
use super::{Event, in_background, survive, wire};
use crate::disk::{Disk, unreadable};

pub struct Documents {
    preferences: Preferences,
    open: HashMap<Uri, Document>,
    files: Edited,
    /// For each document whose cases are running, whether their result will be out of date.
    running: HashMap<Uri, Arc<AtomicBool>>,
}

pub struct Document {
    pub file: TextFile,
    pub positions: Positions,
    pub checks: OpenFile,
    version: i32,
    /// Whether `checks` is of the present text.
    is_read: bool,
    /// None while its cases are to be run.
    tried: Option<Tried>,
    /// Whether the client has what is known of it.
    is_told: bool,
    /// Whether the client has ever been told of it.
    is_known: bool,
    /// The requests for lenses that wait for its cases.
    waiting: Vec<RequestId>,
}

/// The disk, with what is open in the editor laid over it.
#[derive(Clone, Default)]
struct Edited(HashMap<PathBuf, TextFile>);

impl Documents {
    pub fn new(preferences: Preferences) -> Documents {
        Documents {
            preferences,
            open: HashMap::new(),
            files: Edited::default(),
            running: HashMap::new(),
        }
    }

    pub fn set(&mut self, uri: Uri, version: i32, text: String, client: &Client) {
        let file = TextFile::new(wire::path_of(&uri), text);
        self.files.0.insert(file.name().into(), file.clone());
        let mut old = self.open.remove(&uri);
        for id in old.iter_mut().flat_map(|old| old.waiting.drain(..)) {
            client.refuse(id, ErrorCode::ContentModified, "The text has changed.");
        }
        if old.as_ref().is_none_or(|old| !old.checks.holds_check()) {
            self.look_around(|other| other.may_draw_on(file.name()));
        }
        self.outdate_cases(&uri);
        let document = Document {
            positions: Positions::of(&file),
            is_known: old.as_ref().is_some_and(|old| old.is_known),
            checks: old.map_or_else(|| OpenFile::new(self.preferences), |old| old.checks),
            file,
            version,
            is_read: false,
            tried: None,
            is_told: false,
            waiting: Vec::new(),
        };
        self.open.insert(uri, document);
    }

    pub fn close(&mut self, uri: &Uri, client: &Client) {
        self.outdate_cases(uri);
        let Some(document) = self.open.remove(uri) else {
            return;
        };
        self.files.0.remove(Path::new(document.file.name()));
        self.look_around(|other| other.may_draw_on(document.file.name()));
        for id in document.waiting {
            client.refuse(id, ErrorCode::ContentModified, "The file is closed.");
        }
        if document.is_known {
            publish(client, uri, None, Vec::new());
        }
    }

    /// Has some documents read the files around them again.
    pub fn look_around(&mut self, is_concerned: impl Fn(&OpenFile) -> bool) {
        for (uri, document) in &mut self.open {
            if document.checks.holds_check() && is_concerned(&document.checks) {
                document.checks.forget_other_files();
                (document.is_read, document.tried, document.is_told) = (false, None, false);
                let running = self.running.get(uri);
                running.inspect(|is_stale| is_stale.store(true, Ordering::Relaxed));
            }
        }
    }

    /// As it is now, even if the client has not been told yet.
    pub fn get(&mut self, uri: &Uri) -> Option<&Document> {
        let document = self.open.get_mut(uri)?;
        document.read(&self.files, self.preferences);
        Some(document)
    }

    /// Answers a request for lenses, once the cases have run.
    pub fn await_lenses(&mut self, uri: &Uri, id: RequestId, client: &Client) {
        match self.open.get_mut(uri) {
            Some(document) => document.waiting.push(id),
            None => client.send(Response::new_ok(id, ())),
        }
    }

    pub fn cancel(&mut self, id: &RequestId, client: &Client) {
        for document in self.open.values_mut() {
            for id in document.waiting.extract_if(.., |it| it == id) {
                client.refuse(id, ErrorCode::RequestCanceled, "It was cancelled.");
            }
        }
    }

    /// Tells the client what is new, and starts the cases that are due.
    pub fn catch_up(&mut self, client: &Client, events: &Sender<Event>) {
        for (uri, document) in &mut self.open {
            document.read(&self.files, self.preferences);
            let trial = document.checks.trial();
            if trial.is_none() {
                document.tried.get_or_insert_default();
            }
            document.tell(uri, client);
            let is_due = document.tried.is_none() && !self.running.contains_key(uri);
            if let Some(trial) = trial.filter(|_| is_due) {
                let is_stale = self.running.entry(uri.clone()).or_default().clone();
                let (uri, files) = (uri.clone(), self.files.clone());
                in_background(events, move || {
                    let is_stale = || is_stale.load(Ordering::Relaxed);
                    let run = || trial.run(&files, Timestamp::now().as_second(), &is_stale);
                    Event::Tried(uri, survive(run).unwrap_or_default())
                });
            }
        }
    }

    pub fn record(&mut self, uri: &Uri, tried: Tried, client: &Client) {
        let running = self.running.remove(uri);
        let is_current = running.is_some_and(|is_stale| !is_stale.load(Ordering::Relaxed));
        let Some(document) = self.open.get_mut(uri).filter(|_| is_current) else {
            return;
        };
        document.is_told &= tried.failures.is_empty();
        document.tried = Some(tried);
        if document.waiting.is_empty() && client.can("/workspace/codeLens/refreshSupport") {
            client.ask("workspace/codeLens/refresh", ());
        }
    }

    fn outdate_cases(&self, uri: &Uri) {
        let running = self.running.get(uri);
        running.inspect(|is_stale| is_stale.store(true, Ordering::Relaxed));
    }
}

impl Document {
    fn read(&mut self, files: &Edited, preferences: Preferences) {
        let is_read = std::mem::replace(&mut self.is_read, true);
        if !is_read && survive(|| self.checks.update(&self.file, files)).is_none() {
            self.checks = OpenFile::new(preferences);
        }
    }

    fn tell(&mut self, uri: &Uri, client: &Client) {
        self.is_known |= self.checks.holds_check();
        if !std::mem::replace(&mut self.is_told, true) && self.is_known {
            let findings = self.checks.findings().iter();
            let findings = findings.map(|it| wire::diagnostic(it, &self.positions));
            let failures = self.tried.iter().flat_map(|tried| &tried.failures);
            let failures = failures.map(|it| wire::failure(it, &self.positions));
            let all = findings.chain(failures).collect();
            publish(client, uri, Some(self.version), all);
        }
        if let Some(tried) = &self.tried {
            for id in self.waiting.drain(..) {
                let lenses = tried.lenses.iter();
                let lenses = lenses.map(|it| wire::lens(it, uri, &self.positions));
                client.send(Response::new_ok(id, Vec::from_iter(lenses)));
            }
        }
    }
}

fn publish(
    client: &Client,
    uri: &Uri,
    version: Option<i32>,
    diagnostics: Vec<gen_lsp_types::Diagnostic>,
) {
    let params = PublishDiagnosticsParams {
        uri: uri.clone(),
        version,
        diagnostics,
    };
    client.notify("textDocument/publishDiagnostics", params);
}

impl Files for Edited {
    fn read(&self, file: &Path) -> Result<String, Diagnostic> {
        match self.0.get(file) {
            Some(edited) => Ok(edited.text().into()),
            // A pipe would never end.
            None if !file.is_file() => Err(unreadable(&std::io::ErrorKind::NotFound.into())),
            None => Disk.read(file),
        }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}
