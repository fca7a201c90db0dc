//! Fields that say in one word how things stand.

use healthpad_check::vocabulary::{Meaning, PHASE_FIELDS, among};
use serde_json::Value;

use super::{Conventions, Trust};
use crate::draft::field::Field;
use crate::draft::rule::{Question, Rank, Test};
use crate::draft::survey::{Kind, Known};
use crate::draft::words::{ends_in, has, is_phase, is_sentence, opposite, sense, spelt_like};

const USUAL_DONE: [&str; 10] = [
    "Ready",
    "Running",
    "Active",
    "Available",
    "Healthy",
    "Operational",
    "Success",
    "Succeeded",
    "Successful",
    "Completed",
];
const USUAL_FAILED: [&str; 3] = ["Failed", "Error", "Degraded"];
const USUAL_PAUSED: [&str; 2] = ["Paused", "Suspended"];
/// Of those with a less usual name or place.
const MOST_PHASES: usize = 3;

impl<'a> Conventions<'a> {
    pub(super) fn phases(&mut self) {
        let mut chosen: Vec<_> = self.main_phases().collect();
        let is_alone = chosen.is_empty() && !self.has_signal;
        let mut others: Vec<_> = self.status_fields(4).filter(|it| is_word(it)).collect();
        let main = chosen.first().copied();
        others.retain(|known| {
            let is_main = chosen.iter().any(|main| main.field == known.field);
            !is_main && (is_alone || speaks_for_all(known) || self.stands_in(known, main))
        });
        let is_telling = |known: &&Known| known.texts().any(|text| sense(text).is_some());
        if others.iter().any(is_telling) {
            others.retain(is_telling);
        } else {
            others.retain(|known| known.field.depth() == 2 || known.values().next().is_some());
            others.truncate(1);
        }
        let remoteness = |known: &&Known| usize::from(!known.field.each().is_empty());
        let nearest = others.iter().map(remoteness).min();
        others.retain(|known| Some(remoteness(known)) == nearest);
        others.sort_by_key(|it| (it.field.depth(), !has(it.field.name(), "overall")));
        chosen.extend(others.into_iter().take(MOST_PHASES));
        for phase in chosen {
            self.phase(phase);
        }
    }

    pub(super) fn main_phases(&self) -> impl Iterator<Item = &'a Known> + use<'a> {
        let is_main = |known: &&Known| PHASE_FIELDS.contains(&known.field.name()) && is_word(known);
        self.status_fields(2).filter(is_main)
    }

    /// Whether a Healthy resource has it in the place of the main one, as after a change of the API.
    fn stands_in(&self, other: &Known, main: Option<&Known>) -> bool {
        let is_there =
            |known: &Known, subject| Test::filled(&known.field, Kind::Mixed).holds(subject);
        let mut healthy = self.healthy.iter();
        main.is_some_and(|main| healthy.any(|&it| is_there(other, it) && !is_there(main, it)))
    }

    fn phase(&mut self, known: &Known) {
        let field = &known.field;
        let model = known.texts().next().unwrap_or("Ready");
        let is_open = known.declared.is_empty() && known.kind != Kind::Number;
        let meaning = |wanted, usual: &[&str]| {
            let fitting = known.texts().filter(|text| sense(text) == Some(wanted));
            let mut words: Vec<_> = fitting.map(String::from).collect();
            let usual = usual.iter().map(|word| spelt_like(model, word));
            let opposites = known.texts().filter(|_| wanted == Meaning::Failed);
            let unseen = opposites.filter_map(opposite).chain(usual);
            for word in unseen.filter(|_| is_open) {
                if !words.contains(&word) {
                    words.push(word);
                }
            }
            words
        };
        let is_aside = self.has_signal && !self.main_phases().any(|main| main.field == *field);
        let is_colour = has(model, "green yellow red");
        let [done, failed, paused]: [&[&str]; 3] = match is_colour {
            true => [&["Green"], &["Red"], &[]],
            false if has(model, "true false") => [&["True"], &[], &[]],
            false if is_aside => [&USUAL_DONE, &USUAL_FAILED[..2], &[]],
            false => [&USUAL_DONE, &USUAL_FAILED, &USUAL_PAUSED],
        };
        for word in meaning(Meaning::Paused, paused) {
            self.offer(Rank::Paused, Trust::Firm, vec![Test::is(field, word)]);
        }
        for word in meaning(Meaning::Failed, failed) {
            self.offer(Rank::Failed, Trust::Firm, vec![Test::is(field, word)]);
        }
        for word in meaning(Meaning::UnderWay, &[]) {
            let doubt = self.rule(Rank::Busy, vec![Test::is(field, word)]);
            self.doubts.push(doubt);
        }

        let mut good = self.healthy_values(field);
        if good.is_empty() && self.has_signal && (self.knows_health() || is_open) {
            // Beside a better sign, a guess at the word for success could only hold things up.
            for word in meaning(Meaning::UnderWay, &[]) {
                self.offer(Rank::NotReady, Trust::Firm, vec![Test::is(field, word)]);
            }
            return;
        }
        let mut more = meaning(Meaning::Done, if good.is_empty() { done } else { &[] });
        // What runs to an end is not done while it runs.
        let ends = |word: &str| has(word, "complete completed finished succeeded successful");
        if known.texts().any(ends) {
            more.retain(|word| !has(word, "active running"));
        }
        let is_waited_on = |word: &Value| {
            let test = Test::is(field, word.clone());
            // `Running` may be a word for work under way, but `Ready` is none.
            let is_plain = word.as_str().is_some_and(|it| ends_in(it, "healthy ready"));
            !is_plain && self.waiting.iter().any(|&subject| test.holds(subject))
        };
        for word in more.into_iter().map(Value::from) {
            if !good.contains(&word) && !is_waited_on(&word) {
                good.push(word);
            }
        }
        if good.is_empty() {
            let unclear = known
                .values()
                .filter(|it| it.as_str().and_then(sense).is_none());
            good.extend(unclear.take(1).cloned());
        }
        if good.is_empty() {
            return;
        }
        if let Some((_, list)) = field.each().split_last() {
            let list = Field(list.to_vec());
            let filled = Test::filled(&list, self.survey.kind(&list).unwrap_or(Kind::List));
            self.offer(Rank::NotReady, Trust::Tentative, vec![filled.negated()]);
        }
        let lacking = Test::new(field, Question::Among(good)).negated();
        self.demand(Trust::Tentative, lacking);
    }
}

/// Whether a word that is not the main sign of health still says something of the whole resource.
fn speaks_for_all(known: &Known) -> bool {
    let (field, holder) = (&known.field, known.field.parent());
    let is_overall =
        field.depth() == 2 || has(holder.name(), "operation") || field.name() == "health";
    let has_good_value = known.texts().any(|it| sense(it) == Some(Meaning::Done));
    among(holder.name(), "health sync") || is_overall && known.is_seen && has_good_value
}

fn is_word(known: &Known) -> bool {
    let is_code = matches!(known.kind, Kind::Number | Kind::Mixed)
        && among(known.field.name(), "phase state")
        && !known.seen.is_empty();
    let is_health = known.texts().any(|it| it.eq_ignore_ascii_case("healthy"));
    (is_phase(known.field.name()) || is_health && known.field.depth() == 2)
        && (known.kind == Kind::Text || is_code)
        && !known.texts().any(is_sentence)
}
