//! CEL's grammar, by recursive descent. It stops at the first mistake.

use healthpad_manifest::prose::listed;

use super::lexer::{Class, Token, tokens};
use super::{Call, Expr, Issue, Item, Kind, Operator, literal, macros};
use crate::Release;
use crate::library::{self, Library};
use crate::limits::{MAX_CHAIN, MAX_NESTING, ours};
use crate::value::Value;
use crate::{Environment, hints};

const RESERVED: [&str; 17] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "package",
    "namespace",
    "return",
    "var",
    "void",
    "while",
];
const AN_OPERAND: &str = "{'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}";

/// Boxed both ways, to keep the frames of a deep expression small.
type Parsed<T = Box<Expr>> = Result<T, Box<Issue>>;

pub fn parse(source: &str, environment: &'static Environment) -> Result<Expr, Issue> {
    let mut parser = Parser {
        tokens: tokens(source)?,
        next: 0,
        last_id: 0,
        nesting: 0,
        environment,
    };
    let expr = parser.expression().map_err(|issue| *issue)?;
    if parser.peek().class != Class::End {
        return Err(*parser.unexpected("<EOF>"));
    }
    Ok(*expr)
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    last_id: usize,
    nesting: usize,
    environment: &'static Environment,
}

/// A node that has its number and its place, and waits for its content.
#[derive(Clone, Copy)]
struct Opening {
    id: usize,
    start: usize,
    at: usize,
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Parsed {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(self.too_deep(format!(
                "The expression nests more than {MAX_NESTING} levels deep"
            )));
        }
        let start = self.peek().start;
        let mut expr = self.logic(true)?;
        if let Some(mark) = self.take("?") {
            let opening = self.open(start, mark);
            let then = self.logic(true)?;
            self.expect(":")?;
            let otherwise = self.expression()?;
            expr = self.close(
                opening,
                Kind::Conditional(Box::new([*expr, *then, *otherwise])),
            )?;
        }
        self.nesting -= 1;
        Ok(expr)
    }

    fn logic(&mut self, decider: bool) -> Parsed {
        let start = self.peek().start;
        let (mut terms, mut opening) = (Vec::new(), None);
        let mut mark = None;
        loop {
            let term = if decider {
                self.logic(false)?
            } else {
                self.binary(1)?
            };
            opening = mark.map(|mark| self.open(start, mark)).or(opening);
            mark = self.take(if decider { "||" } else { "&&" });
            match (mark, opening) {
                (None, None) => return Ok(term),
                (Some(_), _) => terms.push(*term),
                (None, Some(opening)) => {
                    terms.push(*term);
                    return self.close(opening, Kind::Logic { decider, terms });
                }
            }
        }
    }

    fn binary(&mut self, loosest: u8) -> Parsed {
        let start = self.peek().start;
        let mut left = self.unary()?;
        loop {
            let mark = self.peek();
            let fits =
                |(_, symbol, binding): &(_, &str, u8)| *symbol == mark.text && *binding >= loosest;
            let Some((operator, _, binding)) = Operator::ALL.into_iter().find(fits) else {
                return Ok(left);
            };
            self.advance();
            let opening = self.open(start, mark);
            let right = self.binary(binding + 1)?;
            left = self.close(
                opening,
                Kind::Binary {
                    operator,
                    left,
                    right,
                    resolved: false,
                },
            )?;
        }
    }

    fn unary(&mut self) -> Parsed {
        let mark = self.peek();
        if !matches!(mark.text, "!" | "-") || self.is_at_negative_number() {
            return self.member();
        }
        let mut is_odd = false;
        while self.take(mark.text).is_some() {
            is_odd = !is_odd;
        }
        if !is_odd {
            return self.member();
        }
        let opening = self.open(mark.start, mark);
        let operand = self.member()?;
        self.close(
            opening,
            if mark.text == "!" {
                Kind::Not(operand)
            } else {
                Kind::Negate(operand)
            },
        )
    }

    fn member(&mut self) -> Parsed {
        let start = self.peek().start;
        let mut expr = self.primary()?;
        loop {
            expr = match self.peek().text {
                "." => self.selection(start, expr)?,
                "[" => self.index(start, expr)?,
                "{" if expr.dotted_name().is_some() => self.message(start, &expr)?,
                _ => return Ok(expr),
            };
        }
    }

    fn selection(&mut self, start: usize, operand: Box<Expr>) -> Parsed {
        let dot = self.advance();
        let optional = self.optional_mark(Some(dot))?;
        let name = self.peek();
        match name.class {
            Class::Word if !matches!(name.text, "in" | "true" | "false" | "null") => {}
            Class::QuotedWord if self.environment.cel_go < Release::V0_29 => {
                let issue = Issue::new(name.span(), "unsupported syntax: '`'");
                return Err(issue
                    .with_hint(Some("Put the key in brackets: `a['b-c']`."))
                    .into());
            }
            Class::QuotedWord => {}
            _ => return Err(self.unexpected("IDENTIFIER")),
        }
        self.advance();
        if self.peek().text == "(" && !optional && name.class == Class::Word {
            return self.call(start, Some(operand), name);
        }
        self.last_id += usize::from(optional);
        let opening = self.open(start, dot);
        let field = name.text.trim_matches('`');
        let time_type = [Value::DURATION, Value::TIMESTAMP]
            .into_iter()
            .find(|name| {
                name.strip_prefix("google.protobuf.") == Some(field)
                    && operand.dotted_name().as_deref() == Some("google.protobuf")
            });
        let kind = match time_type {
            Some(name) => Kind::Literal(Value::Type(name)),
            None => Kind::Select {
                operand,
                field: field.into(),
                optional,
            },
        };
        self.close(opening, kind)
    }

    fn index(&mut self, start: usize, operand: Box<Expr>) -> Parsed {
        let bracket = self.advance();
        let opening = self.open(start, bracket);
        let optional = self.optional_mark(Some(bracket))?;
        let index = self.expression()?;
        self.expect("]")?;
        self.close(
            opening,
            Kind::Index {
                operand,
                index,
                optional,
            },
        )
    }

    fn message(&mut self, start: usize, name: &Expr) -> Parsed {
        let brace = self.advance();
        let opening = self.open(start, brace);
        self.separated("}", Self::entry)?;
        self.close(
            opening,
            Kind::Message(name.dotted_name().unwrap_or_default()),
        )
    }

    fn call(&mut self, start: usize, target: Option<Box<Expr>>, name: Token) -> Parsed {
        let parenthesis = self.advance();
        let opening = self.open(start, parenthesis);
        let qualified = target.as_ref().and_then(|target| target.dotted_name());
        let qualified = qualified.map(|namespace| format!("{namespace}.{}", name.text));
        let (target, name, name_span) = match qualified {
            Some(full) if !library::overloads(self.environment, &full).is_empty() => {
                (None, full, start..name.span().end)
            }
            _ => (target, name.text.to_owned(), name.span()),
        };
        let is_method = target.is_some();
        let mut args = Vec::from_iter(target.map(|target| *target));
        let mut has_more = self.peek().text != ")";
        while has_more {
            args.push(*self.expression()?);
            has_more = self.take(",").is_some();
        }
        self.expect(")")?;
        let overloads = library::overloads(self.environment, &name);
        let call = Call {
            name,
            name_span,
            is_method,
            args,
            overloads,
        };
        let (kind, added_nodes) = macros::expand(call, self.environment)?;
        self.last_id += added_nodes;
        self.close(opening, kind)
    }

    fn primary(&mut self) -> Parsed {
        let first = self.peek();
        match first.text {
            "(" => {
                self.advance();
                let inner = self.expression()?;
                self.expect(")").map(|()| inner)
            }
            "[" | "{" => self.collection(),
            "true" | "false" | "null" => self.literal(),
            _ if first.class == Class::Word || first.text == "." => self.name(),
            _ => self.literal(),
        }
    }

    fn collection(&mut self) -> Parsed {
        let bracket = self.advance();
        let opening = self.open(bracket.start, bracket);
        let kind = match bracket.text {
            "[" => Kind::List(self.separated("]", Self::item)?),
            _ => Kind::Map(self.separated("}", Self::entry)?),
        };
        self.close(opening, kind)
    }

    fn item(&mut self) -> Parsed<Item> {
        let optional = self.optional_mark(None)?;
        Ok(Item {
            value: *self.expression()?,
            optional,
        })
    }

    fn entry(&mut self) -> Parsed<(Expr, Item)> {
        self.last_id += 1;
        let Item {
            value: key,
            optional,
        } = self.item()?;
        self.expect(":")?;
        Ok((
            key,
            Item {
                value: *self.expression()?,
                optional,
            },
        ))
    }

    fn separated<T>(&mut self, end: &str, one: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut all = Vec::new();
        let mut has_more = self.take(",").is_none();
        while has_more && self.peek().text != end {
            all.push(one(self)?);
            has_more = self.take(",").is_some();
        }
        self.expect(end).map(|()| all)
    }

    fn name(&mut self) -> Parsed {
        let start = self.peek().start;
        self.take(".");
        let name = self.peek();
        if name.class != Class::Word || name.text == "in" {
            return Err(self.unexpected(AN_OPERAND));
        }
        if RESERVED.contains(&name.text) {
            let issue = Issue::new(name.span(), format!("reserved identifier: {}", name.text));
            return Err(issue.with_hint(hints::foreign_word(name.text)).into());
        }
        self.advance();
        if self.peek().text == "(" {
            return self.call(start, None, name);
        }
        let opening = self.open(start, name);
        self.close(opening, Kind::Name(name.text.into()))
    }

    fn literal(&mut self) -> Parsed {
        let first = self.peek();
        let is_negative = self.is_at_negative_number();
        self.next += usize::from(is_negative);
        let token = self.peek();
        let value = match token.class {
            Class::Integer => literal::integer(token.text, is_negative),
            Class::Double => literal::double(token.text, is_negative),
            Class::Text => literal::text(token.text),
            Class::Word => Ok(token.text.parse().map_or(Value::Null, Value::Bool)),
            _ => return Err(self.unexpected(AN_OPERAND)),
        };
        let value = value.map_err(|message| Issue::new(first.start..token.span().end, message))?;
        self.advance();
        let opening = self.open(first.start, first);
        self.close(opening, Kind::Literal(value))
    }

    fn is_at_negative_number(&self) -> bool {
        let is_signed = |token: &Token| {
            matches!(token.class, Class::Integer | Class::Double)
                && !token.text.ends_with(['u', 'U'])
        };
        self.peek().text == "-" && self.tokens.get(self.next + 1).is_some_and(is_signed)
    }

    /// Takes the `?` of `.?`, `[?` or an optional item.
    fn optional_mark(&mut self, after: Option<Token>) -> Parsed<bool> {
        let Some(mark) = self.take("?") else {
            return Ok(false);
        };
        if self.environment.has(Library::Optionals) {
            return Ok(true);
        }
        let (before, start) = after.map_or(("", mark.start), |token| (token.text, token.start));
        let issue = Issue::new(
            start..mark.span().end,
            format!("unsupported syntax '{before}?'"),
        );
        let peers = self.environment.peers.iter();
        let others = peers.filter(|peer| peer.has(Library::Optionals));
        let hint = format!(
            "{} has no optionals, though {} do. Test the field first: `has(a.b) && a.b`.",
            self.environment,
            listed(others.map(|peer| peer.to_string()))
        );
        Err(issue.with_hint(Some(hint)).into())
    }

    fn open(&mut self, start: usize, mark: Token) -> Opening {
        self.last_id += 1;
        Opening {
            id: self.last_id,
            start,
            at: mark.start,
        }
    }

    fn close(&self, Opening { id, start, at }: Opening, kind: Kind) -> Parsed {
        let height = 1 + kind
            .children()
            .iter()
            .map(|child| child.height)
            .max()
            .unwrap_or(0);
        if height > MAX_CHAIN {
            return Err(self.too_deep(format!(
                "The expression chains more than {MAX_CHAIN} operations"
            )));
        }
        let span = start..self.tokens[self.next - 1].span().end;
        Ok(Box::new(Expr {
            id,
            span,
            at,
            height,
            kind,
        }))
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    fn advance(&mut self) -> Token<'a> {
        self.next += 1;
        self.tokens[self.next - 1]
    }

    fn take(&mut self, symbol: &str) -> Option<Token<'a>> {
        (self.peek().text == symbol).then(|| self.advance())
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        self.take(symbol)
            .map(drop)
            .ok_or_else(|| self.unexpected(&format!("'{symbol}'")))
    }

    fn unexpected(&self, expected: &str) -> Box<Issue> {
        let token = self.peek();
        let (found, hint) = match token.class {
            Class::End => ("<EOF>", Some("The expression ends before it is complete.")),
            _ => (token.text, hints::foreign_word(token.text)),
        };
        let message = format!("Syntax error: mismatched input '{found}' expecting {expected}");
        Issue::new(token.span(), message).with_hint(hint).into()
    }

    fn too_deep(&self, what: String) -> Box<Issue> {
        Box::new(Issue {
            is_ours: true,
            ..Issue::new(self.peek().span(), ours(&what))
        })
    }
}
