//! Drafts a health script from resources, their CRD, and what they should be.
//!
//! A `survey` lists the fields. `conventions` suggests `rule`s for them, and `learn` adds others,
//! made of `clues`, until the cases pass. `script` writes the Lua, which is then run on the cases.

mod clues;
mod conventions;
mod field;
mod guesses;
mod learn;
mod lua;
mod messages;
mod rule;
mod script;
mod survey;
mod tidy;
mod words;

use healthpad_check::Status;
use healthpad_check::schema::Schema;
use healthpad_manifest::prose::counted;
use serde_json::Value;

use crate::{HealthScript, Settings};
use conventions::Conventions;
use field::{Field, Subject};
use learn::Lessons;
use rule::{Message, Rule};
use survey::{Kind, Survey};

pub use guesses::names;
pub use healthpad_manifest::prose::code;

/// The rules are chosen by so many examples. The draft is still run on all that have a label.
const MOST_EXAMPLES: usize = 1000;

pub struct Example<'a> {
    /// As a sentence names it.
    pub name: String,
    pub resource: &'a Value,
    pub label: Option<Label>,
}

/// What a resource should be.
pub struct Label {
    pub status: Status,
    pub message: Option<String>,
    /// Whether it follows from a recording, and nobody has said so.
    pub is_inferred: bool,
}

pub struct Draft {
    pub script: String,
    /// Sentences on where it is not what was asked for.
    pub shortfalls: Vec<String>,
    pub guesses: Vec<String>,
}

/// A draft before it is written out.
struct Plan {
    rules: Vec<Rule>,
    healthy: Message,
    skips_old: bool,
    /// Whether a case is labelled Healthy.
    is_told_health: bool,
    conflicts: Vec<[usize; 2]>,
    /// How many cases it fails, and how far-fetched it is.
    flaws: (usize, u32),
}

pub fn draft(kind: &str, mut examples: Vec<&Example>, schema: Option<&Schema>) -> Draft {
    // Of two that look the same, the earlier one counts.
    examples.sort_by_key(|example| match &example.label {
        Some(label) => {
            u8::from(label.is_inferred)
                + u8::from(label.is_inferred && label.status != Status::Healthy)
        }
        None => 3,
    });
    let used = &examples[..examples.len().min(MOST_EXAMPLES)];
    let resources: Vec<_> = used.iter().map(|example| example.resource).collect();
    let survey = Survey::of(&resources, schema);

    let generation = Field::of(&["status"])
        .condition("")
        .key("observedGeneration");
    let is_dated = survey.may_have(&generation, Kind::Number)
        || survey
            .fields()
            .any(|it| it.field.condition_type().is_some() && it.field.name() == generation.name());
    let mut plan = Plan::of(used, &survey, is_dated);
    if is_dated && plan.flaws != (0, 0) {
        let other = Plan::of(used, &survey, false);
        if other.flaws < plan.flaws {
            plan = other;
        }
    }
    let script = script::write(kind, &plan);
    let mut shortfalls = shortfalls(&script, &examples, &plan);
    if examples.len() > used.len() {
        let count = examples.len();
        shortfalls.push(format!(
            "The rules were chosen by {MOST_EXAMPLES} of the {count} resources."
        ));
    }
    let guesses = guesses::of(&plan, &survey, &cases(used, plan.skips_old));
    Draft {
        script,
        shortfalls,
        guesses,
    }
}

fn cases<'a>(examples: &[&Example<'a>], skips_old: bool) -> Vec<(Subject<'a>, Status)> {
    let case =
        |example: &&Example<'a>| Some((example.subject(skips_old), example.label.as_ref()?.status));
    examples.iter().filter_map(case).collect()
}

impl<'a> Example<'a> {
    fn subject(&self, skips_old: bool) -> Subject<'a> {
        let resource = self.resource;
        Subject {
            resource,
            skips_old,
        }
    }
}

impl Plan {
    /// The examples with a label come first.
    fn of(examples: &[&Example], survey: &Survey, skips_old: bool) -> Plan {
        let subjects: Vec<_> = examples.iter().map(|it| it.subject(skips_old)).collect();
        let cases = cases(examples, skips_old);
        let clues = match cases.is_empty() {
            true => Vec::new(),
            false => clues::clues(survey, &subjects),
        };
        let lessons = Lessons::of(&cases, clues);
        let mut healthy = lessons.with_status(Status::Healthy);
        let (waiting, is_told_health) = (
            lessons.with_status(Status::Progressing),
            !healthy.is_empty(),
        );
        let mut model = None;
        if !is_told_health {
            model = Conventions::of(survey, &[], &waiting).model(&subjects[cases.len()..]);
            healthy.extend(model);
        }
        let mut rules = Conventions::of(survey, &healthy, &waiting).rules;
        let flaws = lessons.teach(&mut rules, survey, model);
        let rules = tidy::shortened(rules);
        let mut plan = Plan {
            healthy: messages::of_health(survey, &rules),
            rules,
            skips_old,
            is_told_health,
            flaws: (flaws.0 + lessons.conflicts.len(), flaws.1),
            conflicts: lessons.conflicts,
        };
        plan.fit_messages(examples, survey);
        plan
    }

    fn fit_messages(&mut self, examples: &[&Example], survey: &Survey) {
        let mut expected = vec![Vec::new(); self.rules.len() + 1];
        for example in examples {
            let Some(Label {
                status,
                message: Some(message),
                ..
            }) = &example.label
            else {
                continue;
            };
            let subject = example.subject(self.skips_old);
            let at = rule::deciding(&self.rules, subject);
            let item = self.rules.get(at).and_then(|rule| rule.applies_at(subject));
            if rule::status_at(&self.rules, at) == *status {
                expected[at].push((subject, item.unwrap_or(&Value::Null), message.as_str()));
            }
        }
        for (rule, expected) in self.rules.iter_mut().zip(&expected) {
            let each = rule.each().to_vec();
            messages::fit(&mut rule.message, &each, expected, survey);
        }
        messages::fit(&mut self.healthy, &[], &expected[self.rules.len()], survey);
    }
}

/// Runs the script itself, with the libraries closed, and says where it is not what was asked for.
fn shortfalls(script: &str, examples: &[&Example], plan: &Plan) -> Vec<String> {
    let script = HealthScript::new(script).ok();
    let verdict_on = |example: &Example| {
        let run = script
            .as_ref()?
            .run(example.resource, Settings::new(false, 0));
        run.result.ok()
    };
    let (mut failed, mut reworded, mut is_any_healthy) = (Vec::new(), Vec::new(), false);
    for (position, example) in examples.iter().enumerate() {
        if example.label.is_none() && (is_any_healthy || position >= MOST_EXAMPLES) {
            break;
        }
        let verdict = verdict_on(example);
        let status = verdict.as_ref().map(|verdict| verdict.status);
        is_any_healthy |= status == Some(Status::Healthy);
        let Some(label) = &example.label else {
            continue;
        };
        if status != Some(label.status) {
            let got = status.map_or("an error", Status::as_str);
            failed.push(format!("{} ({got}, not {})", example.name, label.status));
        } else if verdict
            .zip(label.message.as_ref())
            .is_some_and(|(got, wanted)| got.message != *wanted)
        {
            reworded.push(example.name.clone());
        }
    }

    let mut sentences = Vec::new();
    if !failed.is_empty() {
        sentences.push(format!(
            "The draft fails {}: {}.",
            counted(failed.len(), "case"),
            names(&failed)
        ));
    }
    for pair in plan.conflicts.iter().take(5) {
        let [later, earlier] = pair.map(|at| &examples[at].name);
        sentences.push(format!(
            "It cannot tell {later} from {earlier}. They differ at most in names, times, messages and the like."
        ));
    }
    if !reworded.is_empty() {
        sentences.push(format!(
            "The status is right, but the message differs, for {}.",
            names(&reworded)
        ));
    }
    if !is_any_healthy && !examples.is_empty() {
        sentences.push("Nothing given is Healthy by this draft. Add a resource that is, to be sure that one can be.".into());
    }
    sentences
}
