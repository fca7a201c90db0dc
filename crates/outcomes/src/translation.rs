//! A script as another system's check, which is given out only if the search finds no fault in it.

use std::cell::Cell;
use std::collections::BTreeSet;

use healthpad_check::compare::{Difference, Pair, Side};
use healthpad_check::phrases::{code, one_of};
use healthpad_check::probe::{Conclusion, Stance};
use healthpad_check::search::explore;
use healthpad_check::{Check, Input, Progress, Sources, Status, System};
use healthpad_manifest::prose::{counted, excerpt};
use healthpad_manifest::{Identity, TextFile};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::unreached::named;
use crate::{Refusal, Subject, Table, Target};

/// Flux gets an entry for so many of the resources' kinds.
const MOST_KINDS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Translation {
    /// The check, as YAML.
    pub text: String,
    /// What its system does otherwise than Argo CD: a name for each kind of difference, and a sentence.
    pub differences: Vec<(String, String)>,
    /// How far it was compared with the script, and what is left to fill in.
    pub notes: Vec<String>,
}

/// The script beside its translation, with what the search has shown of them.
struct Trial<'a> {
    target: Target,
    checks: [&'a dyn Check; 2],
    table: &'a Table,
    subject: &'a Input,
    now: i64,
    /// The top fields that Flux fails without.
    needed: Vec<String>,
    /// The maps whose order can decide.
    ordered: BTreeSet<String>,
    /// The lines on which the script fails.
    crashes: Vec<u32>,
    is_healthy_without_field: Cell<bool>,
}

impl Translation {
    /// `system` is the target's. There is at least one input.
    pub fn of(
        script: Side,
        (target, system): (Target, &dyn System),
        inputs: &[Input],
        now: i64,
        progress: Progress,
    ) -> Result<Translation, Refusal> {
        let first = &inputs[0];
        let source = script.check.script(&first.resource);
        let source = source.ok_or_else(|| Refusal::at(1, "only a Lua script can be translated"))?;
        let table = Table::in_file(&source)?;
        let text = table.translate(target, &subjects(inputs))?;
        let start = table.first_line();
        let crashes = crashes(script.check, &table, inputs, now)?;
        let file = TextFile::new(system.info().check_file().unwrap_or_default(), &text);
        let check = system.load(Sources::bare(Some(file)));
        let check = check.map_err(|cause| {
            Refusal::at(
                start,
                format!(
                    "its translation cannot be read: {}",
                    excerpt(&cause.message)
                ),
            )
        })?;
        let is_needed = |name: &String| {
            target == Target::Flux && !["apiVersion", "kind", "metadata"].contains(&&**name)
        };
        let trial = Trial {
            target,
            checks: [script.check, &*check],
            table: &table,
            subject: first,
            now,
            needed: table.top_fields().into_iter().filter(is_needed).collect(),
            ordered: table.ordered_maps(),
            crashes,
            is_healthy_without_field: Cell::default(),
        };
        let (name, after) = (
            system.info().name,
            Side {
                system: system.info(),
                check: &*check,
            },
        );
        let comparison = Pair {
            sides: [script, after],
            now,
            agree: &|resource, said| trial.accepts(resource, said),
            progress,
        }
        .compare(inputs);
        if let Some(difference) = comparison.differences.first() {
            let why = in_words(difference, name);
            return Err(Refusal::at(difference.before.line.unwrap_or(start), why));
        }
        let compared = format!(
            "Apart from that, it agrees with the script on {}",
            counted(comparison.states, "resource")
        );
        let mut notes = vec![match comparison.is_exhausted {
            true => format!("{compared}. {}", comparison.bounds.sentence()),
            false => format!("{compared}. That search is unfinished."),
        }];
        notes.extend(to_fill_in(target, first));
        let differences = trial.differences(name, comparison.where_null()).into_iter();
        let differences = differences
            .map(|(kind, sentence)| (kind.into(), sentence))
            .collect();
        Ok(Translation {
            text,
            differences,
            notes,
        })
    }
}

/// The resource, and both answers.
fn in_words(difference: &Difference, system: &str) -> String {
    let given = (!difference.input.is_empty()).then(|| format!("on {}", code(difference.name())));
    let change = difference.derived.as_ref();
    let change = change.map(|derived| format!("when {}", derived.change));
    let resource = Vec::from_iter(given.into_iter().chain(change)).join(" ");
    let [script, translation] =
        [&difference.before, &difference.after].map(|end| match end.stance {
            Stance::Crash => format!("fail with {}", code(&end.message)),
            _ if end.status.is_empty() => "give no status".into(),
            _ => format!("say {}", end.status),
        });
    format!("{resource}, the script would {script}, but {system} would {translation}")
}

/// The lines on which a script fails. If it does nothing else, there is nothing to compare a translation with.
fn crashes(
    script: &dyn Check,
    table: &Table,
    inputs: &[Input],
    now: i64,
) -> Result<Vec<u32>, Refusal> {
    let examples = explore(script, inputs, now).examples;
    let failures = Vec::from_iter(
        examples
            .iter()
            .filter(|it| has_failed(table, &it.resource, &it.conclusion)),
    );
    let lines = BTreeSet::from_iter(failures.iter().map(|it| it.conclusion.line.unwrap_or(1)));
    match failures.len() == examples.len() {
        true => Err(Refusal::at(
            lines.first().copied().unwrap_or(1),
            "the script fails on every resource that was tried",
        )),
        false => Ok(Vec::from_iter(lines)),
    }
}

/// A status that is merely not valid is no failure: it has its row, and so its translation.
fn has_failed(table: &Table, resource: &Value, said: &Conclusion) -> bool {
    let has_row = || {
        table
            .row_of(resource)
            .is_some_and(|at| table.rows[at].ending.is_invalid)
    };
    said.stance == Stance::Crash || said.stance == Stance::Invalid && !has_row()
}

/// Equal maps may have their keys in another order.
fn has_same_order(one: &Value, other: &Value) -> bool {
    let [one, other] = [one, other].map(Value::to_string);
    one == other
}

/// One for each kind.
fn subjects(inputs: &[Input]) -> Vec<Subject> {
    let mut kinds = BTreeSet::new();
    let all = inputs.iter().map(|Input { resource, .. }| Subject {
        api_version: resource["apiVersion"].as_str().unwrap_or_default().into(),
        identity: Identity::of(resource),
    });
    all.filter(|it| kinds.insert(it.identity.group_kind()))
        .take(MOST_KINDS)
        .collect()
}

fn to_fill_in(target: Target, first: &Input) -> Option<String> {
    let kind = code(Identity::of(&first.resource).group_kind());
    let is_made_up =
        first.resource["kind"] == "Example" || first.is_blank() && kind.contains("example");
    match target {
        Target::Flux if is_made_up => {
            Some("Put in your own `apiVersion` and `kind`, or give a resource.".into())
        }
        Target::Ocm => Some(format!(
            "The manifest is a stand-in for your {kind}, and `resource` is a guess at its plural."
        )),
        _ => None,
    }
}

impl Trial<'_> {
    /// Whether the two say the same, or differ in a way that is stated.
    fn accepts(&self, resource: &Value, [script, translation]: [&Conclusion; 2]) -> bool {
        // It is being deleted, or is of a kind that the translation is not for.
        if self
            .checks
            .iter()
            .any(|check| check.entry_for(resource).is_err())
        {
            return true;
        }
        // A stated difference must not hide a mistake, so the nearest resource without it is tried.
        let fair = self.without_excuses(resource);
        let is_reordered = !self.ordered.is_empty() && !has_same_order(&fair, resource);
        if fair != *resource || is_reordered {
            let is_cut_short = self.needed.iter().any(|name| resource[name].is_null());
            let is_lost = is_cut_short
                && script.stance == Stance::Ready
                && translation.stance != Stance::Ready;
            self.is_healthy_without_field
                .update(|before| before || is_lost);
            let [script, translation] = self
                .checks
                .map(|check| self.subject.probe(check, &fair, self.now).conclusion);
            return self.accepts(&fair, [&script, &translation]);
        }
        let generations = [
            &resource["status"]["observedGeneration"],
            &resource["metadata"]["generation"],
        ];
        let is_gated = matches!(generations.map(Value::as_i64), [Some(observed), Some(latest)] if observed != latest);
        has_failed(self.table, resource, script)
            || self.target == Target::Flux && is_gated
            || translation.meaning() == self.target.meaning(script.meaning())
    }

    /// With the `metadata` that every resource has, the fields that Flux needs, under the name of OCM's manifest,
    /// and with its keys in the order in which our CEL goes through them.
    fn without_excuses(&self, resource: &Value) -> Value {
        let (mut fair, model) = (resource.clone(), &self.subject.resource);
        let needed = self.needed.iter().map(String::as_str).chain(["metadata"]);
        for name in needed.filter(|&name| resource[name].is_null() && resource.is_object()) {
            fair[name] = json!({});
        }
        if self.target == Target::Ocm && fair["metadata"].is_object() {
            for key in ["apiVersion", "kind"] {
                fair[key] = model[key].clone();
            }
            for key in ["name", "namespace"]
                .into_iter()
                .filter(|&key| resource["metadata"][key] != model["metadata"][key])
            {
                fair["metadata"][key] = model["metadata"][key].clone();
            }
        }
        if !self.ordered.is_empty() {
            fair.sort_all_objects();
        }
        fair
    }

    fn differences(&self, name: &str, where_null: Option<String>) -> Vec<(&'static str, String)> {
        let [ready, waiting] = match self.target {
            Target::Flux => ["Current", "InProgress"],
            Target::Eno => ["ready", "not ready"],
            Target::Ocm => ["`Ready=True`", "`Ready=False`"],
        };
        let statuses = Status::VALID.into_iter().chain([Status::Empty]);
        let is_lost = |status: &Status| {
            self.target.meaning(*status) != *status
                && self
                    .table
                    .rows
                    .iter()
                    .any(|row| row.ending.status == *status)
        };
        let lost: Vec<_> = statuses
            .filter(is_lost)
            .map(|status| match status {
                Status::Empty => "empty status".into(),
                status => status.to_string(),
            })
            .collect();
        let mut all = Vec::new();
        if !lost.is_empty() {
            all.push((
                "status",
                format!(
                    "A check for {name} cannot say {}. This one says {waiting} instead.",
                    one_of(&lost)
                ),
            ));
        }
        if self.target == Target::Flux {
            all.push(("generation", "While `status.observedGeneration` differs from `metadata.generation`, Flux says InProgress and runs no expression.".into()));
        }
        if !self.needed.is_empty() {
            let fields = one_of(&Vec::from_iter(self.needed.iter().map(code)));
            let end = if self.is_healthy_without_field.get() {
                ", even where the script says Healthy"
            } else {
                ""
            };
            all.push(("missingField", format!("On a resource without {fields}, an expression that reads it fails. Flux then says Unknown and keeps waiting{end}.")));
        }
        all.extend(where_null.map(|start| {
            let sentence = format!(
                "{start}, an expression fails and {name} keeps waiting. The script takes it for not set."
            );
            ("null", sentence)
        }));
        if !self.ordered.is_empty() {
            let maps = one_of(&Vec::from_iter(self.ordered.iter().map(code)));
            let sentence = format!(
                "If {maps} is a map, the order of its entries can decide. Argo CD and {name} each go through them at random."
            );
            all.push(("order", sentence));
        }
        if !self.crashes.is_empty() {
            let lines = named(&self.crashes);
            let sentence = format!(
                "Where the script fails, on {lines}, Argo CD says Unknown. {name} gives a verdict there, which may be {ready}."
            );
            all.push(("crash", sentence));
        }
        all.push(("deletion", format!("Argo CD says Progressing of a resource that is being deleted. {name} runs the check all the same.")));
        all.push(("message", "The script's messages are left out.".into()));
        all
    }
}
