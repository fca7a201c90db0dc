//! What `kubectl get --watch` prints: versions with or without `---` between them, perhaps wrapped in
//! events, with kubectl's own remarks among them and a `^C` at the end.

use serde_json::Value;

use crate::location::lines;
use crate::split::{BYTE_ORDER_MARK, is_blank};
use crate::{Span, pasted};

const INTERRUPTS: [&str; 2] = ["^C", "\u{3}"];
const REMARKS: [&str; 5] = [
    "Warning: ",
    "Error from server",
    "Unable to connect to the server",
    "No resources found",
    "signal: ",
];

/// What `--output-watch-events` says has happened to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    AddedOrModified,
    Deleted,
    /// It only marks how far the watch has come.
    Bookmark,
    Error,
    /// The text stops before the event's type.
    Unfinished,
}

impl Event {
    pub(crate) fn of(document: &Value) -> Option<Event> {
        let size = document.as_object()?.len();
        document.get("object")?.as_object()?;
        match document
            .get("type")
            .filter(|_| size == 2)
            .map(Value::as_str)
        {
            Some(Some("ADDED" | "MODIFIED")) => Some(Event::AddedOrModified),
            Some(Some("DELETED")) => Some(Event::Deleted),
            Some(Some("BOOKMARK")) => Some(Event::Bookmark),
            Some(Some("ERROR")) => Some(Event::Error),
            Some(_) => Some(Event::Unfinished),
            None => (size == 1).then_some(Event::Unfinished),
        }
    }
}

/// Whether a text starts a resource twice at one margin. Any other needs nothing of this module.
pub(crate) fn has_several_starts(text: &str) -> bool {
    let mut margins = lines(text).filter_map(|(_, line)| {
        let line = line.trim_start_matches(BYTE_ORDER_MARK);
        let rest = line.trim_ascii_start();
        let is_start = ["apiVersion:", "object:", "{"]
            .iter()
            .any(|it| rest.starts_with(it));
        is_start.then_some(line.len() - rest.len())
    });
    margins
        .next()
        .is_some_and(|first| margins.any(|other| other == first))
}

/// Where the last document of a text stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// At a bracket or a `---`, so that it is whole if it can be read.
    Closed,
    AfterLine,
    MidLine,
}

impl Ending {
    pub fn of(text: &str) -> Ending {
        let last = cut_at_seams(text, false)
            .into_iter()
            .map(|span| &text[span]);
        let last = last.rev().find(|text| !crate::is_blank(text));
        let last = last.unwrap_or_default().trim_end_matches(' ');
        let is_flow = |line: &str| line.ends_with('}') && !line.ends_with("{}");
        let mut written = without_interrupt(text).lines().rev();
        let is_marked = (written.find(|line| !line.trim().is_empty()))
            .is_some_and(|line| line.trim_end() == "---");
        match last.ends_with(['\n', '\r']) {
            _ if is_flow(last.trim_ascii_end()) || is_marked => Ending::Closed,
            true => Ending::AfterLine,
            false => Ending::MidLine,
        }
    }
}

pub(crate) fn without_interrupt(text: &str) -> &str {
    let stripped = INTERRUPTS.map(|mark| text.trim_ascii_end().strip_suffix(mark));
    stripped.into_iter().flatten().next().unwrap_or(text)
}

/// Those of [`pasted::stretches`], cut where YAML alone would not see a document end.
pub(crate) fn stretches(text: &str) -> Vec<Span> {
    match has_several_starts(text) {
        // In a file that was written by hand, Kubernetes too reads on past a forgotten `---`.
        true => cut_at_seams(text, text.contains("resourceVersion")),
        false => pasted::stretches(text),
    }
}

pub(crate) fn cut_at_seams(text: &str, cuts_at_repeats: bool) -> Vec<Span> {
    let mut found = Vec::new();
    for whole in pasted::stretches(text) {
        let own = without_interrupt(&text[whole.clone()]);
        let (mut seams, mut start) = (Seams::new(cuts_at_repeats), whole.start);
        for (at, line) in lines(own) {
            let at = whole.start + at;
            let next = match seams.line(line) {
                Seam::None | Seam::Marker => continue,
                Seam::Start => at,
                Seam::Remark => at + line.len(),
            };
            found.push(start..at);
            start = next;
        }
        found.push(start..whole.start + own.len());
    }
    found
}

/// What a line is to the document above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seam {
    None,
    /// `---`
    Marker,
    /// The first line of the next document.
    Start,
    /// It belongs to no document.
    Remark,
}

/// Finds where documents end, a line at a time.
#[derive(Default)]
pub(crate) struct Seams {
    /// Whether a document ends where its first key comes again.
    cuts_at_repeats: bool,
    /// The document's first key, or `{`, with its indentation. Empty between documents.
    opening: String,
    /// Whether it has come to what names an object.
    has_name: bool,
    is_indented: bool,
    /// Whether the line before calls for another value.
    goes_on: bool,
}

impl Seams {
    pub fn new(cuts_at_repeats: bool) -> Seams {
        Seams {
            cuts_at_repeats,
            ..Seams::default()
        }
    }

    /// For a line that is known to belong to no document.
    pub fn pass_over(&mut self) -> Seam {
        *self = Seams::new(self.cuts_at_repeats);
        Seam::Remark
    }

    pub fn line(&mut self, line: &str) -> Seam {
        let line = line.trim_start_matches(BYTE_ORDER_MARK).trim_ascii_end();
        if is_blank(line) {
            return Seam::None;
        }
        let rest = line.trim_ascii_start();
        let indent = line.len() - rest.len();
        let margin = self.opening.len() - self.opening.trim_ascii_start().len();
        let is_open = !self.opening.is_empty();
        let is_json = self.opening.ends_with('{');
        let seam = if is_open && indent > margin {
            self.is_indented = true;
            Seam::None
        } else if rest == "---" || rest.starts_with("--- ") {
            Seam::Marker
        } else if is_remark(rest)
            || rest.starts_with("error: ") && (self.has_name || is_json || !is_open)
        {
            Seam::Remark
        } else if is_open && line.starts_with(&self.opening) {
            let is_start = match is_json {
                true => !self.goes_on || self.is_indented,
                false => self.cuts_at_repeats && self.has_name,
            };
            if is_start { Seam::Start } else { Seam::None }
        } else {
            Seam::None
        };
        if seam != Seam::None {
            *self = Seams::new(self.cuts_at_repeats);
        }
        if self.opening.is_empty() && matches!(seam, Seam::None | Seam::Start) {
            let key = if rest.starts_with('{') {
                Some(0)
            } else {
                rest.find(':')
            };
            self.opening = line[..key.map_or(line.len(), |end| indent + end + 1)].into();
        }
        self.has_name |= (indent <= margin || !is_open)
            && (rest.starts_with("metadata:") || rest.starts_with("object:"));
        self.goes_on = rest.ends_with([',', '[', ':']);
        seam
    }
}

fn is_remark(line: &str) -> bool {
    // As in `W0102 15:04:05.000000`.
    let head = line.as_bytes().get(..9).unwrap_or_default();
    let is_log = matches!(
        head,
        [b'I' | b'W' | b'E', b'0' | b'1', _, _, _, b' ', _, _, b':']
    );
    is_log
        || REMARKS
            .iter()
            .chain(&INTERRUPTS)
            .any(|start| line.starts_with(start))
}
