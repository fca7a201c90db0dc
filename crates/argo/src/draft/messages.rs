//! What a rule says beside its status.

use healthpad_check::Status;
use healthpad_check::vocabulary::PHASE_FIELDS;
use serde_json::Value;

use super::field::{Field, Step, Subject};
use super::rule::{Message, Question, Rank, Rule, Test};
use super::survey::{Kind, Survey};
use super::words::{ends_in, is_phase, is_prose};

const WAITING: &str = "Waiting for the controller";

/// The controller's own words on what the first test is about, or else ours.
pub fn natural(survey: &Survey, tests: &[Test], status: Status) -> Message {
    let Test {
        field,
        question,
        answer,
    } = &tests[0];
    let is_waiting = status == Status::Progressing;
    let text = match (field.condition_type(), question) {
        (_, Question::Old) => format!("{WAITING} to see the latest spec"),
        (_, Question::Below(_) | Question::Equals(..)) if is_waiting => {
            return Message::text(format!("Waiting for {}", field.name()));
        }
        _ if field.is_within("spec") && status == Status::Suspended => "Paused by its spec".into(),
        (Some(name), Question::Among(values)) if *answer && values[0] == "True" => name.into(),
        (Some(name), _) if is_waiting => format!("Waiting for {name}"),
        (Some(name), _) if field.name() == "status" => format!("Not {name}"),
        _ if is_waiting => WAITING.into(),
        _ => status.to_string(),
    };
    let mut fields = Vec::new();
    // A map comes in no order, so a message from one of its entries could change on each run.
    if field.is_within("status") && *question != Question::Old && !field.0.contains(&Step::Entry) {
        fields = sources(survey, field);
    }
    if field.name() == "reason" && *answer && !field.0.contains(&Step::Entry) {
        fields.push(field.clone());
    }
    fields.dedup();
    let is_certain = *answer && matches!(question, Question::Among(_) | Question::Filled(_));
    match is_certain && fields.contains(field) {
        true => Message {
            fields,
            text: String::new(),
        },
        false => Message { fields, text },
    }
}

/// From the first sign of health that the rules wait for.
pub fn of_health(survey: &Survey, rules: &[Rule]) -> Message {
    let is_sign = |rule: &&Rule| {
        rule.rank == Rank::NotReady && rule.each().is_empty() && !rule.tests[0].answer
    };
    let sign = rules.iter().find(is_sign).map(|rule| &rule.tests[0].field);
    let fields = sign.map_or(Vec::new(), |field| sources(survey, field));
    let text = match sign.and_then(Field::condition_type) {
        _ if survey.has_no_status() => "The resource exists",
        _ if sign.is_some_and(|field| fields.contains(field)) => "",
        name => name.unwrap_or("Ready"),
    };
    Message {
        fields,
        text: text.into(),
    }
}

fn sources(survey: &Survey, field: &Field) -> Vec<Field> {
    let holder = field.parent();
    if field.condition_type().is_some() {
        let message = holder.key("message");
        return Vec::from_iter(survey.may_have(&message, Kind::Text).then_some(message));
    }
    let is_text = |field: &Field| survey.kind(field) == Some(Kind::Text);
    let beside = ["message", "errorMessage", "reason"].map(|key| holder.key(key));
    let own = [field.clone(), field.key("message")].into_iter();
    let mut own =
        own.filter(|field| is_text(field) && (is_prose(field.name()) || is_phase(field.name())));
    match own.next() {
        Some(own) if is_prose(own.name()) => vec![own],
        own => beside
            .into_iter()
            .find(is_text)
            .into_iter()
            .chain(own)
            .collect(),
    }
}

/// A case that a rule decides, the item at which it does, and the message that the case expects.
pub type Expectation<'a> = (Subject<'a>, &'a Value, &'a str);

/// Another source for a message, if it explains more of the cases. `each` is the rule's loop.
pub fn fit(message: &mut Message, each: &[Step], cases: &[Expectation], survey: &Survey) {
    let score = |message: &Message| {
        let is_met =
            |(subject, item, expected): &&Expectation| message.on(*subject, item) == *expected;
        cases.iter().filter(is_met).count()
    };
    if score(message) == cases.len() {
        return;
    }
    let texts = survey.fields().filter(|known| {
        let (field, name) = (&known.field, known.field.name());
        let is_in_reach =
            field.each().is_empty() || field.each() == each && !each.contains(&Step::Entry);
        let is_for_people =
            is_prose(name) || ends_in(name, "reason") || PHASE_FIELDS.contains(&name);
        known.kind == Kind::Text && field.is_within("status") && is_in_reach && is_for_people
    });
    let is_expected = |field: &&Field| {
        let is_it = |(subject, item, expected): &Expectation| {
            !expected.is_empty() && subject.read(field, item) == *expected
        };
        cases.iter().any(is_it)
    };
    let useful = texts.map(|known| &known.field).filter(is_expected).take(8);
    let mut choices = vec![message.fields.clone()];
    choices.extend(useful.map(|field| vec![field.clone()]));
    choices.push(Vec::new());
    let mut fallbacks = vec![message.text.clone()];
    let fixed = cases.iter().filter(|case| is_fixed(case)).take(8);
    fallbacks.extend(fixed.map(|(_, _, expected)| String::from(*expected)));
    for fields in choices {
        for text in fallbacks.iter().cloned() {
            let fields = fields.clone();
            let other = Message { fields, text };
            // One text for cases that expect several would be wrong for the rest.
            let is_honest = !other.fields.is_empty() || score(&other) == cases.len();
            if is_honest && score(&other) > score(message) {
                *message = other;
            }
        }
    }
}

/// Whether an expected message would suit other resources too: it has no number, and quotes nothing.
fn is_fixed((subject, _, expected): &Expectation) -> bool {
    let name = subject.resource["metadata"]["name"].as_str();
    expected.len() <= 80
        && !expected.contains(|letter: char| letter.is_ascii_digit() || letter == '\n')
        && !name.is_some_and(|name| expected.split([' ', '"', '\'']).any(|word| word == name))
        && !quotes(expected, &subject.resource["status"], "")
}

fn quotes(expected: &str, value: &Value, key: &str) -> bool {
    match value {
        Value::String(text) => is_prose(key) && !text.is_empty() && expected.contains(text),
        Value::Array(items) => items.iter().any(|item| quotes(expected, item, key)),
        Value::Object(fields) => fields.iter().any(|(key, it)| quotes(expected, it, key)),
        _ => false,
    }
}
