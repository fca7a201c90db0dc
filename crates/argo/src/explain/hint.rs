//! What a run-time error leaves out. There is a hint only where the cause is recognised.

use healthpad_lua::trace::{Fact, Failure, Operand, Operation, Origin, Seen};
use healthpad_lua::{self as lua, Dialect, Script};
use healthpad_manifest::{Identity, Path, Step};
use serde_json::Value;

use super::absence::{first_absent, names, near_miss, neighbours};
use healthpad_manifest::nearest;

const CLOSED_LIBRARIES: [&str; 4] = ["string", "math", "os", "coroutine"];

/// The error, the sandbox and the resource that a failure belongs to.
pub struct Scene<'a> {
    pub error: &'a str,
    pub open_libs: bool,
    pub resource: &'a Value,
}

impl Scene<'_> {
    pub fn hint(&self, failure: &Failure) -> Option<String> {
        let operand = self.culprit(failure)?;
        let Operand { fact, origin } = operand;
        match (&failure.operation, &fact.value) {
            (operation, Seen::Nil) => Some(match &fact.field {
                Some(path) => self.absent_field(path, fact, operation),
                None => self.nil(fact, origin),
            }),
            (Operation::Method(name), Seen::String(_)) if !self.open_libs => Some(format!(
                "`{}` is a proper string, but string methods such as `:{name}()` are part of the \
                 `string` library. {}",
                fact.text,
                self.how_to_open()
            )),
            (Operation::Call, Seen::Table(_)) => self.hole(fact, origin),
            (operation, _) => wrong_type(fact, operation),
        }
    }

    pub fn how_to_open(&self) -> String {
        let key = Identity::of(self.resource).group_kind().replace('/', "_");
        let key = if key.is_empty() {
            "<group>_<Kind>"
        } else {
            &key
        };
        format!(
            "A script in argocd-cm has no `string`, `math` or `os` unless you set \
             `resource.customizations.useOpenLibs.{key}: \"true\"`."
        )
    }

    /// The operand that the error is about.
    fn culprit<'f>(&self, failure: &'f Failure) -> Option<&'f Operand> {
        let operands = &failure.operands;
        let not = |wanted: fn(&Seen) -> bool| operands.iter().find(|o| !wanted(&o.fact.value));
        let is_text = |value: &Seen| matches!(value, Seen::Number(_) | Seen::String(_));
        let is_number = |value: &Seen| matches!(value, Seen::Number(_));
        let is_method = matches!(failure.operation, Operation::Method(_));
        match failure.operation {
            Operation::Call | Operation::Method(_) => match self.bad_argument() {
                Some(position) => operands.get(position.checked_sub(is_method.into())?),
                None if self.error.ends_with("in table for concat") => operands.get(1),
                None if self.error.contains("attempt to index") => operands.first(),
                None if self.error.ends_with("non-function object") && !is_method => {
                    operands.first()
                }
                None => None,
            },
            Operation::Index if self.error.contains("attempt to index") => operands.first(),
            Operation::Index => operands.get(1).filter(|key| key.fact.value == Seen::Nil),
            Operation::Length => operands.first(),
            Operation::Concat => not(is_text),
            Operation::Arithmetic | Operation::Ordering | Operation::Loop => {
                not(is_text).or_else(|| not(is_number))
            }
        }
    }

    fn bad_argument(&self) -> Option<usize> {
        let (_, rest) = self.error.split_once("bad argument #")?;
        rest.split(' ').next()?.parse().ok()
    }

    fn absent_field(&self, path: &Path, fact: &Fact, operation: &Operation) -> String {
        let absent = first_absent(path, self.resource);
        let mut hint = match fact.text.strip_prefix("obj.") == Some(&absent.to_string()) {
            true => format!("`{}` is nil: the resource has no such field.", fact.text),
            false => format!(
                "`{}` is nil, because the resource has no `{absent}`.",
                fact.text
            ),
        };
        if let Some(near) = near_miss(&absent, self.resource) {
            return format!("{hint} Did you mean `{near}`?");
        }
        if absent.0 == [Step::Key("status".into())] {
            hint += " A resource that was just created has no status yet.";
        } else if let Some(neighbours) = neighbours(&absent, self.resource) {
            hint += &format!(" {neighbours}.");
        }
        format!("{hint} {}", self.remedy(&fact.text, operation))
    }

    fn remedy(&self, text: &str, operation: &Operation) -> String {
        let expects = |kind| self.error.contains(&format!("({kind} expected"));
        let default = match operation {
            Operation::Ordering if self.error.replace("<string>", "").contains("string") => "\"\"",
            Operation::Arithmetic | Operation::Ordering | Operation::Loop => {
                return format!(
                    "A number that is 0 or optional is often left out: use `({text} or 0)`."
                );
            }
            Operation::Concat => "\"\"",
            Operation::Call | Operation::Method(_) if expects("string") => "\"\"",
            Operation::Call if expects("number") => "0",
            Operation::Call if expects("table") => "{}",
            Operation::Length => "{}",
            _ => return "Check it for nil before this line.".into(),
        };
        format!("Use `({text} or {default})`.")
    }

    fn nil(&self, fact: &Fact, origin: &Origin) -> String {
        let text = &fact.text;
        match origin {
            Origin::Global(name)
                if !self.open_libs && CLOSED_LIBRARIES.contains(&name.as_str()) =>
            {
                let other_way = match name.as_str() {
                    "os" => " For `time` and `date`, `local os = require(\"os\")` is enough.",
                    _ => "",
                };
                format!(
                    "The `{name}` library is off. {}{other_way}",
                    self.how_to_open()
                )
            }
            Origin::Global(name) => {
                let known = [
                    "obj", "ipairs", "pairs", "table", "tonumber", "tostring", "type",
                ];
                match nearest(name, known.into_iter().chain(CLOSED_LIBRARIES)) {
                    Some(near) => format!("`{name}` is not defined. Did you mean `{near}`?"),
                    None if self.resource.get(name).is_some() => {
                        format!("`{name}` is not defined. Did you mean `obj.{name}`?")
                    }
                    None => {
                        format!("`{name}` is nil, because nothing has defined it by this line.")
                    }
                }
            }
            Origin::Member { library, name } if library.starts_with("require") => format!(
                "`{text}` is nil: `{library}` gives only `time` and `date`, not `{name}`. \
                 Times are seconds, so they can be subtracted."
            ),
            Origin::Member { library, name } => {
                format!("Argo CD runs Lua 5.1, whose `{library}` has no `{name}`.")
            }
            Origin::MissingKey(_) if text.ends_with("[0]") => {
                format!("`{text}` is nil: Lua's lists start at 1.")
            }
            Origin::MissingKey(keys) if keys.is_empty() => {
                format!("`{text}` is nil, because this run has stored nothing there.")
            }
            Origin::MissingKey(keys) => format!(
                "`{text}` is nil, because this run has stored nothing there. The table has only {}.",
                names(keys.iter())
            ),
            Origin::Result(call) if call == text => {
                format!("`{call}` gave nil. Check for that first.")
            }
            Origin::Result(call) => format!("`{text}` is nil, because `{call}` gave nil."),
            Origin::Table { .. } | Origin::Other => format!("`{text}` is nil here."),
        }
    }

    fn hole(&self, list: &Fact, origin: &Origin) -> Option<String> {
        let (_, rest) = self.error.split_once("invalid value (nil) at index ")?;
        let (text, index) = (&list.text, rest.split(' ').next()?);
        let place = match origin {
            Origin::Table {
                filled_at: Some(line),
            } => format!(": line {line} skips positions"),
            _ => String::new(),
        };
        Some(format!(
            "`{text}` has a hole at position {index}{place}. Append with `table.insert({text}, value)`."
        ))
    }
}

/// For an error that the same run does not meet in a newer release.
pub fn of_release(error: &lua::Error, script: &Script, input: &lua::Input) -> Option<String> {
    type Flag = fn(&mut Dialect) -> &mut bool;
    let source = script.source();
    let causes: [(bool, Flag, &str); 3] = [
        (
            script.has_merged_nil(),
            |it| &mut it.merges_nil,
            "This comes from a `nil` that Argo CD 3.4 and older miscompile.",
        ),
        (
            source.contains("actionParams"),
            |it| &mut it.lacks_action_params,
            "`actionParams` is nil: actions take parameters only from Argo CD 3.1 on.",
        ),
        (
            error.text.ends_with("number expected, got string)"),
            |it| &mut it.has_strict_math,
            "Before Argo CD 2.13, `math` takes no string for a number. Wrap it in `tonumber()`.",
        ),
    ];
    let cause = causes.into_iter().find(|(may_apply, flag, _)| {
        let mut newer = *input;
        let is_same = |other: lua::Error| other.text == error.text;
        *may_apply
            && std::mem::take(flag(&mut newer.dialect))
            && !script.run(&newer).result.is_err_and(is_same)
    });
    cause.map(|(.., hint)| hint.into())
}

fn wrong_type(fact: &Fact, operation: &Operation) -> Option<String> {
    let Fact { text, value, .. } = fact;
    let is = match value {
        Seen::Table(_) | Seen::Other(_) => format!("`{text}` is {value}"),
        _ if *text == value.to_string() => format!("{text} is a {}", value.type_name()),
        _ => format!("`{text}` is the {} {value}", value.type_name()),
    };
    Some(match (operation, value) {
        (Operation::Ordering | Operation::Loop, Seen::String(digits))
            if digits.parse::<f64>().is_ok() =>
        {
            format!(
                "{is}: it is quoted, and Lua does not compare a string with a number. Use `tonumber({text})`."
            )
        }
        (Operation::Concat, Seen::Boolean(_)) => {
            format!("{is}, which `..` does not take. Use `tostring({text})`.")
        }
        (Operation::Concat, _) => format!("{is}, and `..` takes only strings and numbers."),
        (Operation::Arithmetic | Operation::Ordering, _) => format!("{is}, not a number."),
        (Operation::Index | Operation::Length, _) => format!("{is}, not a table."),
        (Operation::Call | Operation::Method(_), _) => format!("{is}."),
        (Operation::Loop, Seen::Table(_)) => format!("{is}. Loop over `ipairs({text})`."),
        (Operation::Loop, _) => return None,
    })
}
