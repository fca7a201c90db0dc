//! Edits as the editor takes them. Unlike a new text, they leave the cursor and the scrolling alone.

use healthpad_ide::Edit;
use serde::Serialize;

use super::positions::Positions;

/// `Change` in `static/editor/changes.ts`.
#[derive(Serialize)]
pub struct Change<'a> {
    from: usize,
    to: usize,
    insert: &'a str,
}

pub fn changes<'a>(edits: &'a [Edit], positions: &Positions) -> Vec<Change<'a>> {
    let change = |Edit { span, text }: &'a Edit| Change {
        from: positions.at(span.start),
        to: positions.at(span.end),
        insert: text,
    };
    edits.iter().map(change).collect()
}
