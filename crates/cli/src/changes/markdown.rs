//! The changes as the summary of a pull request. Users' text gets into it only through [`escaped`].

use healthpad_ide::changes::{Change, NoLink};
use healthpad_ide::compare::Difference;
use healthpad_ide::prose::{counted, in_markdown, shortened};
use healthpad_ide::{Conclusion, Diagnostic, Stance, Workspace};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Reviewed, title};
use crate::render::harmless;

const HEADING: &str = "## Health checks\n\n";
/// GitHub drops a step's summary whole if it is over 1 MiB.
const MOST_BYTES: usize = 900_000;
/// Links stop here, which leaves room for the tables of the other checks.
const MOST_BYTES_WITH_LINKS: usize = 600_000;
const MOST_ROWS: usize = 25;
const MOST_PASSED_OVER: usize = 50;
const LONGEST_LINK: usize = 16_000;
const LONGEST_TEXT: usize = 200;
const LONGEST_SENTENCE: usize = 600;
/// What would end a link's address or a table's cell.
const ENDS_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'|')
    .add(b'\\');

type Link<'a> = &'a dyn Fn(&Workspace) -> Result<String, NoLink>;

pub fn refusal(cause: &Diagnostic) -> String {
    format!("{HEADING}**Nothing was compared.** {}", reason(cause))
}

/// What was not compared comes first, then the checks whose verdicts change.
pub fn summary(reviewed: &Reviewed, link: Link, is_local: bool) -> String {
    let (review, headline) = (&reviewed.review, reviewed.headline());
    let mut text = format!("{HEADING}**{headline}**\n");
    if !review.passed_over.is_empty() {
        text += "\n### Not compared\n\n";
        let causes = review.passed_over.iter().take(MOST_PASSED_OVER);
        text.extend(causes.map(|cause| format!("- {}\n", reason(cause))));
        if let more @ 1.. = review.passed_over.len().saturating_sub(MOST_PASSED_OVER) {
            text += &format!("- And {more} more.\n");
        }
    }
    let mut changes = Vec::from_iter(&review.changes);
    changes.sort_by_key(|change| (!change.has_differences(), !change.is_in_doubt()));
    for (at, change) in changes.iter().enumerate() {
        let fits = |most: usize| {
            let used = text.len();
            move |section: &String| used + section.len() <= most
        };
        let linked = Some(section(change, link)).filter(fits(MOST_BYTES_WITH_LINKS));
        let plain = || Some(section(change, &|_| Err(NoLink::TooLong))).filter(fits(MOST_BYTES));
        let Some(section) = linked.or_else(plain) else {
            let left_out = counted(changes.len() - at, "changed check");
            text += &format!(
                "\n**This summary is cut short, and leaves out {left_out}.** `healthpad changes {}` lists all.\n",
                reviewed.base
            );
            break;
        };
        text += &section;
    }
    if is_local && changes.iter().any(|change| change.has_differences()) {
        text += "\nThe links open a playground on your own machine, as `make serve` starts it.\n";
    }
    text
}

fn section(change: &Change, link: Link) -> String {
    let mut text = format!("\n### {}\n\n", title(change, code));
    let Some(compared) = &change.compared else {
        return text + "Its text is the same.\n";
    };
    text += &(sentence(compared.summary.trim_end()) + "\n");
    let differences = &compared.comparison.differences;
    if differences.is_empty() {
        return text;
    }
    text += "\n| Input | Before | After | Playground |\n|---|---|---|---|\n";
    for (difference, opening) in differences.iter().zip(&change.openings).take(MOST_ROWS) {
        let address = opening.as_ref().map_err(|why| *why).and_then(link);
        let open = match address {
            Ok(address) if address.len() > LONGEST_LINK => format!("No link: {}", NoLink::TooLong),
            Ok(address) => format!("[Open]({})", utf8_percent_encode(&address, ENDS_LINK)),
            Err(why) => format!("No link: {why}"),
        };
        let [before, after] = [&difference.before, &difference.after].map(conclusion);
        text += &format!(
            "| {} | {before} | {after} | {open} |\n",
            resource(difference)
        );
    }
    if let more @ 1.. = differences.len().saturating_sub(MOST_ROWS) {
        text += &format!("\nThe table leaves out {}.\n", counted(more, "difference"));
    }
    let mut ends = differences.iter().flat_map(|it| [&it.before, &it.after]);
    if let Some(end) = ends.find(|end| is_unjudged(end)) {
        text += &format!("\n{}: {}\n", escaped(&end.status), sentence(&end.message));
    }
    text
}

fn resource(difference: &Difference) -> String {
    let mut text = match difference.input.is_empty() {
        true => "Generated".into(),
        false => code(&difference.name()),
    };
    if let Some(derived) = &difference.derived {
        text += &format!(" when {}", sentence(&derived.change));
    }
    if difference.similar > 0 {
        text += &format!(", and {} more like it", difference.similar);
    }
    text
}

fn conclusion(end: &Conclusion) -> String {
    let status = match (end.stance, end.status.as_str()) {
        _ if is_unjudged(end) => return escaped(&end.status),
        (Stance::Crash, _) => "Error",
        (_, "") => "Empty status",
        (_, status) => status,
    };
    let status = format!("<b>{}</b>", escaped(&shortened(status, LONGEST_TEXT)));
    match end.message.is_empty() {
        true => status,
        false => format!("{status} {}", code(&end.message)),
    }
}

/// Whether no check ran.
fn is_unjudged(end: &Conclusion) -> bool {
    !end.is_verdict() && !end.stance.is_fault()
}

fn reason(cause: &Diagnostic) -> String {
    let (why, line) = (sentence(&cause.in_full()), cause.line());
    match (cause.file.as_str(), line) {
        ("", _) => why,
        (file, None) => format!("{}: {why}", code(file)),
        (file, Some(line)) => format!("{}: {why}", code(&format!("{file}:{line}"))),
    }
}

/// One of our sentences, which quotes users' text in backticks.
fn sentence(text: &str) -> String {
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        0 => escaped(&shortened(piece, LONGEST_SENTENCE)),
        _ => code(piece),
    };
    text.split('`').enumerate().map(piece).collect()
}

/// Backticks would not do: no escape works between them.
fn code(text: &str) -> String {
    format!("<code>{}</code>", escaped(&shortened(text, LONGEST_TEXT)))
}

fn escaped(text: &str) -> String {
    in_markdown(&harmless(&text.replace('\n', " ")))
}
