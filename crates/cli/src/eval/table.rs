//! Many resources at a glance, for people.

use healthpad_ide::table::{Health, Row, Table};
use healthpad_ide::{Judged, Status};
use unicode_width::UnicodeWidthStr;

use crate::render::{self, BAD, FAINT, block, bold, harmless, paint};

/// A longer cell pushes the rest of its own row along, and no other.
const WIDEST_COLUMN: usize = 70;

/// `help` says how to have the bundled checks consulted.
pub fn for_people(table: &Table, expected: Option<Status>, help: Option<&str>) -> String {
    let mut lines = vec![["WAVE", "HEALTH", "RESOURCE", "CHECK", "MESSAGE"].map(bold)];
    lines.extend(table.rows.iter().map(cells));
    let mut text = aligned(&lines, usize::from(!table.has_waves()));
    if table.has_roll_up() {
        text += &format!(
            "\nApplication  {}{}\n",
            render::status(table.status),
            table.reservation()
        );
        text += &block("", &table.summary().join("\n"));
        if table.unconsulted > 0 {
            text += &block("help: ", help.unwrap_or_default());
        }
    }
    if let Some(status) = expected {
        let (rows, all) = (table.rows.iter(), table.rows.len());
        let count = rows.filter(|row| row.health != Health::Is(status)).count();
        if count > 0 {
            text += &render::missed(format!("{status}, which {count} of {all} are not"));
        }
    }
    text
}

/// `input` is the resource's file, if several were given.
pub fn row(judged: &Judged, input: Option<&str>) -> Row {
    let mut row = judged.row();
    row.subject = match input {
        Some(file) if row.subject.is_empty() => format!("{file}:{}", row.line),
        Some(file) => format!("{} ({file})", row.subject),
        None => row.subject,
    };
    row
}

pub fn health(health: Health) -> String {
    match health {
        Health::Is(status) => render::status(status),
        Health::Unreadable => paint(BAD, &format!("! {}", health.label())),
        Health::None | Health::NotConsulted => paint(FAINT, &format!("· {}", health.label())),
    }
}

fn cells(row: &Row) -> [String; 5] {
    let subject = match row.subject.as_str() {
        "" => format!("line {}", row.line),
        subject => harmless(subject),
    };
    let source = match row.source.as_str() {
        "" => paint(FAINT, "-"),
        source => paint(FAINT, source),
    };
    let left_out = row.left_out.filter(|_| matches!(row.health, Health::Is(_)));
    let left_out = left_out.map(|reason| paint(FAINT, &format!(" (left out: {})", reason.label())));
    let message = harmless(&row.message) + &left_out.unwrap_or_default();
    [
        row.wave.clone(),
        health(row.health),
        subject,
        source,
        message.trim_start().into(),
    ]
}

/// Without the `skipped` first columns.
fn aligned(lines: &[[String; 5]], skipped: usize) -> String {
    let width = |cell: &str| render::plain(cell).width();
    let widths = [0, 1, 2, 3].map(|column| {
        let widest = lines.iter().map(|line| width(&line[column])).max();
        widest.unwrap_or(0).min(WIDEST_COLUMN)
    });
    let mut text = String::new();
    for [cells @ .., message] in lines {
        let padded = cells
            .iter()
            .zip(widths)
            .skip(skipped)
            .map(|(cell, widest)| {
                cell.clone() + &" ".repeat(widest.saturating_sub(width(cell)) + 2)
            });
        text += (padded.collect::<String>() + message).trim_end();
        text.push('\n');
    }
    text
}
