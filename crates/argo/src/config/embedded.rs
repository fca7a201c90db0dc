//! Text that stands in a YAML string, perhaps within another, and the way back to its file.

use std::cell::OnceCell;
use std::rc::Rc;

use healthpad_check::ScriptError;
use healthpad_lua as lua;
use healthpad_manifest::{Diagnostic, Lines, Location, Member, Span, Tree};

/// A text and where it is written. A copy is cheap.
#[derive(Clone, Debug)]
pub struct Embedded(Rc<Layer>);

#[derive(Debug)]
struct Layer {
    text: String,
    home: Home,
}

#[derive(Debug)]
enum Home {
    File {
        name: String,
        lines: Lines,
    },
    Scalar {
        parent: Embedded,
        /// Where the scalar stands in the parent's text.
        span: Span,
        /// Where it is spelled out, which for an alias is elsewhere.
        source: Span,
        /// Offsets in the text and in the parent's, from each of which the two run alike.
        runs: OnceCell<Vec<(usize, usize)>>,
    },
}

impl Embedded {
    /// A whole file.
    pub fn file(name: &str, text: &str) -> Embedded {
        let home = Home::File {
            name: name.into(),
            lines: Lines::of(text),
        };
        let text = text.into();
        Embedded(Rc::new(Layer { text, home }))
    }

    /// `text`, which is what a scalar in this text says.
    pub(super) fn scalar(&self, tree: &Tree, text: &str) -> Embedded {
        self.child(tree.span(), tree.source_span(), text)
    }

    /// The key of a map in this text.
    pub(super) fn key(&self, member: &Member) -> Embedded {
        self.part(member.key_span.clone(), &member.key)
    }

    /// `text`, which is what a span of this text says.
    pub(crate) fn part(&self, span: Span, text: &str) -> Embedded {
        self.child(span.clone(), span, text)
    }

    fn child(&self, span: Span, source: Span, text: &str) -> Embedded {
        let home = Home::Scalar {
            parent: self.clone(),
            span,
            source,
            runs: OnceCell::new(),
        };
        let text = text.into();
        Embedded(Rc::new(Layer { text, home }))
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub(crate) fn compile(&self) -> Result<lua::Script, lua::Error> {
        match self.parent() {
            Some(_) => lua::Script::compile_embedded(self.text()),
            None => lua::Script::compile(self.text()),
        }
    }

    /// Fails for a script that is not worth deploying: it does not parse, or has no code.
    pub fn require_code(&self) -> Result<(), Diagnostic> {
        let refusal = |cause: &str| format!("Nothing is written, because this script {cause}.");
        match lua::syntax::parse(self.text()) {
            _ if self.text().starts_with('\u{feff}') => Err(self.diagnostic(refusal(
                "starts with a byte-order mark, which Argo CD refuses",
            ))),
            Ok(tree) if tree.body.is_empty() => Err(self.diagnostic(refusal("is empty"))),
            Err(error) if !error.is_limit => {
                let cause = format!("does not parse: {}", error.message);
                Err(self.diagnostic_at(error.span, refusal(&cause)))
            }
            _ => Ok(()),
        }
    }

    /// Whether the two stand at the same place.
    pub(crate) fn is(&self, other: &Embedded) -> bool {
        self.file_name() == other.file_name() && self.whole() == other.whole()
    }

    /// Tells the strings of a file apart. An alias has that of its anchor.
    pub(super) fn address(&self) -> usize {
        self.locate(0..0).span.start
    }

    /// How many texts it stands within.
    pub(super) fn depth(&self) -> usize {
        self.parent().map_or(0, |(parent, _)| parent.depth() + 1)
    }

    pub fn file_name(&self) -> &str {
        self.root().0
    }

    pub fn file_text(&self) -> &str {
        self.root().1
    }

    fn root(&self) -> (&str, &str, &Lines) {
        match &self.0.home {
            Home::File { name, lines } => (name, self.text(), lines),
            Home::Scalar { parent, .. } => parent.root(),
        }
    }

    /// The text that holds this one, and the span of this one's scalar there.
    pub(super) fn parent(&self) -> Option<(&Embedded, Span)> {
        match &self.0.home {
            Home::File { .. } => None,
            Home::Scalar { parent, span, .. } => Some((parent, span.clone())),
        }
    }

    /// The line of the file on which this text's scalar starts.
    pub fn line(&self) -> u32 {
        self.root().2.number(self.whole().start)
    }

    /// The place in the file of a span of this text.
    pub fn locate(&self, span: Span) -> Location {
        let (_, text, lines) = self.root();
        let span = self.in_file(span);
        let start = text[..text.floor_char_boundary(span.start)].rfind(['\n', '\r']);
        let start = start.map_or(0, |at| at + 1);
        let within = Location::of(&text[start..], span.start - start..span.end - start);
        Location {
            line: lines.number(span.start),
            column: within.column,
            span: start + within.span.start..start + within.span.end,
        }
    }

    /// The place in the file of a line of this text, which counts from 1.
    pub fn locate_line(&self, line: u32) -> Location {
        let mut lines = self.text().split_inclusive('\n');
        let before = lines.by_ref().take(line.saturating_sub(1) as usize);
        let start: usize = before.map(str::len).sum();
        let line = lines.next().unwrap_or_default();
        let start = start + line.len() - line.trim_start().len();
        self.locate(start..start + line.trim().len())
    }

    /// The place in the file at which this script failed.
    pub(crate) fn locate_error(&self, error: &ScriptError) -> Option<Location> {
        match &error.span {
            Some(span) => Some(self.locate(span.clone())),
            None => error.line.map(|line| self.locate_line(line)),
        }
    }

    /// A remark on this text as a whole.
    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        match self.parent() {
            Some((parent, span)) => parent.diagnostic_at(span, message),
            None => Diagnostic::new(message).in_file(self.file_name()),
        }
    }

    pub(super) fn diagnostic_at(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message)
            .at(self.locate(span))
            .in_file(self.file_name())
    }

    /// An error in this text, as one in the file.
    pub(crate) fn error_within(&self, error: Diagnostic) -> Diagnostic {
        let placed = match error.location {
            Some(at) => self.diagnostic_at(at.span, error.message),
            None => self.diagnostic(error.message),
        };
        Diagnostic {
            is_template: error.is_template,
            ..placed
        }
    }

    /// The scalar as it is written, without its anchor and tag, and where that starts in the parent.
    pub(super) fn written(&self) -> Option<(usize, &str)> {
        let Home::Scalar { parent, source, .. } = &self.0.home else {
            return None;
        };
        let written = without_properties(&parent.text()[source.clone()]);
        Some((source.end - written.len(), written))
    }

    /// The file and the place where it is spelled out, if that has an anchor.
    pub(super) fn anchor(&self) -> Option<(&str, usize)> {
        let Home::Scalar { parent, source, .. } = &self.0.home else {
            return None;
        };
        let is_anchored = parent.text()[source.clone()].starts_with('&');
        is_anchored.then(|| (self.file_name(), parent.in_file(source.clone()).start))
    }

    /// Its span in the file.
    pub(super) fn whole(&self) -> Span {
        match self.parent() {
            Some((parent, span)) => parent.in_file(span),
            None => 0..self.text().len(),
        }
    }

    fn in_file(&self, span: Span) -> Span {
        match self.parent() {
            Some((parent, _)) => parent.in_file(self.in_parent(span)),
            None => span,
        }
    }

    pub(super) fn in_parent(&self, span: Span) -> Span {
        let (Home::Scalar { source, runs, .. }, Some((start, written))) =
            (&self.0.home, self.written())
        else {
            return span;
        };
        let runs = runs.get_or_init(|| align(self.text(), written));
        let offset = |at: usize| {
            let run = runs.partition_point(|&(from, _)| from <= at).checked_sub(1);
            let inner = run.map_or(0, |run| runs[run].1 + at - runs[run].0);
            (start + inner).min(source.end)
        };
        let first = offset(span.start);
        match span.is_empty() {
            true => first..first,
            false => first..(offset(span.end - 1) + 1).clamp(first, source.end),
        }
    }
}

pub(super) fn without_properties(mut scalar: &str) -> &str {
    while scalar.starts_with(['&', '!']) {
        let rest = scalar.trim_start_matches(|c: char| !c.is_ascii_whitespace());
        scalar = rest.trim_ascii_start();
    }
    scalar
}

/// YAML folds and indents only white space, so all other characters pair off in order.
fn align(text: &str, written: &str) -> Vec<(usize, usize)> {
    let is_mark = |&(_, c): &(usize, char)| !c.is_whitespace();
    let marks = text.char_indices().filter(is_mark);
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for ((from, _), (to, _)) in marks.zip(characters(written).into_iter().filter(is_mark)) {
        if runs.last().is_none_or(|run| run.1 + from != to + run.0) {
            runs.push((from, to));
        }
    }
    runs
}

/// The characters that a scalar spells, with their offsets. An escape stands for a space or an `x`.
fn characters(written: &str) -> Vec<(usize, char)> {
    let style = written.chars().next();
    let body = match style {
        Some('|' | '>') => written.find(['\n', '\r']).unwrap_or(written.len()),
        Some('"' | '\'') => 1,
        _ => 0,
    };
    let mut rest = written.char_indices().skip_while(|(at, _)| *at < body);
    let mut characters = Vec::new();
    while let Some((at, c)) = rest.next() {
        let spelled = match (style, c) {
            (Some('\''), '\'') => rest.next().map(|_| c),
            (Some('"'), '\\') => escaped(&mut rest.by_ref().map(|(_, c)| c)),
            _ => Some(c),
        };
        characters.extend(spelled.map(|c| (at, c)));
    }
    characters
}

fn escaped(rest: &mut impl Iterator<Item = char>) -> Option<char> {
    let digits = match rest.next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        'n' | 'r' | 't' | 'v' | 'f' | 'N' | '_' | 'L' | 'P' => return Some(' '),
        c => return Some(if c.is_whitespace() { ' ' } else { 'x' }),
    };
    let code = u32::from_str_radix(&rest.take(digits).collect::<String>(), 16).ok()?;
    // JSON's surrogate pair is one character, which its first half stands for.
    char::from_u32(code).or((code < 0xdc00).then_some('x'))
}
