//! One entry of `healthCheckExprs`, read and prepared.

use healthpad_cel::Expression;
use healthpad_manifest::{Diagnostic, Identity, Span, Tree};

use super::Step;
use crate::expressions::reader::{Reader, find};
use crate::expressions::variables;

/// Flux's words for the first mistake, and where it is.
pub type Rejection = (String, Vec<Diagnostic>);

pub struct Entry {
    /// Its position in its list.
    pub index: usize,
    pub group: String,
    pub kind: String,
    /// Of its `apiVersion`.
    pub span: Span,
    pub api_version: String,
    /// In the order in which they run.
    pub expressions: [(Step, Option<Expression>); 3],
}

pub fn is_entry(tree: &Tree) -> bool {
    let has = |key| tree.member(key).is_some();
    !has("metadata") && has("apiVersion") && (has("current") || has("failed") || has("inProgress"))
}

impl Entry {
    pub fn read(item: &Tree, index: usize, reader: &mut Reader) -> Result<Entry, Diagnostic> {
        reader.expect_keys(
            item,
            &["apiVersion", "kind", "current", "inProgress", "failed"],
        );
        let api_version = reader.string(item, "apiVersion")?;
        let kind = reader.string(item, "kind")?;
        let Identity { group, kind, .. } =
            Identity::of(&serde_json::json!({ "apiVersion": api_version, "kind": kind }));
        let mut read =
            |step: Step| Ok::<_, Diagnostic>((step, reader.expression(item, step.name(), &[])?));
        let expressions = [
            read(Step::InProgress)?,
            read(Step::Failed)?,
            read(Step::Current)?,
        ];
        let span = find(item, &["apiVersion"]).as_ref().unwrap_or(item).span();
        Ok(Entry {
            index,
            group,
            kind,
            span,
            api_version,
            expressions,
        })
    }

    /// `group/Kind`, with `*` for a kind that is left out.
    pub fn key(&self) -> String {
        let kind = if self.kind.is_empty() {
            "*"
        } else {
            &self.kind
        };
        let key = format!("{}/{kind}", self.group);
        key.trim_start_matches('/').into()
    }

    /// Why no object can have its group and kind, and the fix.
    pub fn misspelling(&self) -> Option<(&'static str, String)> {
        let version = &self.api_version;
        if !version.contains(['/', '$']) && !matches!(version.as_str(), "" | "v1") {
            let message = "An `apiVersion` without a slash means the core group.";
            Some((
                message,
                format!("Write `{version}/v1`: the version is ignored."),
            ))
        } else if self.kind.starts_with(char::is_lowercase) {
            let hint = "Write it as in the object's `kind`, singular and with a capital.";
            Some((
                "No object has this kind, so Flux never runs the entry.",
                hint.into(),
            ))
        } else {
            None
        }
    }

    /// Why Flux would refuse it even with its variables filled in. Tells the reader of new causes.
    pub fn rejection(&self, is_new: bool, reader: &mut Reader) -> Option<Rejection> {
        let (message, hint) = if !is_new {
            let dot = if self.group.is_empty() { "" } else { "." };
            let message = format!(
                "duplicate custom health check for GroupKind {}{dot}{} at healthchecks[{}]",
                self.kind, self.group, self.index
            );
            let hint = "Flux ignores the version, so one entry covers all versions of a kind.";
            (message, hint)
        } else if let [.., (_, None)] = self.expressions {
            let message = self.failure("expression Current not specified");
            (message, "Every entry needs `current`.")
        } else {
            return self.unparsed(|expression| variables::obstacle(expression).is_none());
        };
        let cause = reader.error(Some(self.span.clone()), &message);
        let cause = cause.with_hint(hint);
        reader.found.push(cause.clone());
        Some((message, vec![cause]))
    }

    /// For the first expression that `counts`, and does not compile.
    pub fn unparsed(&self, counts: impl Fn(&Expression) -> bool) -> Option<Rejection> {
        let [(_, in_progress), (_, failed), (_, current)] = &self.expressions;
        let named = [
            ("Current", current),
            ("Failed", failed),
            ("InProgress", in_progress),
        ];
        named.into_iter().find_map(|(name, expression)| {
            let expression = expression.as_ref().filter(|found| counts(found))?;
            let rejection = expression.program.as_ref().err()?;
            let stage = match rejection.is_in_program {
                true => "failed to create CEL program".into(),
                false => format!("failed to parse the CEL expression '{}'", expression.source),
            };
            let cause = format!(
                "failed to parse the expression {name}: {stage}: {}",
                rejection.message
            );
            Some((self.failure(&cause), rejection.causes.clone()))
        })
    }

    fn failure(&self, cause: &str) -> String {
        let index = self.index;
        format!("failed to create custom status evaluator for healthchecks[{index}]: {cause}")
    }
}
