//! Each check's result, for the page, a terminal and programs.

use healthpad_cel::Run;
use healthpad_check::{Row, Section, Status};
use serde_json::{Value, json};

use super::{NamedCheck, Readiness, Ready};
use crate::expressions::{Detail, Evaluation, Lines, place_of};

impl Detail for Readiness {
    fn message(&self) -> String {
        let unmet = |log| format!("{log} (unmet: {})", self.unmet.join(", "));
        self.log.as_ref().map(unmet).unwrap_or_default()
    }

    fn decider(&self, _: &[Run]) -> Option<usize> {
        let unmet = self.checks.iter().find(|check| check.ready.is_none());
        unmet.or(self.checks.last())?.run
    }

    fn sections(&self, evaluation: &Evaluation<Self>) -> Vec<Section> {
        let runs = &evaluation.session.runs;
        let checks = self.checks.iter().map(|check| {
            let run = check.run.map(|run| &runs[run]);
            let (value, health) = match check.ready {
                Some(_) => ("Ready", Status::Healthy),
                None => ("Not ready", Status::Progressing),
            };
            let about = match (&check.ready, run.map(|run| &run.result)) {
                (Some(ready), _) => time_of(ready),
                (None, Some(Ok(value))) => format!("It gives `{value}`."),
                (None, Some(Err(_))) => "Eno hides this error:".into(),
                (None, None) => "The resource does not exist yet.".into(),
            };
            Row {
                health: Some(health),
                quote: check.hidden_error.clone().unwrap_or_default(),
                place: place_of(run),
                ..Row::new(run.map_or(&check.name, |run| &run.label), value, about)
            }
        });
        let state = match &self.ready {
            Some(ready) => {
                let precision = if ready.condition.is_some() {
                    "precise"
                } else {
                    "not precise"
                };
                Row::new("Ready time", precision, time_of(ready))
            }
            None => Row {
                quote: self.log.clone().unwrap_or_default(),
                ..Row::new(
                    "Unmet checks",
                    self.unmet.join(", "),
                    "Eno logs only these names, and:",
                )
            },
        };
        let group = self.group.map(|group| {
            Row::new(
                "Readiness group",
                group,
                "Resources of higher groups wait for this one.",
            )
        });
        vec![
            Section::new("Checks", checks),
            Section::new("The resource", [state].into_iter().chain(group)),
        ]
    }

    fn lines(&self, _: &[Run], lines: &mut Lines) {
        for check in &self.checks {
            let state = match (&check.ready, &check.hidden_error) {
                (
                    Some(Ready {
                        time,
                        condition: Some(condition),
                    }),
                    _,
                ) => {
                    let time = time.as_deref().unwrap_or("now");
                    format!("ready since {time}, by condition {condition}")
                }
                (Some(_), _) => "ready".into(),
                (None, Some(error)) => format!("not ready: {error}"),
                (None, None) => "not ready".into(),
            };
            lines.add("check: ", format!("{}: {state}", check.name));
        }
    }

    fn json(&self) -> Value {
        let check = |check: &NamedCheck| {
            let mut json = with_ready(json!({ "name": check.name }), check.ready.as_ref());
            json["hiddenError"] = json!(check.hidden_error);
            json
        };
        let mut json = with_ready(json!({}), self.ready.as_ref());
        json["unmet"] = json!(self.unmet);
        json["checks"] = self.checks.iter().map(check).collect();
        json
    }
}

fn with_ready(mut json: Value, ready: Option<&Ready>) -> Value {
    json["ready"] = ready.is_some().into();
    if let Some(Ready { time, condition }) = ready {
        json["precise"] = condition.is_some().into();
        json["readyTime"] = json!(time);
        json["condition"] = json!(condition);
    }
    json
}

fn time_of(ready: &Ready) -> String {
    match (&ready.condition, &ready.time) {
        (Some(condition), Some(time)) => {
            format!("Since {time}, by the `{condition}` condition.")
        }
        (Some(condition), None) => {
            format!("By the clock: the `{condition}` condition has no valid time.")
        }
        (None, _) => "By the clock, since no condition gives a time.".into(),
    }
}
