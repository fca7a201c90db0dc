//! Cuts a text that is still arriving into pieces of one document each.

use crate::limits::{MAX_TEXT_BYTES, too_large};
use crate::location::line_breaks;
use crate::watch::{Seam, Seams, without_interrupt};
use crate::{Diagnostic, Document, Ending, Location, is_blank, pasted, read};

/// It keeps only the document that has not ended yet.
pub struct Stream {
    seams: Seams,
    open: Piece,
    /// What has arrived of the next line.
    partial: String,
    lines_read: u32,
    /// Whether the open document is followed by something that is none.
    has_ended: bool,
    has_begun: bool,
}

/// Some lines of a longer text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Piece {
    pub text: String,
    pub lines_above: u32,
}

impl Piece {
    /// Its resources, of which there may be none, and where it stops.
    pub fn read(&self) -> (impl Iterator<Item = Result<Document, Diagnostic>>, Ending) {
        let items = read::watched(without_interrupt(&self.text));
        (items, Ending::of(&self.text))
    }
}

impl Default for Stream {
    fn default() -> Stream {
        Stream {
            seams: Seams::new(true),
            open: Piece::default(),
            partial: String::new(),
            lines_read: 0,
            has_ended: false,
            has_begun: false,
        }
    }
}

impl Stream {
    /// The pieces that are now known to have ended. Fails once one is over the size limit.
    pub fn push(&mut self, text: &str) -> Result<Vec<Piece>, Diagnostic> {
        let mut ended = Vec::new();
        for part in text.split_inclusive('\n') {
            self.partial += part;
            if self.open.text.len() + self.partial.len() > MAX_TEXT_BYTES {
                let line = self.lines_read + 1;
                let place = Location::of("", 0..0);
                return Err(Diagnostic::new(too_large()).at(Location { line, ..place }));
            }
            if part.ends_with('\n') {
                ended.extend(self.end_line());
            }
        }
        Ok(ended)
    }

    /// The piece that may or may not have ended, unless it plainly has not.
    pub fn open(&self) -> Option<&Piece> {
        let is_mid_line = !self.partial.is_empty() && !self.has_ended;
        let is_next = self.partial.starts_with(['-', '^']) && self.partial.len() <= 3;
        (!self.open.text.is_empty() && (!is_mid_line || is_next)).then_some(&self.open)
    }

    /// What is left when the text has ended.
    pub fn finish(mut self) -> Vec<Piece> {
        let ended = self.end_line();
        ended.into_iter().chain(self.take()).collect()
    }

    fn end_line(&mut self) -> Option<Piece> {
        let line = std::mem::take(&mut self.partial);
        let is_wrapping = pasted::is_wrapping(&line, !self.has_begun);
        let seam = match is_wrapping {
            true => self.seams.pass_over(),
            false => self.seams.line(&line),
        };
        let is_content = matches!(seam, Seam::None | Seam::Start) && !is_blank(&line);
        // One that only remarks follow may yet turn out to be the last, and cut off.
        let ends = matches!(seam, Seam::Marker | Seam::Start) || is_content && self.has_ended;
        let ended = ends.then(|| self.take()).flatten();
        self.has_ended |= seam == Seam::Remark;
        self.has_begun |= is_content;
        if is_content && self.open.text.is_empty() {
            self.open.lines_above = self.lines_read;
        }
        if is_content || !self.open.text.is_empty() && !self.has_ended {
            self.open.text += &line;
        }
        self.lines_read += line_breaks(&line);
        ended
    }

    fn take(&mut self) -> Option<Piece> {
        self.has_ended = false;
        Some(std::mem::take(&mut self.open)).filter(|piece| !piece.text.is_empty())
    }
}
