//! Completion and hover, from the fixtures and the CRD around the file.

use healthpad_check::assist::{Completion, Hover, MOST_VALUES, Samples};
use healthpad_check::schema::Schema;
use healthpad_check::{System, header};
use healthpad_manifest::Span;

use super::OpenFile;
use super::nearby::Fixture;
use super::reading::Check;
use crate::Ide;

/// How many fixtures lend their fields.
const MOST_LENDING: usize = 50;

/// The code that a cursor is in.
struct Spot<'a> {
    check: Check<'a>,
    system: &'static dyn System,
    /// A script or, for CEL, the whole file.
    text: &'a str,
    /// The cursor in that text.
    offset: usize,
    /// Where the code starts in the file.
    start: usize,
    fixtures: Vec<&'a Fixture>,
    schema: Option<Schema>,
}

impl OpenFile {
    /// What can be written at a byte offset of the file. Its span ends on the cursor's line.
    pub fn complete(&self, cursor: usize) -> Option<Completion> {
        let spot = self.spot(cursor)?;
        let (shown, others) = spot.fixtures.split_at(spot.fixtures.len().min(1));
        let samples = spot.samples(shown, others);
        let Completion { span, mut choices } =
            spot.system.complete(spot.text, spot.offset, &samples)?;
        let text = self.reading.file.text();
        let start = cursor.checked_sub(spot.offset.saturating_sub(span.start))?;
        let typed = text.get(start..cursor)?;
        // Within YAML's quotes, these would need escapes.
        if let Some(quote @ ('"' | '\'')) = text[..spot.start].chars().next_back() {
            choices.retain(|choice| !choice.text.contains([quote, '\\']));
        }
        let is_as_written = spot.text.get(span.start..spot.offset) == Some(typed);
        is_as_written.then(|| Completion::of(start..cursor, choices))?
    }

    /// What the word at a byte offset of the file stands for, with its value in each fixture.
    pub fn hover(&self, cursor: usize) -> Option<Hover> {
        let spot = self.spot(cursor)?;
        let hover_in = |fixtures: &[&Fixture]| {
            let samples = spot.samples(fixtures, &[]);
            spot.system.hover(spot.text, spot.offset, &samples)
        };
        let mut hover = hover_in(&spot.fixtures[..spot.fixtures.len().min(1)])?;
        let is_function = spot.text[hover.span.end..].starts_with('(');
        if !is_function {
            let value_in = |fixture: &&Fixture| {
                let name = fixture.name_from(self.reading.folder());
                let values = hover_in(&[fixture])?.values.join(", ");
                Some(format!("{name}: {values}"))
            };
            let fixtures = spot.fixtures.iter().take(MOST_VALUES);
            hover.values = fixtures.filter_map(value_in).collect();
            let more = spot.fixtures.len().saturating_sub(MOST_VALUES);
            (hover.values).extend((more > 0).then(|| format!("and {more} more")));
        }
        if let Check::Lua(script) = spot.check {
            hover.span = script.text.locate(hover.span).span;
        }
        let is_on_it = (hover.span.start..=hover.span.end).contains(&cursor);
        (is_on_it && (hover.about.is_some() || !hover.values.is_empty())).then_some(hover)
    }

    fn spot(&self, cursor: usize) -> Option<Spot<'_>> {
        let mut checks = self.reading.checks();
        checks.find_map(|check| self.spot_in(check, cursor))
    }

    fn spot_in<'a>(&'a self, check: Check<'a>, cursor: usize) -> Option<Spot<'a>> {
        let (reading, nearby) = (&self.reading, &self.nearby);
        let has_cursor = |code: &Span| reading.is_within(code, cursor);
        let (text, offset, start, fixtures, schema) = match check {
            Check::Lua(script) => {
                let (start, offset) = match reading.is_lua {
                    true => (0, cursor),
                    false => {
                        let extent = Some(script.extent()).filter(has_cursor)?;
                        (extent.start, script.offset_of(cursor))
                    }
                };
                let fixtures = nearby.fixtures_of(reading, check);
                let schema = nearby.schema_for(script, &fixtures);
                (script.text.text(), offset, start, fixtures, schema)
            }
            Check::Cel(document) => {
                let loaded = has_cursor(&document.span).then(|| document.load(&reading.file));
                let loaded = loaded?.ok()?;
                let expression = |subject| {
                    let all = loaded.expressions(subject).into_iter();
                    all.map(|it| document.in_file(&reading.file, it))
                        .find(has_cursor)
                };
                let start = expression(None)?.start;
                let mut fixtures = nearby.fixtures_of(reading, check);
                fixtures.retain(|it| expression(Some(&it.resources[0])).is_some());
                let subjects = loaded.subjects();
                let first = fixtures.first().map(|it| &it.resources[0]);
                let named = || subjects.iter().find(|it| expression(Some(it)).is_some());
                let schema = first.or_else(named).and_then(|it| nearby.schema_of(it));
                (reading.file.text(), cursor, start, fixtures, schema)
            }
        };
        Some(Spot {
            system: Ide::whole().system(check.system()),
            check,
            text,
            offset,
            start,
            fixtures,
            schema,
        })
    }
}

impl Spot<'_> {
    fn samples(&self, shown: &[&Fixture], others: &[&Fixture]) -> Samples {
        let resources = |fixtures: &[&Fixture]| -> Vec<_> {
            let fixtures = fixtures.iter().take(MOST_LENDING);
            fixtures.flat_map(|it| it.resources.clone()).collect()
        };
        let mut shown = resources(shown);
        if let Some(schema) = self.schema.as_ref().filter(|_| shown.is_empty()) {
            shown.push(header(&format!("{}/{}", schema.group, schema.kind)));
        }
        Samples {
            shown,
            others: resources(others),
            schema: self.schema.clone(),
            open_libs: matches!(self.check, Check::Lua(script) if script.open_libs),
        }
    }
}
