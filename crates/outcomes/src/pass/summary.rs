//! A loop over a part of the resource, from one turn of it.
//!
//! The first item that leaves the loop decides how it is left. If none does, each variable has
//! either counted, or holds what the last item to change it gave it.

use std::rc::Rc;

use super::flow::{Exit, Flow, Jump};
use super::loops::{Loop, Walk};
use super::state::{Carried, Key, Leaf, MAX_SIZE, Place, State, Value};
use super::{Pass, Understood};
use crate::Refusal;
use crate::logic::{Choice, Condition, End, Kind, Term};
use healthpad_lua::syntax::BinaryOp;

impl<'t> Pass<'t> {
    pub(super) fn sum_up(
        &mut self,
        code: Loop<'t>,
        walk: &Walk,
        before: State,
    ) -> Understood<Flow> {
        self.items.push(walk.item.clone());
        let (turn, carried) = self.any_turn(code, walk, &before)?;
        self.items.pop();
        self.line = code.line;
        let mut after = before.clone();
        if let Some(next) = &turn.next {
            let stays = Vec::from_iter(turn.stays());
            // Tables that the loop makes may outlive it.
            for (place, value) in next.entries().filter(|(place, _)| !before.has(place)) {
                let is_fixed = !value_mentions(value, &walk.item);
                after.set(
                    place.clone(),
                    if is_fixed {
                        value.clone()
                    } else {
                        self.unknown_content(false)
                    },
                );
            }
            for carried in carried {
                self.go_on()?;
                let value = next.get(&carried.place).within(&stays, self.solver);
                let value = self.after_all(walk, &carried, &value, &before.get(&carried.place));
                after.set(carried.place.clone(), value.bounded(code.line));
            }
        }
        let (mut exits, mut rivals) = (Vec::new(), Condition::always(false));
        let ways: Vec<_> = turn
            .exits
            .into_iter()
            .flat_map(|exit| self.by_status(exit, walk))
            .collect();
        for exit in ways.into_iter().rev() {
            self.spend(rivals.size() + exit.state.entries().len());
            self.go_on()?;
            if rivals.size() > MAX_SIZE {
                return Err(Refusal::too_large(code.line));
            }
            let mut state = exit.state.clone();
            let picked = Term::new(Kind::Picked(walk.item.clone(), walk.end, exit.when.clone()));
            for (place, value) in exit.state.entries() {
                if *value != before.get(place) && value_mentions(value, &walk.item) {
                    state.set(place.clone(), self.at_item(value, &walk.item, &picked));
                }
            }
            let when = Condition::found(&walk.item, walk.end, exit.when.clone(), rivals.clone());
            rivals = exit.when.or(&rivals);
            exits.insert(
                0,
                Exit {
                    when,
                    state,
                    ..exit
                },
            );
        }
        Ok(self.land(
            Flow {
                exits,
                next: Some(after),
            },
            |jump| jump == Jump::Break,
        ))
    }

    /// A turn, in which nothing is assumed of the variables that earlier turns may have changed.
    fn any_turn(
        &mut self,
        code: Loop<'t>,
        walk: &Walk,
        before: &State,
    ) -> Understood<(Flow, Vec<Rc<Carried>>)> {
        let (mut start, mut carried) = (before.clone(), Vec::<Rc<Carried>>::new());
        loop {
            let turn = self.turn(code, walk.values.clone(), start.clone())?;
            let turn = self.either(&walk.runs, turn, Flow::on(start.clone()));
            let (stays, known) = (Vec::from_iter(turn.stays()), carried.len());
            for (place, value) in turn.next.iter().flat_map(State::entries) {
                self.go_on()?;
                let old = before.get(place);
                if *value != old
                    && before.has(place)
                    && !carried.iter().any(|carried| carried.place == *place)
                    && value.within(&stays, self.solver) != old
                {
                    let (item, place) = (walk.item.clone(), place.clone());
                    carried.push(Rc::new(Carried {
                        item,
                        place,
                        line: code.line,
                    }));
                }
            }
            if carried.len() == known {
                return Ok((turn, carried));
            }
            for carried in &carried[known..] {
                let unchanged = Leaf::Carried(carried.clone(), Term::number(0.0));
                start.set(carried.place.clone(), Choice::only(unchanged));
            }
        }
    }

    /// One way out for each status that it may leave with, since each is a row of its own.
    fn by_status(&mut self, exit: Exit, walk: &Walk) -> Vec<Exit> {
        let is_split = |(place, value): &(&Place, &Value)| {
            matches!(place, Place::Field(_, Key::Name(name)) if &**name == "status")
                && value
                    .cases()
                    .iter()
                    .any(|(when, _)| when.mentions(&walk.item))
        };
        let Some((place, value)) = exit.state.entries().find(is_split) else {
            return vec![exit];
        };
        let value = value.within(std::slice::from_ref(&exit.when), self.solver);
        let mut given = Vec::new();
        let way = |(when, leaf): &(Condition, Leaf)| {
            let mut state = exit.state.clone();
            state.set(place.clone(), Choice::only(leaf.clone()));
            let when = self.solver.simplify(&given, &exit.when.and(when));
            given.push(when.not());
            Exit {
                when,
                state,
                ..exit
            }
        };
        value.cases().iter().map(way).collect()
    }

    /// What a variable holds after the last item, from what one turn makes of it.
    fn after_all(
        &mut self,
        walk: &Walk,
        carried: &Rc<Carried>,
        turn: &Value,
        before: &Value,
    ) -> Value {
        let added = |leaf: &Leaf| match leaf {
            Leaf::Carried(own, added) if own == carried => Some(added.clone()),
            _ => None,
        };
        let is_change = |leaf: &Leaf| added(leaf) != Some(Term::number(0.0));
        let leaves = || turn.cases().iter().map(|(_, leaf)| leaf);
        if leaves().all(|leaf| added(leaf).is_some()) {
            let mut amounts = Vec::new();
            for amount in leaves().filter(|leaf| is_change(leaf)).filter_map(added) {
                if !amounts.contains(&amount) {
                    amounts.push(amount);
                }
            }
            return amounts.into_iter().fold(before.clone(), |sum, amount| {
                let test =
                    turn.holds(|leaf| Condition::always(added(leaf).as_ref() == Some(&amount)));
                self.spend(turn.size());
                let total = Value::term(Term::total(&walk.item, test, &amount));
                self.operate(BinaryOp::Add, &sum, &total).bounded(self.line)
            });
        }
        let mut changes = leaves().filter(|leaf| is_change(leaf));
        if changes.clone().all(|leaf| matches!(leaf, Leaf::Unknown(_))) {
            return Value::unknown(changes.next().expect("it changes").why(self.line), false);
        }
        let mut changed = Condition::always(true);
        let mut changes = Vec::new();
        for (when, leaf) in turn.cases() {
            match is_change(leaf) {
                true => changes.push((changed.and(when), leaf)),
                false => changed = changed.and(&when.not()),
            }
        }
        let end = if walk.end == End::First {
            End::Last
        } else {
            End::First
        };
        let (mut cases, mut rivals) = (before.cases().to_vec(), Condition::always(false));
        for (when, leaf) in changes.into_iter().rev() {
            self.spend(rivals.size() + when.size());
            let picked = Term::new(Kind::Picked(walk.item.clone(), end, when.clone()));
            let found = Condition::found(&walk.item, end, when.clone(), rivals.clone());
            cases.insert(0, (found, self.leaf_at_item(leaf, &walk.item, &picked)));
            rivals = when.or(&rivals);
        }
        Choice::of(cases)
    }

    /// A value from inside the loop, for the one item that is picked.
    fn at_item(&mut self, value: &Value, item: &Term, picked: &Term) -> Value {
        let work = value.size().saturating_mul(picked.size());
        if work > 10 * MAX_SIZE {
            return Value::unknown(Refusal::too_large(self.line), false);
        }
        self.spend(work / 16);
        let case = |(when, leaf): &(Condition, Leaf)| {
            (
                when.replace(item, picked),
                self.leaf_at_item(leaf, item, picked),
            )
        };
        Choice::of(value.cases().iter().map(case)).bounded(self.line)
    }

    fn leaf_at_item(&self, leaf: &Leaf, item: &Term, picked: &Term) -> Leaf {
        match leaf {
            Leaf::Term(term, line) => Leaf::Term(term.replace(item, picked), *line),
            Leaf::Carried(carried, added) if carried.item != *item => {
                Leaf::Carried(carried.clone(), added.replace(item, picked))
            }
            Leaf::KeyOf(own, _) if own != item => leaf.clone(),
            Leaf::Carried(..) | Leaf::KeyOf(..) => Leaf::unknown(leaf.why(self.line), false),
            _ => leaf.clone(),
        }
    }
}

fn value_mentions(value: &Value, item: &Term) -> bool {
    value.cases().iter().any(|(when, leaf)| {
        when.mentions(item)
            || match leaf {
                Leaf::Term(term, _) | Leaf::KeyOf(term, _) => term.mentions(item),
                Leaf::Carried(carried, added) => carried.item == *item || added.mentions(item),
                _ => false,
            }
    })
}
