//! The conditions of the work and of each manifest, for the page, a terminal and programs.

use healthpad_cel::Run;
use healthpad_check::{Row, Section};
use healthpad_manifest::{Identity, TextFile};
use serde_json::{Value, json};

use super::{Condition, ManifestStatus, WorkStatus};
use crate::expressions::{Detail, Evaluation, Lines, place_in};

impl Detail for WorkStatus {
    fn message(&self) -> String {
        let conditions = self.aggregates.iter().map(|aggregate| &aggregate.condition);
        let telling = conditions.filter(|condition| {
            self.aggregates.len() == 1 || condition.reason != "ResourcesAvailable"
        });
        let messages: Vec<_> = telling.map(|condition| &*condition.message).collect();
        messages.join("; ")
    }

    fn decider(&self, runs: &[Run]) -> Option<usize> {
        let is_unmet = |run: &Run| matches!(run.result.as_deref(), Ok("false") | Err(_));
        runs.iter().position(is_unmet)
    }

    fn runs_on(&self, subject: &Value, _: &[Run]) -> Vec<usize> {
        let identity = Identity::of(subject);
        let manifests = self
            .manifests
            .iter()
            .filter(|manifest| manifest.identity == identity);
        let rules = manifests.flat_map(|manifest| &manifest.rules);
        rules.flat_map(|rule| rule.runs.iter().copied()).collect()
    }

    fn sections(&self, evaluation: &Evaluation<Self>) -> Vec<Section> {
        const MOST_NAMED: usize = 5;
        let own = self.conditions.iter().map(|own| {
            let mut aggregates = self.aggregates.iter();
            let origin = match aggregates.find(|found| found.condition.name == own.name) {
                None => "From the pasted status.".into(),
                Some(found) if found.decided_by.is_empty() => "No manifest has it.".into(),
                Some(found) => {
                    let deciders = found.decided_by.iter().take(MOST_NAMED);
                    let mut names: Vec<_> = deciders
                        .map(|&at| format!("`{}`", self.manifests[at].identity))
                        .collect();
                    let more = found.decided_by.len() - names.len();
                    names.extend((more > 0).then(|| format!("{more} more")));
                    format!("Decided by {}.", names.join(", "))
                }
            };
            condition(own, &origin)
        });
        let title = format!("The work, at generation {}", self.generation);
        let top = Section::new(title, own.chain(self.pruned.iter().map(pruned)));
        let manifests = self
            .manifests
            .iter()
            .map(|manifest| manifest_section(manifest, &evaluation.session.file));
        [top].into_iter().chain(manifests).collect()
    }

    fn lines(&self, _: &[Run], lines: &mut Lines) {
        let add = |lines: &mut Lines, label: &str, conditions: &[Condition]| {
            for condition in conditions {
                let Condition {
                    name,
                    status,
                    reason,
                    ..
                } = condition;
                let message = condition.message.lines().next().unwrap_or_default();
                lines.add(label, format!("{name}={status} ({reason}) {message}"));
            }
        };
        add(lines, "work: ", &self.conditions);
        add(lines, "pruned: ", &self.pruned);
        for manifest in &self.manifests {
            lines.add("manifest: ", manifest.identity.to_string());
            match &manifest.config {
                Ok(position) => lines.add("  rules: ", format!("manifestConfigs[{position}]")),
                Err(reason) => lines.add("  no rules: ", reason),
            }
            add(lines, "  ", &manifest.conditions);
            add(lines, "  pruned: ", &manifest.pruned);
        }
    }

    fn json(&self) -> Value {
        let manifest = |manifest: &ManifestStatus| {
            json!({
                "kind": manifest.identity.kind,
                "namespace": manifest.identity.namespace,
                "name": manifest.identity.name,
                "conditions": json_of(&manifest.conditions),
                "config": manifest.config.as_ref().ok(),
                "whyNoRules": manifest.config.as_ref().err(),
                "pruned": json_of(&manifest.pruned),
            })
        };
        let deciders = self
            .aggregates
            .iter()
            .map(|aggregate| (&aggregate.condition.name, aggregate.decided_by.clone()));
        json!({
            "manifests": Value::from_iter(self.manifests.iter().map(manifest)),
            "conditions": json_of(&self.conditions),
            "decidedBy": Value::from_iter(deciders),
            "pruned": json_of(&self.pruned),
        })
    }
}

fn json_of(conditions: &[Condition]) -> Value {
    let condition = |condition: &Condition| {
        let mut json = json!({
            "type": condition.name,
            "status": condition.status,
            "reason": condition.reason,
            "message": condition.message,
        });
        if let Some(generation) = condition.observed_generation {
            json["observedGeneration"] = generation.into();
        }
        json
    };
    conditions.iter().map(condition).collect()
}

fn manifest_section(manifest: &ManifestStatus, file: &TextFile) -> Section {
    let at = |span| Some(place_in(file, span));
    let matched = match &manifest.config {
        Ok(position) => Row::new(
            "Rules",
            format!("manifestConfigs[{position}]"),
            "The first entry that matches and has rules.",
        ),
        Err(why) => Row::new("Rules", "none", why),
    };
    let matched = Row {
        place: at(&manifest.span),
        ..matched
    };
    let conditions = manifest.conditions.iter().map(|own| {
        let rule = manifest
            .rules
            .iter()
            .rfind(|rule| rule.condition.as_ref() == Some(own));
        let origin = match rule {
            Some(rule) if rule.is_well_known => "From OCM's well-known rule.",
            Some(_) => "From a CEL rule.",
            None if own.name == "Available" => "",
            None => "From the pasted status.",
        };
        Row {
            place: rule.and_then(|rule| at(&rule.span)),
            ..condition(own, origin)
        }
    });
    let idle = manifest
        .rules
        .iter()
        .filter(|rule| rule.condition.is_none())
        .map(|rule| Row {
            place: at(&rule.span),
            ..Row::new(
                &rule.name,
                "nothing",
                "The only well-known rules are `Complete`, for a Job and for a Pod.",
            )
        });
    let rows = [matched].into_iter().chain(conditions).chain(idle);
    Section::new(
        &manifest.identity,
        rows.chain(manifest.pruned.iter().map(pruned)),
    )
}

fn condition(condition: &Condition, origin: &str) -> Row {
    Row {
        health: Some(condition.health()),
        quote: condition.message.clone(),
        ..Row::new(
            &condition.name,
            &condition.status,
            format!("`{}`. {origin}", condition.reason),
        )
    }
}

fn pruned(condition: &Condition) -> Row {
    let generation = condition.observed_generation.unwrap_or_default();
    let about = format!(
        "It was {}, by a rule of generation {generation}.",
        condition.status
    );
    Row::new(&condition.name, "pruned", about)
}
