//! HorizontalPodAutoscalers. Version 1 keeps its conditions as JSON in an annotation.

use serde_json::Value;

use super::go_text::json_syntax_error;
use super::{Decision, Field, decide, fail};
use crate::releases;
use healthpad_check::Status::{Degraded, Healthy, Progressing};
use healthpad_check::{Change, Release};
use healthpad_manifest::go_json::json_type;

pub(super) const KIND: &str = "HorizontalPodAutoscaler";
const CONDITIONS: &str = "autoscaling.alpha.kubernetes.io/conditions";
const PARTS: [&str; 4] = ["Type", "Status", "Reason", "Message"];

struct Condition<'a> {
    /// In the order of [`PARTS`].
    parts: [String; 4],
    /// Where its status and its reason stand.
    fields: [Field<'a>; 2],
}

pub(super) fn autoscaler(top: &Field, release: Release) -> Decision {
    if !top.at("apiVersion").text().ends_with("/v1") {
        let list = top.at("status.conditions");
        let conditions = list.items().map(|item| Condition {
            parts: PARTS.map(|part| item.at(&part.to_lowercase()).text().into()),
            fields: ["status", "reason"].map(|key| item.at(key)),
        });
        return judge(&conditions.collect::<Vec<_>>(), &list, release);
    }
    let annotation = top.annotation(CONDITIONS);
    let annotations = top.at("metadata.annotations").value;
    let json = annotations
        .get(CONDITIONS)
        .map_or("[]", |_| annotation.text());
    match read_annotation(json) {
        Ok(conditions) => {
            let fields = std::array::from_fn(|_| annotation.clone());
            let conditions = conditions.into_iter().map(|parts| Condition {
                parts,
                fields: fields.clone(),
            });
            judge(&conditions.collect::<Vec<_>>(), &annotation, release)
        }
        Err(cause) => fail(
            format!("failed to convert conditions annotation to typed: {cause}"),
            "The annotation must be a JSON list of conditions whose fields are strings.".into(),
            &annotation,
        ),
    }
}

pub(super) fn is_beta(top: &Field) -> bool {
    let version = top.at("apiVersion").text().rsplit('/').next();
    matches!(version, Some("v2beta1" | "v2beta2"))
}

pub(super) fn change(top: &Field) -> Option<&'static Change> {
    Some(match is_beta(top) {
        true => &releases::AUTOSCALER_BETAS,
        false => &releases::AUTOSCALER_FAILURES,
    })
}

fn judge(conditions: &[Condition], list: &Field, release: Release) -> Decision {
    let is_strict = release.has(&releases::AUTOSCALER_FAILURES);
    let is_failing = |condition: &&Condition| {
        let [kind, _, reason, _] = condition.parts.each_ref().map(String::as_str);
        match kind {
            "AbleToScale" => matches!(reason, "FailedGetScale" | "FailedUpdateScale"),
            "ScalingActive" => match reason {
                "FailedGetResourceMetric" | "InvalidSelector" => true,
                "FailedGetObjectMetric"
                | "FailedGetPodsMetric"
                | "FailedGetExternalMetric"
                | "FailedComputeMetricsReplicas" => is_strict,
                _ => false,
            },
            _ => false,
        }
    };
    let is_working = |condition: &&Condition| {
        let [kind, status, ..] = condition.parts.each_ref().map(String::as_str);
        matches!(kind, "AbleToScale" | "ScalingLimited") && status == "True"
    };
    let mut heard = conditions
        .iter()
        .take_while(|it| is_strict || is_failing(it) || !is_working(it));
    if let Some(Condition { parts, fields }) = heard.find(is_failing) {
        let why = format!(
            "The `{}` condition has the reason `{}`.",
            parts[0], parts[2]
        );
        return decide(Degraded, &parts[3], &why, [&fields[1]]);
    }
    if let Some(Condition { parts, fields }) = conditions.iter().find(is_working) {
        let name = &parts[0];
        let why = match is_strict {
            true => format!("No condition reports a failure, and `{name}` is true."),
            false => format!("`{name}` is true, and this release looks at no later condition."),
        };
        return decide(Healthy, &parts[3], &why, [&fields[0]]);
    }
    let why =
        "No condition reports a failure, and neither `AbleToScale` nor `ScalingLimited` is true.";
    decide(Progressing, "Waiting to Autoscale", why, [list])
}

/// Fails with Go's words.
fn read_annotation(json: &str) -> Result<Vec<[String; 4]>, String> {
    let refuse = |value: &Value, target: &str| {
        format!(
            "json: cannot unmarshal {} into Go {target}",
            json_type(value)
        )
    };
    let items = match serde_json::from_str(json).map_err(|error| json_syntax_error(json, &error))? {
        Value::Null => Vec::new(),
        Value::Array(items) => items,
        other => return Err(refuse(&other, "value of type []health.hpaCondition")),
    };
    let condition = |item: &Value| {
        let mut parts = <[String; 4]>::default();
        if !item.is_null() && !item.is_object() {
            return Err(refuse(item, "value of type health.hpaCondition"));
        }
        for (key, value) in item.as_object().into_iter().flatten() {
            let index = PARTS.iter().position(|part| part.eq_ignore_ascii_case(key));
            match (index, value) {
                (None, _) | (_, Value::Null) => {}
                (Some(index), Value::String(text)) => parts[index] = text.clone(),
                (Some(index), _) => {
                    let target =
                        format!("struct field hpaCondition.{} of type string", PARTS[index]);
                    return Err(refuse(value, &target));
                }
            }
        }
        Ok(parts)
    };
    items.iter().map(condition).collect()
}
