//! Reading the resource, and reading and writing the script's own tables and variables.

use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, Field, LocalId};

use super::flow::Flow;
use super::state::{Key, Leaf, Place, State, Value};
use super::{Pass, Understood};
use crate::logic::{Atom, Choice, Condition, Constant, End, Kind, Term};

/// With more strings in the script, a table that is filled by a field's value is not followed.
const MAX_KEYS: usize = 100;

impl<'t> Pass<'t> {
    pub(super) fn local(&self, local: LocalId, state: &State) -> Understood<Place> {
        let place = Some(Place::Local(local)).filter(|place| state.has(place));
        place.ok_or_else(|| self.refusal("a function uses a local whose block has ended"))
    }

    pub(super) fn assign(
        &mut self,
        target: &'t Expr,
        value: Value,
        state: &mut State,
    ) -> Understood<()> {
        match &target.kind {
            ExprKind::Local(local) => state.set(self.local(*local, state)?, value),
            ExprKind::Global(name) => state.set(Place::Global(name.as_str().into()), value),
            ExprKind::Index { object, key } => {
                let (object, key) = (self.value(object, state)?, self.value(key, state)?);
                self.change(&object, state, &mut |pass, table, state| {
                    pass.store(table, &key, &value, state);
                })?;
            }
            _ => unreachable!("nothing else parses as a target"),
        }
        Ok(())
    }

    /// Changes whichever of the script's own tables a value is.
    pub(super) fn change(
        &mut self,
        table: &Value,
        state: &mut State,
        change: &mut dyn FnMut(&mut Self, usize, &mut State),
    ) -> Understood<()> {
        let flow = self.for_each_case(table, state, &mut |pass, leaf, mut state| {
            match leaf {
                Leaf::Table(table) => change(pass, *table, &mut state),
                Leaf::Term(term, _) if !term.is_part() => {}
                Leaf::Term(..) => return Err(pass.refusal("the script changes the resource")),
                _ => return Err(leaf.why(pass.line)),
            }
            Ok(Flow::on(state))
        })?;
        *state = flow.next.expect("a change jumps nowhere");
        Ok(())
    }

    pub(super) fn construct(
        &mut self,
        fields: &'t [Field],
        state: &mut State,
    ) -> Understood<Value> {
        self.made += 1;
        let (table, mut length) = (self.made, 0.0);
        state.set(
            Place::Field(table, Key::Length),
            Value::term(Term::number(0.0)),
        );
        for field in fields {
            let key = match &field.key {
                Some(key) => self.value(key, state)?,
                None => {
                    length += 1.0;
                    Value::term(Term::number(length))
                }
            };
            let value = self.value(&field.value, state)?;
            self.store(table, &key, &value, state);
        }
        Ok(Choice::only(Leaf::Table(table)))
    }

    fn store(&mut self, table: usize, key: &Value, value: &Value, state: &mut State) {
        let length = state.get(&Place::Field(table, Key::Length));
        let known = key.as_term().and_then(key_of);
        if let Some(Key::Name(name)) = known {
            let value = value.map(|leaf| match leaf {
                Leaf::Term(term, None) if name.eq_ignore_ascii_case("status") => {
                    Leaf::Term(term.clone(), Some(self.line))
                }
                _ => leaf.clone(),
            });
            return state.set(Place::Field(table, Key::Name(name)), value);
        }
        if *key == self.operate(BinaryOp::Add, &length, &Value::term(Term::number(1.0))) {
            return self.append(table, value, state);
        }
        // A key from the resource may be any name that the script goes on to ask for.
        let is_followed = self.strings.len() <= MAX_KEYS;
        let listed = state.fields(table).filter_map(|(key, _)| match key {
            Key::Name(name) => Some(name.clone()),
            _ => None,
        });
        let named = self.strings.iter().filter(|_| is_followed).cloned();
        for name in std::collections::BTreeSet::from_iter(listed.chain(named)) {
            let is_it = self.compare(BinaryOp::Equal, key, &Value::term(Term::text(&name)));
            let place = Place::Field(table, Key::Name(name));
            let value = Choice::either(&is_it, value, &state.get(&place));
            state.set(place, value.bounded(self.line));
        }
        self.shuffle(table, state);
        state.set(Place::Field(table, Key::Length), self.unknown_content(true));
    }

    pub(super) fn append(&mut self, table: usize, value: &Value, state: &mut State) {
        let place = Place::Field(table, Key::Length);
        let length = state.get(&place);
        let longer = self.operate(BinaryOp::Add, &length, &Value::term(Term::number(1.0)));
        match longer.as_term().and_then(key_of) {
            Some(key) => state.set(Place::Field(table, key), value.clone()),
            None => self.shuffle(table, state),
        }
        let is_set = self.compare(BinaryOp::NotEqual, value, &Value::nil());
        state.set(
            place,
            Choice::either(&is_set, &longer, &length).bounded(self.line),
        );
    }

    /// Forgets what a table has at which position.
    pub(super) fn shuffle(&mut self, table: usize, state: &mut State) {
        let keys = state.fields(table).map(|(key, _)| key.clone());
        let positions: Vec<_> = keys.filter(|key| matches!(key, Key::Position(_))).collect();
        self.spend(positions.len());
        for key in positions.into_iter().chain([Key::Other]) {
            state.set(Place::Field(table, key), self.unknown_content(false));
        }
    }

    pub(super) fn unknown_content(&self, is_truthy: bool) -> Value {
        let why = "the status depends on what a table holds after it is changed here";
        Value::unknown(self.refusal(why), is_truthy)
    }

    pub(super) fn length(&mut self, value: &Value, state: &State) -> Value {
        value.flat_map(|leaf| match leaf {
            Leaf::Table(table) => state.get(&Place::Field(*table, Key::Length)),
            Leaf::Term(term, _) if term.as_constant().is_some() => {
                Value::term(Term::number(term.as_text().map_or(0, str::len) as f64))
            }
            Leaf::Term(term, _) => {
                self.is_list(term);
                Value::term(Term::new(Kind::Length(term.clone())))
            }
            _ => Value::unknown(leaf.why(self.line), true),
        })
    }

    pub(super) fn is_list(&mut self, term: &Term) {
        self.is_no_boolean(term);
        self.lists.insert(term.path());
    }

    pub(super) fn index(
        &mut self,
        object: &Value,
        key: &Value,
        state: &State,
    ) -> Understood<Value> {
        // A field of nil is a crash, so that case can go.
        let is_nil =
            |leaf: &Leaf| leaf.as_term().and_then(Term::as_constant) == Some(&Constant::Nil);
        let cases = object.cases().iter().filter(|(_, leaf)| !is_nil(leaf));
        let cases: Vec<_> = cases.cloned().collect();
        if cases.is_empty() {
            return Ok(Value::nil());
        }
        self.spend(cases.len() * key.cases().len() * 4);
        self.go_on()?;
        Ok(Choice::of(cases).flat_map(|object| {
            key.flat_map(|key| self.field(object, key, state))
                .bounded(self.line)
        }))
    }

    fn field(&mut self, object: &Leaf, key: &Leaf, state: &State) -> Value {
        let known = key.as_term().and_then(key_of);
        match (object, known) {
            (Leaf::Table(table), Some(key)) => state.get(&Place::Field(*table, key)),
            (Leaf::Table(table), None) => self.look_up(*table, key, state),
            (Leaf::Library(library), Some(Key::Name(name))) if &**library != "_G" => {
                Choice::only(Leaf::Library(format!("{library}.{name}").into()))
            }
            (Leaf::Term(term, _), _) if !term.is_part() => Value::nil(),
            (Leaf::Term(term, _), Some(Key::Name(name))) => {
                self.is_no_boolean(term);
                Value::term(term.field(&name))
            }
            (Leaf::Term(list, _), known) => match key {
                Leaf::KeyOf(item, _) if item.list() == list => Value::term(item.clone()),
                Leaf::Term(..) if known == Some(Key::Position(1)) => self.at_end(list, End::First),
                Leaf::Term(key, _) if **key == Kind::Length(list.clone()) => {
                    self.at_end(list, End::Last)
                }
                Leaf::Term(..) => {
                    let why = "only a field with a fixed name, or the first or last item, can be followed";
                    Value::unknown(self.refusal(why), false)
                }
                _ => Value::unknown(key.why(self.line), false),
            },
            _ => Value::unknown(object.why(self.line), false),
        }
    }

    fn at_end(&mut self, list: &Term, end: End) -> Value {
        self.is_list(list);
        let picked = Kind::Picked(self.item_of(list), end, Condition::always(true));
        let is_filled = Condition::of(Atom::Filled(list.clone()));
        Choice::either(&is_filled, &Value::term(Term::new(picked)), &Value::nil())
    }

    /// By a key that depends on the resource.
    fn look_up(&mut self, table: usize, key: &Leaf, state: &State) -> Value {
        let key = Choice::only(key.clone());
        let mut cases = Vec::new();
        for (own, value) in state.fields(table) {
            let own = match own {
                Key::Name(name) => Term::text(name),
                Key::Position(at) => Term::number(*at as f64),
                Key::Length | Key::Other => continue,
            };
            let is_it = self.compare(BinaryOp::Equal, &key, &Value::term(own));
            // The entries of one status make one row, on the line that looks them up.
            cases.extend(value.cases().iter().map(|(when, leaf)| {
                (
                    is_it.and(when),
                    leaf.as_term()
                        .cloned()
                        .map_or_else(|| leaf.clone(), Leaf::of),
                )
            }));
        }
        let other = state.get(&Place::Field(table, Key::Other));
        Choice::of([&cases, other.cases()].concat())
    }
}

fn key_of(term: &Term) -> Option<Key> {
    let position = term
        .as_number()
        .filter(|at| *at >= 0.0 && at.fract() == 0.0);
    let name = || Some(Key::Name(term.as_text()?.into()));
    position
        .map(|at| Key::Position(at.min(f64::from(u32::MAX)) as usize))
        .or_else(name)
}
