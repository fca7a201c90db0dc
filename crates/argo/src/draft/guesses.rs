//! Says in words what a draft rests on that nothing given confirms.

use healthpad_check::Status;
use healthpad_check::phrases::one_of;
use healthpad_check::vocabulary::OBSERVED_GENERATION;
use healthpad_manifest::prose::{code, excerpt, listed, some_of};
use serde_json::Value;

use super::Plan;
use super::field::{Field, Subject};
use super::rule::{Question, Rank, Rule, Test};
use super::survey::{Kind, Known, Survey};
use super::tidy::{Block, blocks};
use super::words::{is_phase, sense};

/// So many names are listed in a sentence.
const MOST_NAMED: usize = 6;
/// The script has the rest.
const MOST_CHOICES: usize = 5;

pub fn of(plan: &Plan, survey: &Survey, cases: &[(Subject, Status)]) -> Vec<String> {
    if survey.has_no_status() && plan.rules.iter().all(|rule| !rule.is_learnt) {
        return vec!["The CRD declares no `status`, so there is nothing to wait for.".into()];
    }
    let mut guesses = Vec::new();
    let blocks = blocks(&plan.rules);
    let is_sign = |rule: &&Rule| {
        let test = &rule.tests[0];
        let is_demand = !test.answer || matches!(test.question, Question::Below(_));
        rule.rank == Rank::NotReady && !rule.is_learnt && is_demand
    };
    let signs: Vec<_> = plan.rules.iter().filter(is_sign).collect();
    guesses.extend(
        signs
            .iter()
            .filter_map(|rule| of_sign(&rule.tests[0], plan, survey)),
    );
    if signs.is_empty() && plan.rules.iter().all(|rule| !rule.is_learnt) {
        guesses.push(
            "No field of the status has a usual name, so any status counts as Healthy. \
             Add a test of the field that says that it is ready."
                .into(),
        );
    }
    for block in blocks.iter().filter(|block| block.rule().is_learnt) {
        let (status, when) = (block.rule().status, clause(block));
        guesses.push(format!(
            "It is {status} when {when}. That is the simplest rule that fits the cases."
        ));
    }
    for status in [Status::Degraded, Status::Suspended] {
        let is_confirmed = |rule: &Rule| {
            let mut own = cases.iter().filter(|case| case.1 == status);
            rule.is_learnt || own.any(|case| rule.applies(case.0))
        };
        let unconfirmed = blocks
            .iter()
            .filter(|block| block.rule().status == status && !block.rules.iter().any(is_confirmed));
        let clauses: Vec<_> = unconfirmed.map(clause).collect();
        if !clauses.is_empty() {
            let when = clauses.join("; or when ");
            guesses.push(format!("Going by the names, it is {status} when {when}."));
        }
    }
    let is_dated = |known: &Known| {
        known.field.is_within("status") && known.field.name() == OBSERVED_GENERATION
    };
    let is_asked = |rule: &Rule| {
        rule.tests[0].question == Question::Old && survey.get(&rule.tests[0].field).is_some()
    };
    if !survey.fields().any(is_dated) && !plan.rules.iter().any(is_asked) {
        guesses.push(format!(
            "Nothing given has an `{OBSERVED_GENERATION}`. Without one, the old status counts \
             for a moment after each change of the spec."
        ));
    }
    let is_ignored = |known: &Known| match known.field.condition_type() {
        Some(_) => !plan.skips_old,
        None => known.field.depth() == 2 && !plan.rules.iter().any(is_asked),
    };
    if survey
        .fields()
        .any(|it| is_dated(it) && it.is_seen && is_ignored(it))
    {
        guesses.push(
            "To fit the cases, it believes a status that was written for an earlier spec.".into(),
        );
    }
    guesses
}

/// What is guessed about a sign of health that the draft waits for.
fn of_sign(test: &Test, plan: &Plan, survey: &Survey) -> Option<String> {
    let (field, known) = (&test.field, survey.get(&test.field));
    let is_seen = known.is_some_and(|known| known.is_seen);
    if let Some(name) = field.condition_type() {
        let source = if known.is_some() {
            "the CRD names it"
        } else {
            "that is the usual one"
        };
        return (!is_seen).then(|| {
            format!(
                "It waits for the {} condition because {source}. No resource given has it.",
                code(name)
            )
        });
    }
    let Question::Among(values) = &test.question else {
        return known
            .is_none()
            .then(|| format!("It waits for {}, which nothing given has.", code(field)));
    };
    let unclear = values
        .iter()
        .filter(|it| it.as_str().and_then(sense).is_none());
    let (unclear, all) = (choices(unclear), choices(values));
    match (plan.is_told_health, unclear.is_empty()) {
        (true, _) => None,
        (false, false) => Some(format!(
            "It takes {unclear} in {} for Healthy, though that is no usual word for it. \
             If it means something else, nothing given can be Healthy.",
            code(field)
        )),
        (false, true) => is_phase(field.name()).then(|| {
            format!(
                "It is Healthy only when {} is {all}. Add any other value that means the same.",
                code(field)
            )
        }),
    }
}

/// What can follow "when".
fn clause(block: &Block) -> String {
    let types = block.types();
    let subject = |field: &Field| {
        let Some(name) = field.condition_type() else {
            return code(field);
        };
        let names = match types.is_empty() {
            true => code(name),
            false => alternatives(types.iter().map(code).collect()),
        };
        let holder = field.parent().parent();
        let place = match holder.depth() {
            1 => String::new(),
            _ => format!(" in {}", code(holder)),
        };
        match field.name() {
            "status" | "type" => format!("the {names} condition{place}"),
            key => format!("the {} of {names}{place}", excerpt(key)),
        }
    };
    let words = |Test {
                     field,
                     question,
                     answer,
                 }: &Test| {
        let pick = |yes: &'static str, no: &'static str| if *answer { yes } else { no };
        let (subject, is) = (subject(field), pick("is", "is not"));
        match question {
            Question::Among(values) => format!("{subject} {is} {}", choices(values)),
            Question::Filled(Kind::Number) => format!("{subject} {} 0", pick("is not", "is")),
            Question::Filled(Kind::Flag) => format!("{subject} {is} true"),
            Question::Filled(Kind::Mixed) => format!("{subject} is {}", pick("there", "absent")),
            Question::Filled(_) => format!("{subject} {} empty", pick("is not", "is")),
            Question::Below(other) => format!("{subject} {is} below {}", code(other)),
            Question::Equals(other, _) => format!("{subject} {is} the same as {}", code(other)),
            Question::Old => format!("{subject} {is} behind `metadata.generation`"),
        }
    };
    listed(block.rule().tests.iter().map(words))
}

fn choices<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    let word = |value: &Value| value.as_str().map_or_else(|| code(value), code);
    alternatives(values.into_iter().map(word).collect())
}

fn alternatives(words: Vec<String>) -> String {
    match words.len() {
        ..=MOST_CHOICES => one_of(&words),
        count => format!("{} or {} others", words[..3].join(", "), count - 3),
    }
}

/// Such as "`a`, `b` and 7 more".
pub fn names(names: &[String]) -> String {
    some_of(names.iter().cloned(), MOST_NAMED)
}
