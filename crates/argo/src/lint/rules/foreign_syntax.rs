//! Syntax of another language or a later Lua: `!=`, `&&`, `||`, `!`, `+=`, `//`, `#` comments, `elif`,
//! `<const>`, bit operators, and the curly quotes of a word processor.
//!
//! Argo CD runs Lua 5.1 with `goto`, and refuses the whole script. All places are reported at once,
//! and most have a safe fix. Those are applied only if they mend the whole script. A `//` after a
//! value can divide or start a comment, so both are offered. No comment silences this rule.
//!
//! ```lua
//! if obj.status != nil && obj.status.ready then
//!   return { status = "Healthy" }
//! end
//! return { status = "Progressing" }
//! ```
//!
//! ```lua
//! if obj.status ~= nil and obj.status.ready then
//!   return { status = "Healthy" }
//! end
//! return { status = "Progressing" }
//! ```

use healthpad_lua::syntax::{
    BinaryOp, Expr, ExprKind, KEYWORDS, Node, StatementKind, SyntaxError, Tree, walk,
};
use healthpad_manifest::{Fix, Span};

use super::syntax_error::sentence;
use crate::analysis::expr::contains;
use crate::analysis::path::is_name_character;
use crate::lint::hit::Hit;

pub const NAME: &str = "foreign-syntax";

pub struct Habit {
    pub span: Span,
    /// Lua that lets the parser go on.
    pub stand_in: String,
    message: String,
    remedy: Remedy,
}

enum Remedy {
    /// The stand-in is what was meant.
    Certain,
    /// The stand-in is probably what was meant.
    Likely,
    /// `x += y`, with its operator.
    Compound(String),
    FloorDivision,
    None,
}

/// The habit that `error` stumbled over, if it is one.
pub fn recognise(text: &str, error: &SyntaxError) -> Option<Habit> {
    let Span { start, end } = error.span;
    let sign = text.get(start..end).filter(|_| !error.is_limit)?;
    let line_start = text[..start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let before = &text[line_start..start];
    let after = text[end..].split(['\n', '\r']).next()?;
    let habit = |span: Span, stand_in: &str, remedy| {
        Some(Habit {
            span,
            stand_in: stand_in.into(),
            message: sentence(&error.message),
            remedy,
        })
    };
    let comment = |span: Span, remedy| {
        let message = format!(
            "A Lua comment starts with `--`, not `{}`.",
            &text[span.clone()]
        );
        let stand_in = if text[span.end..].starts_with('[') {
            "-- "
        } else {
            "--"
        };
        habit(span, stand_in, remedy).map(|habit| Habit { message, ..habit })
    };
    let line = text[line_start..].trim_start_matches([' ', '\t', '\u{feff}']);
    let first = text.len() - line.len();
    let line = line.split(['\n', '\r']).next()?;
    let above = last_code_line(&text[..line_start]);
    let has_hash = line.starts_with("# ") || line.starts_with("#!");
    // Where a value is due, `# list` takes a length.
    if (sign == "#" && start == first) || has_hash && (!awaits_value(above) || is_prose(&line[1..]))
    {
        return comment(first..first + 1, Remedy::Certain);
    }
    let spaced = |word: &str| {
        let gap = |is_tight: bool| if is_tight { " " } else { "" };
        let is_tight = before.ends_with(|c: char| !c.is_whitespace() && !"({[".contains(c));
        format!(
            "{}{word}{}",
            gap(is_tight),
            gap(!after.starts_with(' ') && !after.is_empty())
        )
    };
    let certain = |stand_in: &str| habit(start..end, stand_in, Remedy::Certain);
    match sign {
        "!=" | "!==" | "<>" => certain("~="),
        "===" => certain("=="),
        "**" => certain("^"),
        "&&" => certain(&spaced("and")),
        "||" => certain(&spaced("or")),
        "!" => certain(&spaced("not")),
        "=<" => certain("<="),
        "=>" => habit(start..end, ">=", Remedy::Likely),
        "elif" | "elsif" => certain("elseif"),
        "var" | "let" | "const" if after.starts_with(' ') => certain("local"),
        "\u{a0}" | "\u{202f}" => certain(" "),
        "+=" | "-=" | "*=" | "/=" | "%=" | "^=" | "..=" => {
            habit(start..end, "=", Remedy::Compound(sign.replace('=', "")))
        }
        "++" => habit(start..end, "=1", Remedy::Compound("++".into())),
        "#" if before.ends_with(' ') && after.starts_with(' ') => {
            comment(start..end, Remedy::Certain)
        }
        "//" if !may_divide(above, before) || is_prose(after) => {
            comment(start..end, Remedy::Certain)
        }
        "//" if start == first || after.trim().is_empty() => comment(start..end, Remedy::Likely),
        "//" => habit(start..end, "/", Remedy::FloorDivision),
        "/*" => {
            let inside = &text[end..end + text[end..].find("*/")?];
            let level = if inside.contains(']') { "==" } else { "" };
            let gap = if before.ends_with('-') { " " } else { "" };
            let stand_in = format!("{gap}--[{level}[{inside}]{level}]");
            habit(start..end + inside.len() + 2, &stand_in, Remedy::Certain)
        }
        "“" | "”" | "„" | "‘" | "’" => {
            let closers = if "‘’".contains(sign) {
                "‘’'"
            } else {
                "“”\""
            };
            let (length, closer) = after.char_indices().find(|(_, c)| closers.contains(*c))?;
            let quote = closers.chars().last()?;
            let stand_in = format!("{quote}{}{quote}", &after[..length]);
            habit(
                start..end + length + closer.len_utf8(),
                &stand_in,
                Remedy::Certain,
            )
        }
        "<" if after.starts_with("const>") => {
            let spaces = before.len() - before.trim_end().len();
            habit(start - spaces..end + "const>".len(), "", Remedy::Certain)
        }
        "&" | "|" | "<<" | ">>" => habit(start..end, "+", Remedy::None),
        "~" => habit(start..end, " - ", Remedy::None),
        "continue" => habit(start..end, "do end", Remedy::None),
        _ if has_hash => comment(first..first + 1, Remedy::Likely),
        _ => None,
    }
}

fn last_code_line(text: &str) -> &str {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("--");
    text.rsplit(['\n', '\r']).find(is_code).unwrap_or_default()
}

fn last_word(code: &str) -> &str {
    let mut words = code.trim_end().rsplit(|c| !is_name_character(c));
    words.next().unwrap_or_default()
}

/// Whether a line may end in the middle of an expression, with or without a comment after that.
fn awaits_value(line: &str) -> bool {
    let words = [
        "and", "or", "not", "return", "if", "elseif", "while", "until", "in",
    ];
    let ends = line.match_indices("--").map(|(at, _)| at).take(1);
    ends.chain([line.len()]).any(|end| {
        let code = line[..end].trim_end();
        code.ends_with(|c| "=({[,+-*/%^<>".contains(c))
            || code.ends_with("..")
            || words.contains(&last_word(code))
    })
}

/// `//` divides only after a value. That may stand on the line `above`, if this one is further in.
fn may_divide(above: &str, before: &str) -> bool {
    let code = match before.trim() {
        "" if before.len() > above.len() - above.trim_start().len() => above.trim_end(),
        code => code,
    };
    code.ends_with(|c| is_name_character(c) || c == ')' || c == ']')
        && !KEYWORDS.contains(&last_word(code))
}

/// Two words in a row are no value, unless the second starts an assignment.
fn is_prose(text: &str) -> bool {
    let is_word = |word: &str, marks: &[char]| {
        let word = word.trim_end_matches(marks);
        word.starts_with(char::is_alphanumeric)
            && word.chars().all(|c| c.is_alphanumeric() || c == '\'')
            && !KEYWORDS.contains(&word)
    };
    let mut words = text.split_whitespace();
    words.next().is_some_and(|word| is_word(word, &['.', ':']))
        && words
            .next()
            .is_some_and(|word| is_word(word, &['.', ':', ',']))
        && !text.contains('=')
}

impl Habit {
    /// `tree` is the script with all stand-ins, and `original` takes its spans back to `source`.
    pub fn hit(
        self,
        source: &str,
        span: Span,
        tree: Option<&Tree>,
        original: &dyn Fn(&Span) -> Span,
        has_math: bool,
    ) -> Hit {
        let operands = || operands_around(tree?, &span, original);
        let text = |expr: &Expr| &source[original(&expr.span)];
        let fix = match &self.remedy {
            Remedy::Certain | Remedy::Likely => {
                let fix = Fix::write(&span, &self.stand_in)
                    .safe_if(matches!(self.remedy, Remedy::Certain));
                Some(match self.stand_in.as_str() {
                    "" => fix.titled("Remove it"),
                    " " => fix.titled("Write a plain space"),
                    _ => fix,
                })
            }
            Remedy::Compound(operator) => operands().map(|(target, value)| {
                let name = text(target);
                let is_repeatable = !contains(Node::Expr(target), Expr::is_call);
                let after_target = original(&target.span).end..span.end;
                let fix = match (operator.as_str(), &value.kind) {
                    ("++", _) => Fix::write(&after_target, format!(" = {name} + 1"))
                        .titled(format!("Write `{name} = {name} + 1`")),
                    (_, kind) => {
                        let (open, close) = match kind {
                            ExprKind::Binary(BinaryOp::Concat, ..) if operator == ".." => ("", ""),
                            ExprKind::Binary(..) => ("(", ")"),
                            _ => ("", ""),
                        };
                        let title = format!("Write `{name} = {name} {operator} …`");
                        let opening = format!("{name} {operator} {open}");
                        let mut fix = Fix::wrap(&original(&value.span), &opening, close, title);
                        fix.edits.splice(..0, Fix::write(&span, "=").edits);
                        fix
                    }
                };
                // In C and its kin, `^=` is a bit operator.
                fix.safe_if(is_repeatable && operator != "^")
            }),
            Remedy::FloorDivision => operands().map(|(left, right)| {
                let whole = original(&left.span).start..original(&right.span).end;
                let (a, b) = (text(left), text(right));
                match has_math {
                    true => Fix::write(&whole, format!("math.floor({a} / {b})")),
                    false => Fix::write(&whole, format!("({a} - {a} % {b}) / {b}")),
                }
            }),
            Remedy::None => None,
        };
        let may_be_comment = matches!(self.remedy, Remedy::FloorDivision);
        let comment = may_be_comment.then(|| Fix::write(&span, "--").titled("Make it a comment"));
        Hit::at(&span, self.message).with(fix).with(comment)
    }
}

/// The two sides of the assignment or division whose sign is at `sign`.
fn operands_around<'t>(
    tree: &'t Tree,
    sign: &Span,
    original: &dyn Fn(&Span) -> Span,
) -> Option<(&'t Expr, &'t Expr)> {
    let mut found = None;
    walk(&tree.body, |node, _| {
        let (left, right) = match node {
            Node::Statement(statement) => match &statement.kind {
                StatementKind::Assign { targets, values } if targets.len() + values.len() == 2 => {
                    (&targets[0], &values[0])
                }
                _ => return,
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Binary(BinaryOp::Divide, left, right) => (&**left, &**right),
                _ => return,
            },
        };
        if original(&left.span).end <= sign.start && sign.start <= original(&right.span).start {
            found = Some((left, right));
        }
    });
    found
}
