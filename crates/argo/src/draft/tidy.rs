//! Makes a list of rules shorter without changing a status.

use super::field::{Field, Step};
use super::rule::{Question, Rule};

/// Rules that follow each other and differ only in the type of their condition.
pub struct Block<'a> {
    pub rules: &'a [Rule],
}

/// Drops the rules that are never reached, and joins those that ask one field for different values.
pub fn shortened(rules: Vec<Rule>) -> Vec<Rule> {
    let mut kept: Vec<Rule> = Vec::new();
    for rule in rules {
        if kept.iter().any(|earlier| rule.implies(earlier)) {
            continue;
        }
        // Among neighbours with one status, the order only decides the message.
        let run = kept.iter_mut().rev();
        let mut run = run.take_while(|earlier| earlier.status == rule.status);
        if !run.any(|earlier| absorb(earlier, &rule)) {
            kept.push(rule);
        }
    }
    kept
}

fn absorb(earlier: &mut Rule, rule: &Rule) -> bool {
    let ([own], [other]) = (&mut earlier.tests[..], &rule.tests[..]) else {
        return false;
    };
    let is_alike = own.field == other.field && own.answer && other.answer;
    match (&mut own.question, &other.question) {
        (Question::Among(values), Question::Among(more)) if is_alike => {
            values.extend(more.iter().cloned());
            earlier.is_learnt |= rule.is_learnt;
            true
        }
        _ => false,
    }
}

pub fn blocks(rules: &[Rule]) -> Vec<Block<'_>> {
    let chunks = rules.chunk_by(|a, b| untyped(a).is_some_and(|a| Some(a) == untyped(b)));
    chunks.map(|rules| Block { rules }).collect()
}

impl<'a> Block<'a> {
    /// Stands for all of them.
    pub fn rule(&self) -> &'a Rule {
        &self.rules[0]
    }

    /// Empty for a single rule.
    pub fn types(&self) -> Vec<&'a str> {
        let several = self.rules.iter().filter(|_| self.rules.len() > 1);
        several.filter_map(type_of).collect()
    }
}

fn type_of(rule: &Rule) -> Option<&str> {
    rule.tests[0].field.condition_type()
}

/// The rule with a blank for the type of the one condition that it is about.
fn untyped(rule: &Rule) -> Option<Rule> {
    let (name, mut blank) = (type_of(rule)?, rule.clone());
    let erase = |field: &mut Field| {
        let own = Step::Condition(name.into());
        for step in field.0.iter_mut().filter(|step| **step == own) {
            *step = Step::Condition(String::new());
        }
    };
    blank
        .tests
        .iter_mut()
        .for_each(|test| erase(&mut test.field));
    blank.message.fields.iter_mut().for_each(erase);
    if let Some(start) = rule.message.text.strip_suffix(name) {
        blank.message.text = format!("{start}\0");
    }
    (blank.rank, blank.is_learnt) = (super::rule::Rank::NotReady, false);
    let holder = blank.tests[0].field.parent();
    let is_own = |field: &Field| field.parent() == holder;
    let fields = blank.tests.iter().map(|test| &test.field);
    let is_about_one = fields.chain(&blank.message.fields).all(is_own);
    is_about_one.then_some(blank)
}
