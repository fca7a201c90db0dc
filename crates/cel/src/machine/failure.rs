//! Why an expression has no value.

use healthpad_manifest::Span;

use crate::limits::ours;
use crate::value::Value;

pub type Outcome<T = Value> = Result<T, Box<Failure>>;

#[derive(Debug)]
pub struct Failure {
    /// cel-go's words.
    pub message: String,
    pub cause: Cause,
    /// The innermost node that failed, once it is known.
    pub span: Option<Span>,
}

/// What a hint needs to know.
#[derive(Debug)]
pub enum Cause {
    Other,
    Absent {
        container: Value,
        key: Value,
    },
    Variable(String),
    Operands(Vec<&'static str>),
    /// The function is known, and these arguments do not fit it.
    Arguments(String),
    /// The hint is at hand.
    Explained(String),
    /// The environment's limit on one expression.
    CostLimit,
    OurLimit,
}

impl Failure {
    pub fn new(message: impl Into<String>, cause: Cause) -> Box<Failure> {
        Box::new(Failure {
            message: message.into(),
            cause,
            span: None,
        })
    }

    pub fn our_limit(what: &str) -> Box<Failure> {
        Failure::new(ours(what), Cause::OurLimit)
    }

    pub fn explained(message: impl Into<String>, hint: &str) -> Box<Failure> {
        Failure::new(message, Cause::Explained(hint.into()))
    }

    pub fn no_overload(operands: &[&Value]) -> Box<Failure> {
        let types = operands.iter().map(|operand| operand.type_name()).collect();
        Failure::new("no such overload", Cause::Operands(types))
    }

    /// For a first operand that has no such operation at all. cel-go names the operation unless
    /// the operand is of a type with methods of its own.
    pub fn unsupported(name: &str, operands: &[&Value]) -> Box<Failure> {
        let mut failure = Failure::no_overload(operands);
        if !matches!(
            operands,
            [
                Value::String(_) | Value::Timestamp(_) | Value::Duration(_),
                ..
            ]
        ) {
            failure.message += &format!(": {name}");
        }
        failure
    }

    pub fn is_our_limit(&self) -> bool {
        matches!(self.cause, Cause::OurLimit)
    }

    /// Whether it ends the run, where another error could be absorbed by `||` or `&&`.
    pub fn is_final(&self) -> bool {
        matches!(self.cause, Cause::CostLimit | Cause::OurLimit)
    }
}

impl From<&str> for Box<Failure> {
    fn from(message: &str) -> Self {
        Failure::new(message, Cause::Other)
    }
}

impl From<String> for Box<Failure> {
    fn from(message: String) -> Self {
        Failure::new(message, Cause::Other)
    }
}
