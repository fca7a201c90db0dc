//! Turns one manifest's rules into conditions.

use super::work::{Manifest, Rule};
use super::{Condition, RuleResult};
use healthpad_cel::Expression;
use healthpad_cel::value::{Value, shorten};
use healthpad_cel::{Scope, Session};
use healthpad_manifest::{Diagnostic, Resource};

const EXPRESSION_COST: u64 = 1_000_000;
const MANIFEST_COST: u64 = 10_000_000;
const OVER_BUDGET: &str = "CEL evaluation budget exceeded";

/// The well-known rules, all for `Complete`: the version, the kind, the test and the message.
const WELL_KNOWN: [[&str; 4]; 2] = [
    [
        "batch/v1",
        "Job",
        "hasConditions(object.status) && object.status.conditions.filter(c, c.type in ['Complete', 'Failed']).exists(c, c.status == 'True')",
        "result ? 'Job is finished' : 'Job is not finished'",
    ],
    [
        "v1",
        "Pod",
        "object.status.phase in ['Succeeded', 'Failed']",
        "'Pod is in phase ' + object.status.phase",
    ],
];

pub struct Rules<'a> {
    session: &'a mut Session,
    manifest: &'a Manifest,
    resource: Resource<'a>,
    object: Value,
    generation: i64,
    budget: u64,
    /// Of the rule under way.
    runs: Vec<usize>,
}

impl<'a> Rules<'a> {
    pub fn new(
        session: &'a mut Session,
        manifest: &'a Manifest,
        (resource, object): (Resource<'a>, Value),
        generation: i64,
    ) -> Self {
        Rules {
            session,
            manifest,
            resource,
            object,
            generation,
            budget: MANIFEST_COST,
            runs: Vec::new(),
        }
    }

    pub fn apply(&mut self, rule: &Rule) -> Result<RuleResult, Diagnostic> {
        let outcome = match &*rule.rule_type {
            "CEL" => {
                Some(self.evaluate(rule, &rule.expressions, rule.message_expression.as_ref())?)
            }
            "WellKnownConditions" => self.well_known(rule)?,
            other => Some((
                "Unknown",
                "ConditionRuleInvalid",
                format!("unrecognized condition rule type {other}"),
            )),
        };
        let condition =
            outcome
                .filter(|_| !rule.condition.is_empty())
                .map(|(status, reason, message)| Condition {
                    observed_generation: Some(self.generation),
                    ..Condition::new(&rule.condition, status, reason, message)
                });
        self.session.account(
            1_024
                + 4 * (rule.condition.len()
                    + condition
                        .as_ref()
                        .map_or(0, |condition| condition.message.len())),
        )?;
        Ok(RuleResult {
            name: rule.condition.clone(),
            is_well_known: rule.rule_type == "WellKnownConditions",
            span: rule.span.clone(),
            runs: std::mem::take(&mut self.runs),
            condition,
        })
    }

    fn well_known(
        &mut self,
        rule: &Rule,
    ) -> Result<Option<(&'static str, &'static str, String)>, Diagnostic> {
        let file = self.session.file.clone();
        let note = |message| file.error(Some(rule.span.clone()), message);
        let is_for_it = |[version, kind, ..]: &[&str; 4]| {
            *version == self.manifest.api_version && *kind == self.manifest.identity.kind
        };
        let Some([_, _, test, message]) = WELL_KNOWN
            .into_iter()
            .find(is_for_it)
            .filter(|_| rule.condition == "Complete")
        else {
            let note = note(
                "This rule gives no condition: OCM's only well-known rule is `Complete`, for a Job or a Pod.",
            );
            self.session
                .warn(note.with_hint("Use `type: CEL` with `celExpressions`."));
            return Ok(None);
        };
        if !rule.expressions.is_empty() {
            self.session
                .warn(note("A well-known rule ignores its `celExpressions`."));
        }
        if !rule.message.is_empty() && rule.message_expression.is_none() {
            self.session.warn(note("A well-known rule has its own message, which hides `message`. Use `messageExpression`."));
        }
        self.session.account(8 * 1_024)?;
        let [test, message] = [test, message].map(|source| {
            let compiled = Expression::compile(
                source.into(),
                &self.session.file,
                None,
                super::ENVIRONMENT.variables,
                &mut self.session.context,
            );
            compiled.expect("the well-known rules are within the limits")
        });
        self.evaluate(
            rule,
            &[test],
            Some(rule.message_expression.as_ref().unwrap_or(&message)),
        )
        .map(Some)
    }

    /// The status, the reason and the message.
    fn evaluate(
        &mut self,
        rule: &Rule,
        tests: &[Expression],
        message: Option<&Expression>,
    ) -> Result<(&'static str, &'static str, String), Diagnostic> {
        let mut holds = true;
        for test in tests {
            let error = match self.run(&rule.condition, test, None)? {
                Ok(Value::Bool(true)) => continue,
                Ok(Value::Bool(false)) => {
                    holds = false;
                    break;
                }
                Ok(other) => self.wrong_type(test, "expected bool result", &other),
                Err(error) => error,
            };
            return Ok(("False", "ConditionRuleExpressionError", error));
        }
        let computed = message
            .map(|message| self.message(rule, message, holds))
            .transpose()?;
        let message =
            computed
                .filter(|text| !text.is_empty())
                .unwrap_or_else(|| match &*rule.message {
                    "" => format!(
                        "Manifest is {}{}",
                        if holds { "" } else { "not " },
                        rule.condition
                    ),
                    text => text.into(),
                });
        Ok((
            if holds { "True" } else { "False" },
            "ConditionRuleEvaluated",
            message,
        ))
    }

    fn message(
        &mut self,
        rule: &Rule,
        expression: &Expression,
        result: bool,
    ) -> Result<String, Diagnostic> {
        Ok(
            match self.run(
                &format!("{} message", rule.condition),
                expression,
                Some(result),
            )? {
                Ok(Value::String(text)) => text.to_string(),
                Ok(other) => self.wrong_type(
                    expression,
                    "expected message expression to have a string result",
                    &other,
                ),
                Err(error) if expression.program.is_err() => {
                    error.split("\n | ").next().unwrap_or_default().into()
                }
                Err(error) => error,
            },
        )
    }

    /// With a `result`, this is a message, which OCM neither limits nor charges.
    fn run(
        &mut self,
        label: &str,
        expression: &Expression,
        result: Option<bool>,
    ) -> Result<Result<Value, String>, Diagnostic> {
        let scope = Scope::new(
            self.resource,
            [
                ("object", self.object.clone()),
                ("result", result.unwrap_or_default().into()),
            ],
        );
        self.session.context.cost_limit = if result.is_some() {
            u64::MAX
        } else {
            EXPRESSION_COST
        };
        let evaluated = self.session.run(
            &format!("{label} of {}", self.manifest.identity),
            expression,
            &scope,
        )?;
        self.session.warn_of_empty_all(expression, &evaluated);
        self.runs.push(evaluated.run);
        let cost = if result.is_some() {
            0
        } else {
            self.session.context.cost
        };
        if cost > self.budget {
            let hint = "The rules of one manifest may cost 10,000,000 in all.";
            self.session
                .fail([expression.diagnostic(OVER_BUDGET, Some(hint.into()))]);
            return Ok(Err(evaluated.result.map_or_else(
                |error| format!("[{error}, {OVER_BUDGET}]"),
                |_| OVER_BUDGET.into(),
            )));
        }
        Ok(evaluated.result.map(|mut value| {
            self.budget -= cost;
            while let Value::Optional(Some(inner)) = value {
                value = (*inner).clone();
            }
            value
        }))
    }

    fn wrong_type(&mut self, expression: &Expression, expected: &str, found: &Value) -> String {
        let message = format!("{expected}, got {}", found.go_type());
        let hint = match found {
            Value::Optional(_) => {
                "The optional has no value. Give a default with `.orValue(…)`.".into()
            }
            _ => format!("The value is `{}`.", shorten(found)),
        };
        self.session
            .fail([expression.diagnostic(&message, Some(hint))]);
        message
    }
}
