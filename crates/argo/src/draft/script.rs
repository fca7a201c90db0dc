//! Writes the rules as Lua. It uses no library, and never `nil`, which Argo CD 3.4 and older miscompile.

use healthpad_check::Status;
use healthpad_check::vocabulary::{OBSERVED_GENERATION, among, words};
use serde_json::Value;

use super::Plan;
use super::field::{Field, Step};
use super::lua::{Code, index, literal, member, quote};
use super::rule::{Message, Question, Rank, Rule, Test, absent_count};
use super::survey::Kind;
use super::tidy::{Block, blocks};
use super::words::unprefixed;
use crate::analysis::path::is_lua_name;

const TAKEN: &str = "assert condition error found generation ipairs isOld load math metadata \
    module name next obj os package pairs print require select spec status string table tonumber \
    tostring type unpack";
/// More values than these go into a table.
const MOST_INLINE: usize = 2;

pub fn write(kind: &str, plan: &Plan) -> String {
    let mut writer = Writer::default();
    let blocks = blocks(&plan.rules);
    let is_one_if = |a: &Block, b: &Block| {
        let is_plain = |it: &Block| {
            it.rules.len() == 1 && it.rule().tests.len() == 1 && it.rule().each().is_empty()
        };
        let (x, y) = (a.rule(), b.rule());
        is_plain(a) && is_plain(b) && x.status == y.status && x.message == y.message
    };
    let mut last = None;
    for group in blocks.chunk_by(is_one_if) {
        let status = group[0].rule().status;
        if last.replace(status) != Some(status) {
            writer.body.line("");
        }
        writer.group(group);
    }
    writer.verdict(Status::Healthy, &plan.healthy);

    let kind: String = kind
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(63)
        .collect();
    let kind = if kind.is_empty() { "a resource" } else { &kind };
    let mut text =
        format!("-- A draft for {kind}: check it against what its controller reports.\n");
    for section in ["metadata", "spec", "status"] {
        if writer.sections.iter().any(|used| used == section) {
            text += &format!("local {section} = obj.{section} or {{}}\n");
        }
    }
    let skips_old = plan.skips_old && writer.uses_conditions;
    if skips_old || writer.uses_generation {
        text += "
-- What was written for an earlier spec says nothing of this one.
local function isOld(observed)
  local generation = (obj.metadata or {}).generation or 0
  return (tonumber(observed) or generation) < generation
end
";
    }
    if writer.uses_conditions {
        let is_current = format!(" and not isOld(item.{OBSERVED_GENERATION})");
        text += &format!(
            "
local function condition(holder, name)
  local found = {{}}
  for _, item in ipairs(holder.conditions or {{}}) do
    if item.type == name{} then
      found = item
    end
  end
  return found
end
",
            if skips_old { &is_current } else { "" }
        );
    }
    if !writer.head.text.is_empty() {
        text += &format!("\n{}", writer.head.text);
    }
    text + &writer.body.text
}

#[derive(Default)]
struct Writer {
    /// The locals that several rules share.
    head: Code,
    body: Code,
    locals: Vec<(Field, String)>,
    /// The locals of the loops that are open.
    inner: Vec<(Field, String)>,
    /// The type that the variable `name` stands for in the loop that is open.
    looped_type: Option<String>,
    sets: Vec<(Vec<Value>, String)>,
    sections: Vec<String>,
    uses_conditions: bool,
    uses_generation: bool,
}

impl Writer {
    /// Several blocks are single tests, of which any will do.
    fn group(&mut self, group: &[Block]) {
        let rule = group[0].rule();
        let tests: Vec<_> = group.iter().flat_map(|block| &block.rule().tests).collect();
        tests.iter().for_each(|test| self.declare_set(test, rule));
        self.open_loops(&group[0]);
        let is_any = group.len() > 1;
        let mut parts = Vec::new();
        for test in &tests {
            let (terms, joint) = self.test(test);
            let joined = terms.join(&format!(" {joint} "));
            let needs_brackets = terms.len() > 1 && tests.len() > 1 && (joint == "or") != is_any;
            parts.push(if needs_brackets {
                format!("({joined})")
            } else {
                joined
            });
        }
        self.body.open_if(&parts, if is_any { "or" } else { "and" });
        self.verdict(rule.status, &rule.message);
        self.body.close_all();
        (self.inner, self.looped_type) = Default::default();
    }

    fn open_loops(&mut self, block: &Block) {
        let (rule, types) = (block.rule(), block.types());
        if let Some((step, holder)) = rule.each().split_last() {
            let holder = Field(holder.to_vec());
            let walk = if *step == Step::Item {
                "ipairs"
            } else {
                "pairs"
            };
            let (list, name) = (self.value(&holder), self.fresh(&singular(holder.name())));
            self.body
                .open(&format!("for _, {name} in {walk}({list} or {{}}) do"));
            self.inner.push((holder.join(step.clone()), name));
        }
        let condition = rule.tests[0].field.parent();
        if !types.is_empty() {
            let quoted: Vec<_> = types.iter().map(|name| quote(name)).collect();
            self.body.open_for_each("name", &quoted);
            let holder = self.table(&condition.parent());
            self.body
                .line(&format!("local found = condition({holder}, name)"));
            self.inner.push((condition, "found".into()));
            (self.looped_type, self.uses_conditions) = (Some(types[0].into()), true);
        }
    }

    fn verdict(&mut self, status: Status, message: &Message) {
        let mut sources: Vec<_> = message.fields.iter().map(|it| self.value(it)).collect();
        let start = self
            .looped_type
            .as_ref()
            .and_then(|name| message.text.strip_suffix(name));
        sources.extend(match start {
            Some("") => Some("name".into()),
            Some(start) => Some(format!("{} .. name", quote(start))),
            None => (!message.text.is_empty()).then(|| quote(&message.text)),
        });
        let mut entries = vec![format!("status = \"{status}\"")];
        entries
            .extend((!sources.is_empty()).then(|| format!("message = {}", sources.join(" or "))));
        self.body.table("return ", &entries, "");
    }

    fn declare_set(&mut self, test: &Test, rule: &Rule) {
        let Question::Among(values) = &test.question else {
            return;
        };
        if values.len() <= MOST_INLINE || self.sets.iter().any(|(known, _)| known == values) {
            return;
        }
        let sort = match (test.answer, rule.status) {
            (false, Status::Progressing) => "done",
            (false, _) | (true, Status::Progressing) => "passing",
            (true, Status::Suspended) => "paused",
            (true, Status::Degraded) => "failed",
            (true, _) => "unclear",
        };
        let noun = words(test.field.name()).pop().unwrap_or_default();
        let ending = if noun.ends_with('s') { "es" } else { "s" };
        let name = self.fresh(&format!("{sort} {noun}{ending}"));
        if rule.rank == Rank::FailedByReason && noun == "reason" && test.answer {
            self.body
                .line("-- Add the other reasons for which waiting will not help.");
        }
        let members: Vec<_> = values.iter().map(member).collect();
        self.body.table(&format!("local {name} = "), &members, "");
        self.sets.push((values.clone(), name));
    }

    /// Its terms, and the word that joins them.
    fn test(&mut self, test: &Test) -> (Vec<String>, &'static str) {
        let Test {
            field,
            question,
            answer,
        } = test;
        let value = self.value(field);
        let pick = |yes: &'static str, no: &'static str| if *answer { yes } else { no };
        let (not, equals) = (pick("", "not "), pick("==", "~="));
        let term = match question {
            Question::Among(values) => match self.sets.iter().find(|(set, _)| set == values) {
                Some((_, set)) => format!("{not}{set}[{value} or \"\"]"),
                None => {
                    let term = |it| format!("{value} {equals} {}", literal(it));
                    return (values.iter().map(term).collect(), pick("or", "and"));
                }
            },
            Question::Filled(Kind::Flag | Kind::Mixed) => format!("{not}{value}"),
            Question::Filled(Kind::Text) => format!("({value} or \"\") {} \"\"", pick("~=", "==")),
            Question::Filled(Kind::Number) => format!("({value} or 0) {} 0", pick("~=", "==")),
            Question::Filled(Kind::List) => format!("#({value} or {{}}) {} 0", pick(">", "==")),
            Question::Filled(_) if field.depth() == 1 => format!("{not}next({value})"),
            Question::Filled(Kind::Object | Kind::Map) => format!("{not}next({value} or {{}})"),
            Question::Below(other) => {
                format!(
                    "{} {} {}",
                    self.count(field),
                    pick("<", ">="),
                    self.count(other)
                )
            }
            Question::Equals(other, Kind::Number) => {
                format!("{} {equals} {}", self.count(field), self.count(other))
            }
            Question::Equals(other, _) => format!("{value} {equals} {}", self.value(other)),
            Question::Old => {
                self.uses_generation = true;
                format!("{not}isOld({value})")
            }
        };
        (vec![term], "and")
    }

    fn count(&mut self, field: &Field) -> String {
        format!("({} or {})", self.value(field), absent_count(field))
    }

    /// An expression that is safe whatever is absent.
    fn value(&mut self, field: &Field) -> String {
        match field.0.last() {
            Some(Step::Key(key)) if field.depth() > 1 => index(&self.table(&field.parent()), key),
            _ => self.table(field),
        }
    }

    /// The same for what has fields, and is empty if it is absent.
    fn table(&mut self, field: &Field) -> String {
        let mut known = self.inner.iter().chain(&self.locals);
        if let Some((_, name)) = known.find(|(other, _)| other == field) {
            return name.clone();
        }
        let (name, is_in_loop) = (field.name(), !field.each().is_empty());
        let expression = match field.0.last() {
            Some(Step::Condition(_)) => {
                self.uses_conditions = true;
                format!(
                    "condition({}, {})",
                    self.table(&field.parent()),
                    quote(name)
                )
            }
            _ if field.depth() == 1 => {
                self.sections.push(name.into());
                return name.into();
            }
            _ => format!("{} or {{}}", self.value(field)),
        };
        let local = self.fresh(unprefixed(name));
        let (code, locals) = match is_in_loop {
            true => (&mut self.body, &mut self.inner),
            false => (&mut self.head, &mut self.locals),
        };
        code.line(&format!("local {local} = {expression}"));
        locals.push((field.clone(), local.clone()));
        local
    }

    /// A name for a local, made of these words.
    fn fresh(&self, source: &str) -> String {
        let mut words = words(source).into_iter().take(5);
        let mut stem = words.next().unwrap_or_default();
        words.for_each(|word| stem += &(word[..1].to_uppercase() + &word[1..]));
        let is_free = |name: &String| {
            let locals = self.locals.iter().chain(&self.inner).map(|(_, name)| name);
            let mut used = locals.chain(self.sets.iter().map(|(_, name)| name));
            is_lua_name(name) && !among(name, TAKEN) && !used.any(|used| used == name)
        };
        let numbered = (2..).map(|number| format!("item{number}"));
        let mut names = [format!("{stem}Item"), "item".into()]
            .into_iter()
            .chain(numbered);
        match is_free(&stem) {
            true => stem,
            false => names.find(is_free).unwrap_or_default(),
        }
    }
}

fn singular(plural: &str) -> String {
    match plural.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if plural.ends_with("uses") || plural.ends_with("sses") => {
            plural[..plural.len() - 2].into()
        }
        None if plural.ends_with("us") => plural.into(),
        None => plural.strip_suffix('s').unwrap_or("item").into(),
    }
}
