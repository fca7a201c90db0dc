//! One expression of a check: compiled, and tied to its place in the user's text.

use healthpad_manifest::{Diagnostic, Span, TextFile};

use crate::limits::MAX_EXPRESSION_CHARS;
use crate::machine::{self, Context, Failure};
use crate::scalar::ScalarMap;
use crate::syntax::{self, Expr, Issue};
use crate::{Variable, hints, typing};

pub struct Expression {
    pub source: String,
    pub file: TextFile,
    map: Option<ScalarMap>,
    pub program: Result<Expr, Rejection>,
}

/// Why cel-go cannot use an expression.
#[derive(Default)]
pub struct Rejection {
    /// cel-go's text.
    pub message: String,
    /// It parsed, and could not be made into a program.
    pub is_in_program: bool,
    pub causes: Vec<Diagnostic>,
}

impl Expression {
    /// `span` is that of the YAML scalar in `file` that holds the source. Only a limit of ours is an
    /// error here.
    pub fn compile(
        source: String,
        file: &TextFile,
        span: Option<Span>,
        variables: &[Variable],
        context: &mut Context,
    ) -> Result<Expression, Diagnostic> {
        let mut expression = Expression {
            map: span.map(|span| ScalarMap::new(&source, file.text(), span)),
            file: file.clone(),
            source,
            program: Err(Rejection::default()),
        };
        expression.program = match expression.source.chars().count() {
            ..=MAX_EXPRESSION_CHARS => expression.build(variables, context)?,
            size => Err(expression.too_long(size)),
        };
        Ok(expression)
    }

    fn too_long(&self, size: usize) -> Rejection {
        let message = format!(
            "ERROR: <input>:-1:0: expression code point size exceeds limit: size: {size}, limit {MAX_EXPRESSION_CHARS}"
        );
        let whole = self.map.as_ref().map(|map| map.whole.clone());
        Rejection {
            causes: vec![self.file.error(whole, &message)],
            message,
            is_in_program: false,
        }
    }

    fn build(
        &self,
        variables: &[Variable],
        context: &mut Context,
    ) -> Result<Result<Expr, Rejection>, Diagnostic> {
        let environment = context.environment;
        let mut tree = match syntax::parse(&self.source, environment) {
            Ok(tree) => tree,
            Err(issue) if issue.is_ours => {
                return Err(self.diagnostic_at(&issue.span, issue.message, None));
            }
            Err(issue) => return Ok(Err(self.rejection(vec![issue]))),
        };
        if environment.checks_types {
            let issues = typing::check(&mut tree, environment, variables);
            return Ok(if issues.is_empty() {
                Ok(tree)
            } else {
                Err(self.rejection(issues))
            });
        }
        let Err(failure) = machine::prepare(&tree, context) else {
            return Ok(Ok(tree));
        };
        let diagnostic = self.diagnose(&failure, context, None);
        if failure.is_final() {
            return Err(diagnostic);
        }
        Ok(Err(Rejection {
            message: failure.message,
            is_in_program: true,
            causes: vec![diagnostic],
        }))
    }

    fn rejection(&self, issues: Vec<Issue>) -> Rejection {
        let texts: Vec<_> = issues
            .iter()
            .map(|issue| issue.display(&self.source))
            .collect();
        let causes = issues
            .into_iter()
            .map(|issue| self.diagnostic_at(&issue.span, issue.message, issue.hint));
        Rejection {
            message: texts.join("\n"),
            is_in_program: false,
            causes: causes.collect(),
        }
    }

    /// Where the whole expression is written.
    pub fn span(&self) -> Option<Span> {
        self.locate(&(0..self.source.len()))
    }

    /// Where a part of the source is written.
    pub fn locate(&self, span: &Span) -> Option<Span> {
        self.map.as_ref().map(|map| map.locate(span))
    }

    pub fn diagnostic_at(
        &self,
        span: &Span,
        message: impl Into<String>,
        hint: Option<String>,
    ) -> Diagnostic {
        Diagnostic {
            hint,
            ..self.file.error(self.locate(span), message)
        }
    }

    /// About the whole expression.
    pub fn diagnostic(&self, message: impl Into<String>, hint: Option<String>) -> Diagnostic {
        self.diagnostic_at(&(0..self.source.len()), message, hint)
    }

    pub(crate) fn diagnose(
        &self,
        failure: &Failure,
        context: &Context,
        variables: Option<&crate::value::Value>,
    ) -> Diagnostic {
        let span = failure.span.clone().unwrap_or(0..self.source.len());
        let hint = hints::for_failure(
            context,
            &failure.cause,
            &self.source[span.clone()],
            variables,
        );
        self.diagnostic_at(&span, &failure.message, hint)
    }
}
