//! From source text to a tree with its names resolved, accepting what gopher-lua accepts.
//!
//! full_moon knows the grammar, but it reads numbers, strings and line ends as PUC Lua does, and it
//! recurses without a bound. So the text is first cut into tokens (`lexer`) and measured (`nesting`);
//! full_moon parses an outline of those tokens (`grammar`); and `build` makes our tree from both.

mod build;
mod chain;
mod grammar;
mod lexer;
mod literal;
mod mistakes;
mod nesting;
mod other_language;
mod registers;
mod scope;
mod token;
mod tree;
mod variable;
mod walk;

use healthpad_manifest::Span;

pub use lexer::KEYWORDS;
pub(crate) use registers::ITEMS_PER_BATCH;
pub use tree::*;
pub use variable::Variable;
pub use walk::{Node, walk};

/// The longest script, in bytes.
pub const MAX_SCRIPT_BYTES: usize = 256 * 1024;
/// How many blocks and brackets may be open at once.
pub const MAX_NESTING: usize = 64;
/// How many operators one expression may chain, and how many suffixes (`.a`, `[1]`, `()`) one operand.
pub const MAX_CHAIN: usize = 200;
/// How long chains inside one another may be in sum. With [`MAX_NESTING`], it bounds a tree's depth.
const MAX_NESTED_CHAINS: usize = 2 * MAX_CHAIN;

/// Why a text is not a script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// Without the position.
    pub message: String,
    pub line: u32,
    pub span: Span,
    /// The script is past one of healthpad's own limits, so Argo CD may well accept it.
    pub is_limit: bool,
    /// The script has yet to be filled in, by Helm for example.
    pub is_template: bool,
}

type Parsed<T> = Result<T, SyntaxError>;

/// Parses a script. Spans are offsets into `source`, a leading byte-order mark included.
pub fn parse(source: &str) -> Result<Tree, SyntaxError> {
    if source.len() > MAX_SCRIPT_BYTES {
        let message = format!(
            "the script is over the script size limit of {} KiB",
            MAX_SCRIPT_BYTES / 1024
        );
        return Err(SyntaxError::new(message, 1, 0..0).into_limit());
    }
    parse_lua(source).map_err(|error| other_language::blame(source, &error).unwrap_or(error))
}

/// For a script that is not a whole file, so that nothing takes off a byte-order mark.
pub(crate) fn parse_embedded(source: &str) -> Parsed<Tree> {
    match source.chars().next() {
        Some(mark @ '\u{feff}') => {
            let message =
                "the script starts with a byte-order mark (U+FEFF), which is invisible: remove it";
            Err(SyntaxError::new(message, 1, 0..mark.len_utf8()))
        }
        _ => parse(source),
    }
}

fn parse_lua(source: &str) -> Parsed<Tree> {
    let (tokens, comments) = lexer::scan(source)?;
    let layout = nesting::measure(source, &tokens)?;
    let ast = grammar::parse(&tokens, layout)?;
    let (body, locals) = build::script(&tokens, ast.nodes())?;
    Ok(Tree {
        body,
        locals,
        comments,
    })
}

impl SyntaxError {
    fn new(message: impl Into<String>, line: u32, span: Span) -> Self {
        Self {
            message: message.into(),
            line,
            span,
            is_limit: false,
            is_template: false,
        }
    }

    fn into_limit(self) -> Self {
        Self {
            is_limit: true,
            ..self
        }
    }
}
