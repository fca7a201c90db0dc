//! Splits an expression into tokens.

use healthpad_manifest::Span;

use super::Issue;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Word,
    /// A field name in backticks.
    QuotedWord,
    Integer,
    Double,
    Text,
    Symbol,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }
}

/// The last token is always [`Class::End`].
pub fn tokens(source: &str) -> Result<Vec<Token<'_>>, Issue> {
    let mut tokens = Vec::new();
    let mut rest = source;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '\x0c']);
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n');
            continue;
        }
        let start = source.len() - rest.len();
        let (class, length) = token(rest).map_err(|length| unrecognised(rest, start, length))?;
        tokens.push(Token {
            class,
            text: &rest[..length],
            start,
        });
        if class == Class::End {
            return Ok(tokens);
        }
        rest = &rest[length..];
    }
}

/// The first token's class and length, or the length of what cannot be read.
fn token(text: &str) -> Result<(Class, usize), usize> {
    let Some(first) = text.chars().next() else {
        return Ok((Class::End, 0));
    };
    let word = run(text, |c| c.is_ascii_alphanumeric() || c == '_');
    let prefix = text[..word].to_ascii_lowercase();
    if matches!(&*prefix, "" | "r" | "b" | "br") && text[word..].starts_with(['\'', '"']) {
        return quoted(text, word, prefix.contains('r')).map(|length| (Class::Text, length));
    }
    if text
        .strip_prefix('.')
        .unwrap_or(text)
        .starts_with(|c: char| c.is_ascii_digit())
    {
        return Ok(number(text));
    }
    if word > 0 {
        return Ok((Class::Word, word));
    }
    if first == '`' {
        let inner = run(&text[1..], |c| {
            c.is_ascii_alphanumeric() || "_.-/ ".contains(c)
        });
        let is_closed = inner > 0 && text[1 + inner..].starts_with('`');
        return is_closed
            .then_some((Class::QuotedWord, inner + 2))
            .ok_or(1 + inner);
    }
    if ["==", "!=", "<=", ">=", "&&", "||"]
        .iter()
        .any(|pair| text.starts_with(pair))
    {
        return Ok((Class::Symbol, 2));
    }
    match first {
        '=' | '&' | '|' => Err(text.ceil_char_boundary(2)),
        _ if "()[]{}.,:?+-*/%!<>".contains(first) => Ok((Class::Symbol, 1)),
        _ => Err(first.len_utf8()),
    }
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(belongs).len()
}

fn number(text: &str) -> (Class, usize) {
    let digits = |from: usize| run(&text[from..], |c| c.is_ascii_digit());
    let integer = |end: usize| {
        (
            Class::Integer,
            end + usize::from(text[end..].starts_with(['u', 'U'])),
        )
    };
    let hex = text
        .strip_prefix("0x")
        .map_or(0, |rest| run(rest, |c| c.is_ascii_hexdigit()));
    if hex > 0 {
        return integer(2 + hex);
    }
    let whole = digits(0);
    let mut end = whole;
    if text[end..].starts_with('.') && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    if text[end..].starts_with(['e', 'E']) {
        let exponent = end + 1 + usize::from(text[end + 1..].starts_with(['+', '-']));
        if digits(exponent) > 0 {
            end = exponent + digits(exponent);
        }
    }
    if end == whole {
        integer(end)
    } else {
        (Class::Double, end)
    }
}

/// The quote that opens a string: one mark or three.
pub fn opening_quote(text: &str) -> &str {
    let is_triple = text.starts_with("'''") || text.starts_with("\"\"\"");
    &text[..if is_triple { 3 } else { 1 }]
}

/// What may follow a backslash.
const ESCAPES: &str = "abfnrtv\"'\\?`xXuU0123";

fn quoted(text: &str, prefix: usize, is_raw: bool) -> Result<usize, usize> {
    let quote = opening_quote(&text[prefix..]);
    let mut at = prefix + quote.len();
    while !text[at..].starts_with(quote) {
        let mut rest = text[at..].chars();
        at += match rest.next().ok_or(at)? {
            '\n' | '\r' if quote.len() == 1 => return Err(at),
            '\\' if !is_raw => match rest.next().ok_or(at + 1)? {
                c if ESCAPES.contains(c) => 2,
                c => return Err(at + 1 + c.len_utf8()),
            },
            c => c.len_utf8(),
        };
    }
    Ok(at + quote.len())
}

fn unrecognised(rest: &str, start: usize, length: usize) -> Issue {
    let text = &rest[..length];
    let hint = match text.chars().next() {
        Some('=') => Some("Write `==` to compare."),
        Some('&') => Some("Write `&&` for \"and\"."),
        Some('|') => Some("Write `||` for \"or\"."),
        Some('~') => Some("Write `!=` for \"is not\"."),
        Some('#') => Some("A comment inside an expression starts with `//`."),
        Some('$') => Some("Write the expression alone, without `${…}` around it."),
        Some('‘' | '’' | '“' | '”') => Some("This is a curly quote. Write `'` or `\"`."),
        Some('\u{a0}') => Some("This is a no-break space. Type an ordinary space."),
        _ if text.chars().nth_back(1) == Some('\\') && !text.ends_with(|c| ESCAPES.contains(c)) => {
            Some("CEL has no such escape. Double the backslash, or write a raw string: `r'…'`.")
        }
        _ if text.contains(['\'', '"']) => Some("This string is not closed."),
        _ => None,
    };
    let message = format!(
        "Syntax error: token recognition error at: '{}'",
        text.replace('\n', "\\n")
    );
    Issue::new(start..start + length, message).with_hint(hint)
}
