//! Recognises what people write when they mean something else, and says what Lua wants instead.

use super::SyntaxError;
use super::token::{Kind, Token};

const COMMENT: &str = "a Lua comment starts with `--`";

/// The plain message, for when no habit explains the mistake.
pub fn expected(wanted: &str, before: Option<&Token>, found: &Token) -> SyntaxError {
    let Some(before) = before.filter(|_| !wanted.starts_with("a statement")) else {
        return found.error(format!("expected {wanted}, found {}", found.describe()));
    };
    let message = format!(
        "expected {wanted} after {}, found {}",
        before.describe(),
        found.describe()
    );
    // What is missing at the end of a line is that line's mistake, not the next one's.
    if found.line > before.line || found.kind == Kind::EndOfScript {
        return before.error(message);
    }
    found.error(message)
}

/// Explains the token at `index`, which stands where the grammar `wanted` something else.
pub fn habit(tokens: &[Token], index: usize, wanted: &str) -> Option<SyntaxError> {
    let found = &tokens[index];
    if found.text == "#" {
        return Some(found.error(format!("`#` takes a length: {COMMENT}")));
    }
    let before = tokens[..index].last()?;
    let after = tokens.get(index + 1).map_or("", |token| token.text);
    let is_statement = wanted == "`=` or a call";
    let (culprit, message) = match (before.text, found.text) {
        (_, "=") if matches!(wanted, "`then`" | "`do`" | "`)`") => {
            (found, "`=` assigns: write `==` to compare".into())
        }
        (")", "=") if wanted.starts_with("a statement") => {
            (found, "a call cannot be assigned to".into())
        }
        (_, "==") if is_statement => (found, "`==` compares: write `=` to assign".into()),
        (_, "<") if matches!(after, "const" | "close") => (
            found,
            format!("`<{after}>` is Lua 5.4, and Argo CD runs Lua 5.1"),
        ),
        (".", word) if found.kind == Kind::Keyword && found.line == before.line => (
            found,
            format!("`{word}` is a keyword: write `[\"{word}\"]` for a field of that name"),
        ),
        (":", _) if wanted == "a name" => (
            before,
            "`:` calls a method: a field is written `name = value`".into(),
        ),
        (_, ":") if before.is_string() => (
            found,
            "`:` cannot follow a string: write `[\"key\"] = value` for a field, \
             or `(\"text\"):method()` for a call"
                .into(),
        ),
        (word, _) if is_statement => (before, foreign_word(word)?),
        _ => return None,
    };
    Some(culprit.error(message))
}

fn foreign_word(word: &str) -> Option<String> {
    let lua = match word {
        "continue" => {
            let advice = "write `goto continue`, and `::continue::` at the end of the loop";
            return Some(format!("Lua has no `continue`: {advice}"));
        }
        "elif" | "elsif" => "elseif",
        "fi" | "endif" | "done" => "end",
        "var" | "let" | "const" => "local",
        "def" | "func" | "fn" => "function",
        _ => return None,
    };
    Some(format!("Lua has no `{word}`: write `{lua}`"))
}

/// Signs of other languages, which no Lua script holds, each with Lua's own. Longer ones come first.
const FOREIGN_SIGNS: [(&str, &str); 11] = [
    ("!==", "~="),
    ("!=", "~="),
    ("<>", "~="),
    ("===", "=="),
    ("=<", "<="),
    ("=>", ">="),
    ("&&", "and"),
    ("||", "or"),
    ("!", "not"),
    ("**", "^"),
    ("++", "x = x + 1"),
];

/// The sign that `rest` starts with, if it is another language's, and what to say of it.
pub fn foreign_sign(rest: &str) -> Option<(&'static str, String)> {
    let first_of = |signs: &[&'static str]| signs.iter().copied().find(|s| rest.starts_with(s));
    if let Some((sign, lua)) = FOREIGN_SIGNS.iter().find(|(s, _)| rest.starts_with(s)) {
        return Some((sign, format!("Lua has no `{sign}`: write `{lua}`")));
    }
    if let Some(sign) = first_of(&["+=", "-=", "*=", "/=", "%=", "^=", "..="]) {
        let operator = sign.trim_end_matches('=');
        let message = format!("Lua has no `{sign}`: write `x = x {operator} y`");
        return Some((sign, message));
    }
    let sign = first_of(&["~=", "//", "/*", "<<", ">>", "&", "|", "~", "```"])?;
    let message = match sign {
        "~=" => return None,
        "//" => format!("Lua 5.1 has no `//`: {COMMENT}, and `math.floor(a / b)` divides"),
        "/*" => format!("Lua has no `/*`: {COMMENT}"),
        "```" => "this is a Markdown code fence: keep only the Lua between the fences".into(),
        _ => format!("`{sign}` is a bit operator of Lua 5.3, and Argo CD runs Lua 5.1"),
    };
    Some((sign, message))
}

/// What to say of a character that starts no token.
pub fn stray_character(character: char) -> String {
    let code = format!("U+{:04X}", u32::from(character));
    match character {
        '“' | '”' | '„' => format!("`{character}` is a curly quote: write a straight `\"`"),
        '‘' | '’' => format!("`{character}` is a curly quote: write a straight `'`"),
        '–' | '—' | '−' => {
            format!("`{character}` is a long dash: write `-`, or `--` for a comment")
        }
        '`' => "a backtick starts no string in Lua: write `\"`".into(),
        '?' => "Lua has no `?`: write `a and a.b`, or `test and this or that`".into(),
        '\u{a0}' | '\u{202f}' => {
            format!("this is a non-breaking space ({code}): replace it with a plain space")
        }
        _ if character.is_whitespace() => {
            format!("this is an unusual space ({code}): replace it with a plain space")
        }
        _ if character.is_alphanumeric() => {
            format!("`{character}` cannot be in a name: only ASCII letters, digits and `_` can")
        }
        _ if character.is_ascii_graphic() => format!("Lua has no use for `{character}` here"),
        _ => format!("the character {code} can only be in a string or a comment"),
    }
}
