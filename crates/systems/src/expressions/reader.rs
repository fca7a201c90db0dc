//! Takes the fields of a check out of its YAML, and says where one has the wrong shape.

use healthpad_cel::limits::{MAX_CHECK_BYTES, ours};
use healthpad_cel::{Context, Environment, Expression, Variable, hints};
use healthpad_manifest::{Diagnostic, Member, Span, TextFile, Tree};
use serde_json::Value as Json;

use super::variables;

pub struct Reader {
    file: TextFile,
    context: Context,
    compiled_bytes: usize,
    pub warnings: Vec<Diagnostic>,
    /// Why the system refuses an expression or the check, and the variables to fill in.
    pub found: Vec<Diagnostic>,
    /// Where each expression is.
    pub written: Vec<Span>,
}

/// The value at the end of some keys, unless it is absent or null.
pub fn find(tree: &Tree, keys: &[&str]) -> Option<Tree> {
    let found = keys
        .iter()
        .try_fold(tree.clone(), |tree, key| Some(tree.member(key)?.value))?;
    (!is_empty(&found) || !found.to_value().is_null()).then_some(found)
}

fn is_empty(tree: &Tree) -> bool {
    tree.items().is_empty() && tree.members().is_empty()
}

impl Reader {
    pub fn new(environment: &'static Environment, file: &TextFile) -> Self {
        Reader {
            file: file.clone(),
            context: Context::new(environment),
            compiled_bytes: 0,
            warnings: Vec::new(),
            found: Vec::new(),
            written: Vec::new(),
        }
    }

    pub fn error(&self, span: Option<Span>, message: impl Into<String>) -> Diagnostic {
        self.file.error(span, message)
    }

    /// A string field. An absent one is empty, as in Go.
    pub fn string(&self, parent: &Tree, key: &str) -> Result<String, Diagnostic> {
        let Some(field) = find(parent, &[key]) else {
            return Ok(String::new());
        };
        self.as_string(&field.to_value(), Some(field.span()), key)
    }

    pub fn as_string(
        &self,
        value: &Json,
        span: Option<Span>,
        name: &str,
    ) -> Result<String, Diagnostic> {
        let found = match value {
            Json::String(text) => return Ok(text.clone()),
            Json::Null => return Ok(String::new()),
            Json::Bool(_) => "a boolean",
            Json::Number(_) => "a number",
            Json::Array(_) => "a list",
            Json::Object(_) => "a map",
        };
        let message = format!(
            "Kubernetes needs a string for `{name}`, and YAML reads this as {found}. Put it in quotes."
        );
        Err(self.error(span, message))
    }

    pub fn list(&self, parent: &Tree, keys: &[&str]) -> Result<Vec<Tree>, Diagnostic> {
        match find(parent, keys) {
            Some(field) if field.items().is_empty() && !field.to_value().is_array() => {
                let message = format!(
                    "`{}` must be a list. Start each item with `- `.",
                    keys.join(".")
                );
                Err(self.error(Some(field.span()), message))
            }
            field => Ok(field.iter().flat_map(Tree::items).collect()),
        }
    }

    /// Warns that a document holds a second check, of which only one can run.
    pub fn pass_over(&mut self, document: &Tree, noun: &str) {
        let start = document.span().start;
        let message = format!("Only the file's first {noun} is run, and not this one.");
        let warning = self.error(Some(start..start), message);
        self.warnings
            .push(warning.with_hint("Give each a file of its own."));
    }

    /// Warns of the keys that a later one overrides.
    pub fn expect_once(&mut self, map: &Tree) {
        let (own, replaced) = (map.source_span(), map.replaced_members().into_iter());
        // To override what `<<` brings in is the point of a merge.
        let repeated = replaced.filter(|(member, later)| {
            own.contains(&member.key_span.start) && own.contains(&later.start)
        });
        for (Member { key, key_span, .. }, _) in repeated {
            let message = format!("`{key}` is repeated below, so this one does not count.");
            let warning = self.error(Some(key_span), message);
            self.warnings
                .push(warning.with_hint("Keep one of them, or merge the two."));
        }
    }

    /// Warns of the keys that the system does not know, or that are repeated.
    pub fn expect_keys(&mut self, map: &Tree, known: &[&str]) {
        self.expect_once(map);
        for member in map
            .members()
            .into_iter()
            .filter(|member| !known.contains(&&*member.key))
        {
            let message = format!(
                "{} does not know the field `{}`.",
                self.context.environment, member.key
            );
            let hint = hints::did_you_mean(&member.key, known.iter().copied());
            self.warnings.push(Diagnostic {
                hint,
                ..self.error(Some(member.key_span), message)
            });
        }
    }

    /// The expression in a field, unless that is absent or empty.
    pub fn expression(
        &mut self,
        parent: &Tree,
        key: &str,
        variables: &[Variable],
    ) -> Result<Option<Expression>, Diagnostic> {
        let source = self.string(parent, key)?;
        let span = find(parent, &[key]).map(|field| field.source_span());
        (!source.is_empty())
            .then(|| self.compile(source, span, variables))
            .transpose()
    }

    /// `span` is that of the scalar that holds the source.
    pub fn compile(
        &mut self,
        source: String,
        span: Option<Span>,
        variables: &[Variable],
    ) -> Result<Expression, Diagnostic> {
        self.compiled_bytes += source.len();
        if self.compiled_bytes > MAX_CHECK_BYTES {
            let what = format!(
                "The check's expressions are longer than {} MiB in all",
                MAX_CHECK_BYTES >> 20
            );
            return Err(self.error(span, ours(&what)));
        }
        let expression =
            Expression::compile(source, &self.file, span, variables, &mut self.context);
        let mut expression = expression.map_err(|limit| Diagnostic {
            hint: None,
            ..limit
        })?;
        self.written.extend(expression.span());
        self.found.extend(variables::unfilled(&expression));
        match (variables::obstacle(&expression), &mut expression.program) {
            (_, Ok(_)) => {}
            (Some(variable), Err(rejection)) => rejection.causes = vec![variable],
            (None, Err(rejection)) => self.found.extend_from_slice(&rejection.causes),
        }
        Ok(expression)
    }
}
