//! Outcomes for an operator's docs.

use healthpad_manifest::prose::in_markdown;

use crate::{Outcomes, Ruling};

impl Outcomes {
    pub fn markdown(&self) -> String {
        let mut text = prose(&self.summary) + "\n\n| | When | Status | Line |\n|---|---|---|---|\n";
        for (at, row) in self.rows.iter().enumerate() {
            text += &line(&(at + 1).to_string(), row, row.label());
        }
        for crash in &self.crashes {
            text += &line("", crash, "Error");
        }
        // How far the search went bears on a table's crashes only.
        let caveat = self.notes.last().filter(|_| !self.is_table);
        text + &caveat
            .map(|note| format!("\n{}\n", prose(note)))
            .unwrap_or_default()
    }
}

impl Ruling {
    /// The status, for a reader.
    pub fn label(&self) -> &str {
        if self.word.is_empty() {
            "Empty status"
        } else {
            &self.word
        }
    }
}

fn line(number: &str, row: &Ruling, status: &str) -> String {
    let lines = Vec::from_iter(row.lines.iter().map(u32::to_string)).join(", ");
    let status = match row.fault.as_str() {
        "" => in_markdown(status),
        fault => in_markdown(&format!("{status}: {fault}")),
    };
    format!("| {number} | {} | {status} | {lines} |\n", prose(&row.when))
}

/// Keeps the code in backticks as code, unless it could end a table's cell.
fn prose(text: &str) -> String {
    let is_safe =
        |code: &str| !code.is_empty() && !code.contains(|c: char| c == '|' || c.is_control());
    let part = |(at, part): (usize, &str)| match at % 2 == 1 && is_safe(part) {
        true => format!("`{part}`"),
        false => in_markdown(part),
    };
    text.split('`').enumerate().map(part).collect()
}
