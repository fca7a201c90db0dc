//! Reads a ManifestWork.

use std::collections::{HashMap, HashSet};

use healthpad_manifest::{Diagnostic, Identity, Span, Tree};
use serde_json::Value as Json;

use super::Condition;
use crate::expressions::reader::{Reader, find};
use healthpad_cel::Expression;

pub struct Work {
    pub(super) identity: Identity,
    pub(super) generation: i64,
    pub(super) manifests: Vec<Manifest>,
    pub(super) configs: Vec<Config>,
    /// From the pasted status.
    pub(super) conditions: Vec<Condition>,
    pub(super) warnings: Vec<Diagnostic>,
}

pub(super) struct Manifest {
    pub api_version: String,
    pub identity: Identity,
    pub span: Span,
    /// From the pasted status, like the conditions.
    pub plural: Option<String>,
    pub conditions: Vec<Condition>,
}

/// An entry of `manifestConfigs`.
pub(super) struct Config {
    pub group: String,
    pub resource: String,
    pub namespace: String,
    pub name: String,
    pub span: Span,
    pub rules: Vec<Rule>,
}

pub(super) struct Rule {
    pub condition: String,
    pub rule_type: String,
    pub span: Span,
    pub expressions: Vec<Expression>,
    pub message: String,
    pub message_expression: Option<Expression>,
}

/// Of a ManifestWork or of a ManifestWorkReplicaSet's template, or a spec alone.
pub fn find_spec(tree: &Tree) -> Option<Tree> {
    let spec = find(tree, &["spec", "manifestWorkTemplate"])
        .or_else(|| find(tree, &["spec"]))
        .unwrap_or(tree.clone());
    let is_work = find(tree, &["kind"]).is_some_and(|kind| kind.as_str() == Some("ManifestWork"));
    (is_work || find(&spec, &["workload", "manifests"]).is_some()).then_some(spec)
}

impl Work {
    pub fn read(trees: &[Tree], reader: &mut Reader) -> Result<Work, Diagnostic> {
        let mut works = trees
            .iter()
            .filter_map(|tree| Some((tree, find_spec(tree)?)));
        let Some((tree, spec)) = works.next() else {
            let message =
                "There is no ManifestWork here. Paste one, with its `spec.workload.manifests`.";
            return Err(reader.error(
                trees
                    .first()
                    .map(|tree| tree.span().start..tree.span().start),
                message,
            ));
        };
        if let Some((next, _)) = works.next() {
            reader.pass_over(next, "ManifestWork");
        }
        let mut earlier = HashMap::new();
        for (position, status) in reader
            .list(tree, &["status", "resourceStatus", "manifests"])?
            .iter()
            .enumerate()
        {
            let meta = find(status, &["resourceMeta"])
                .map(|meta| meta.to_value())
                .unwrap_or_default();
            let key = match ["group", "kind", "namespace", "name"].map(|key| text(&meta[key])) {
                [_, kind, ..] if kind.is_empty() => {
                    Err(meta["ordinal"].as_u64().unwrap_or(position as u64))
                }
                names => Ok(names),
            };
            earlier.insert(
                key,
                (
                    meta["resource"].as_str().map(str::to_owned),
                    conditions(status, &["conditions"], reader)?,
                ),
            );
        }
        let manifest = |(position, tree): (u64, &Tree)| {
            let value = tree.to_value();
            let identity = Identity::of(&value);
            let names = [
                &identity.group,
                &identity.kind,
                &identity.namespace,
                &identity.name,
            ]
            .map(String::clone);
            let (plural, conditions) = earlier
                .remove(&Ok(names))
                .or_else(|| earlier.remove(&Err(position)))
                .unwrap_or_default();
            let span = find(tree, &["kind"]).as_ref().unwrap_or(tree).span();
            Manifest {
                api_version: text(&value["apiVersion"]),
                identity,
                span,
                plural,
                conditions,
            }
        };
        let manifests = (0..)
            .zip(&reader.list(&spec, &["workload", "manifests"])?)
            .map(manifest)
            .collect();
        let configs = reader.list(&spec, &["manifestConfigs"])?;
        let whole = tree.to_value();
        Ok(Work {
            identity: Identity::of(&whole),
            generation: whole["metadata"]["generation"]
                .as_i64()
                .filter(|number| *number != 0)
                .unwrap_or(1),
            manifests,
            configs: configs
                .iter()
                .map(|config| Config::read(config, reader))
                .collect::<Result<_, _>>()?,
            conditions: conditions(tree, &["status", "conditions"], reader)?,
            warnings: std::mem::take(&mut reader.warnings),
        })
    }
}

fn text(value: &Json) -> String {
    value.as_str().unwrap_or_default().into()
}

fn conditions(parent: &Tree, keys: &[&str], reader: &Reader) -> Result<Vec<Condition>, Diagnostic> {
    let condition = |tree: &Tree| {
        Ok(Condition {
            name: reader.string(tree, "type")?,
            status: reader.string(tree, "status")?,
            reason: reader.string(tree, "reason")?,
            message: reader.string(tree, "message")?,
            observed_generation: tree.to_value()["observedGeneration"]
                .as_i64()
                .filter(|number| *number != 0),
        })
    };
    reader.list(parent, keys)?.iter().map(condition).collect()
}

impl Config {
    fn read(tree: &Tree, reader: &mut Reader) -> Result<Config, Diagnostic> {
        reader.expect_keys(
            tree,
            &[
                "resourceIdentifier",
                "conditionRules",
                "feedbackRules",
                "feedbackScrapeType",
                "updateStrategy",
            ],
        );
        let Some(identifier) = find(tree, &["resourceIdentifier"]) else {
            return Err(reader.error(
                Some(tree.span()),
                "This entry needs a `resourceIdentifier`, to say which manifests it is for.",
            ));
        };
        reader.expect_keys(&identifier, &["group", "resource", "namespace", "name"]);
        let (mut rules, mut seen) = (Vec::new(), HashSet::new());
        for rule in reader.list(tree, &["conditionRules"])? {
            let rule = Rule::read(&rule, reader)?;
            let objection = match &*rule.rule_type {
                _ if !seen.insert(rule.condition.clone()) => {
                    Some("each condition may have only one rule")
                }
                "CEL" if rule.condition.is_empty() => Some("Condition is required for CEL rules"),
                "CEL" | "WellKnownConditions" => None,
                _ => Some("`type` must be `CEL` or `WellKnownConditions`"),
            };
            let note = |objection| {
                reader.error(
                    Some(rule.span.clone()),
                    format!("OCM's API would refuse this ManifestWork: {objection}."),
                )
            };
            reader.warnings.extend(objection.map(note));
            rules.push(rule);
        }
        Ok(Config {
            group: reader.string(&identifier, "group")?,
            resource: reader.string(&identifier, "resource")?,
            namespace: reader.string(&identifier, "namespace")?,
            name: reader.string(&identifier, "name")?,
            span: tree
                .member("resourceIdentifier")
                .map_or(tree.span(), |member| member.key_span),
            rules,
        })
    }
}

impl Rule {
    fn read(tree: &Tree, reader: &mut Reader) -> Result<Rule, Diagnostic> {
        reader.expect_keys(
            tree,
            &[
                "condition",
                "type",
                "celExpressions",
                "message",
                "messageExpression",
            ],
        );
        let variables = super::ENVIRONMENT.variables;
        let mut expressions = Vec::new();
        for item in reader.list(tree, &["celExpressions"])? {
            let source = reader.as_string(&item.to_value(), Some(item.span()), "celExpressions")?;
            expressions.push(reader.compile(source, Some(item.source_span()), &variables[..1])?);
        }
        Ok(Rule {
            condition: reader.string(tree, "condition")?,
            rule_type: reader.string(tree, "type")?,
            span: find(tree, &["condition"]).as_ref().unwrap_or(tree).span(),
            expressions,
            message: reader.string(tree, "message")?,
            message_expression: reader.expression(tree, "messageExpression", variables)?,
        })
    }
}
