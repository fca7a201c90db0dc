//! What a `for` loop goes through.

use healthpad_lua::syntax::{Block, Expr, ExprKind, LocalId};

use super::flow::{Flow, Jump};
use super::state::{Key, Leaf, Place, State, Value};
use super::{Pass, Understood, declare};
use crate::Refusal;
use crate::logic::{Choice, Condition, End, Kind, Term};

/// Of a loop over the script's own values, which is followed turn by turn.
const MAX_TURNS: usize = 200;

#[derive(Clone, Copy)]
pub struct Loop<'t> {
    pub variables: &'t [LocalId],
    pub body: &'t Block,
    pub line: u32,
}

/// A loop over a part of the resource.
pub struct Walk {
    pub item: Term,
    /// Where it starts.
    pub end: End,
    /// What its variables hold.
    pub values: Vec<Value>,
    /// Whether the body runs for an item.
    pub runs: Condition,
}

impl<'t> Pass<'t> {
    pub(super) fn item_of(&self, list: &Term) -> Term {
        let open = self.items.iter().filter(|item| item.list() == list);
        Term::new(Kind::Item(list.clone(), open.count()))
    }

    pub(super) fn generic_for(
        &mut self,
        variables: &'t [LocalId],
        values: &'t [Expr],
        body: &'t Block,
        mut state: State,
    ) -> Understood<Flow> {
        let code = Loop {
            variables,
            body,
            line: self.line,
        };
        let refusal = self.refusal("only a loop with `ipairs` or `pairs` can be summed up");
        let [
            Expr {
                kind:
                    ExprKind::Call {
                        function,
                        arguments,
                    },
                ..
            },
        ] = values
        else {
            return Err(refusal);
        };
        let is_ordered = match self.value(function, &mut state)?.as_only() {
            Some(Leaf::Library(name)) if ["ipairs", "pairs"].contains(&&**name) => {
                &**name == "ipairs"
            }
            _ => return Err(refusal),
        };
        let list = self.values(arguments, &mut state)?.into_iter().next();
        self.for_each_case(
            &list.ok_or(refusal)?,
            &state,
            &mut |pass, leaf, state| match leaf {
                Leaf::Term(list, _) if list.is_part() => {
                    pass.is_no_boolean(list);
                    if is_ordered {
                        pass.is_list(list);
                    }
                    pass.over_part(code, list, End::First, state)
                }
                Leaf::Term(..) => Ok(Flow::on(state)),
                Leaf::Table(table) => match pass.turns(*table, is_ordered, &state) {
                    Some(turns) => pass.unroll(code, turns, state),
                    None => {
                        let why =
                            "the status depends on a loop over a table that the script has filled";
                        pass.over_unknown(code, Refusal::at(code.line, why), state)
                    }
                },
                _ => pass.over_unknown(code, leaf.why(code.line), state),
            },
        )
    }

    pub(super) fn numeric_for(
        &mut self,
        variable: &'t LocalId,
        bounds: [&'t Expr; 2],
        step: Option<&'t Expr>,
        body: &'t Block,
        mut state: State,
    ) -> Understood<Flow> {
        let code = Loop {
            variables: std::slice::from_ref(variable),
            body,
            line: self.line,
        };
        let (start, limit) = (
            self.value(bounds[0], &mut state)?,
            self.value(bounds[1], &mut state)?,
        );
        let step = match step {
            Some(step) => self
                .value(step, &mut state)?
                .as_term()
                .and_then(Term::as_number),
            None => Some(1.0),
        };
        let why = self.refusal("only a loop that counts through a whole list can be summed up");
        let (end, one, length) = match step {
            Some(-1.0) => (End::Last, &limit, &start),
            _ => (End::First, &start, &limit),
        };
        let number = |value: &Value| value.as_term().and_then(Term::as_number);
        if let (Some(start), Some(limit), Some(step)) = (number(&start), number(&limit), step) {
            let all = (0..=MAX_TURNS).map(|turn| start + step * turn as f64);
            let within = all.take_while(|at| (limit - at) * step >= 0.0);
            let turns: Vec<_> = within
                .map(|at| vec![Value::term(Term::number(at))])
                .collect();
            if turns.len() <= MAX_TURNS {
                return self.unroll(code, turns, state);
            }
        }
        let is_whole = number(one) == Some(1.0) && step.map(f64::abs) == Some(1.0);
        self.for_each_case(length, &state, &mut |pass, leaf, state| {
            let length = leaf.as_term().filter(|_| is_whole);
            match length.map(|length| &**length) {
                Some(Kind::Length(list)) => pass.over_part(code, list, end, state),
                _ if length.and_then(Term::as_number) == Some(0.0) => Ok(Flow::on(state)),
                _ => pass.over_unknown(code, why.clone(), state),
            }
        })
    }

    /// The keys and values of one of the script's own tables, if it is certain which there are.
    fn turns(&mut self, table: usize, is_ordered: bool, state: &State) -> Option<Vec<Vec<Value>>> {
        let length = state
            .get(&Place::Field(table, Key::Length))
            .as_term()?
            .as_number()? as usize;
        let is_list = is_ordered || state.fields(table).count() == length;
        let is_known = state.get(&Place::Field(table, Key::Other)) == Value::nil();
        let turn = |at: usize| {
            vec![
                Value::term(Term::number(at as f64)),
                state.get(&Place::Field(table, Key::Position(at))),
            ]
        };
        (is_list && is_known && length <= MAX_TURNS).then(|| (1..=length).map(turn).collect())
    }

    fn unroll(&mut self, code: Loop<'t>, turns: Vec<Vec<Value>>, state: State) -> Understood<Flow> {
        let mut flow = Flow::on(state);
        for values in turns {
            self.go_on()?;
            if let Some(state) = flow.next.take() {
                flow.then(self.turn(code, values, state)?)?;
            }
        }
        Ok(self.land(flow, |jump| jump == Jump::Break))
    }

    pub(super) fn turn(
        &mut self,
        code: Loop<'t>,
        values: Vec<Value>,
        mut state: State,
    ) -> Understood<Flow> {
        declare(code.variables, values, &mut state);
        let mut flow = self.block(code.body, state)?;
        self.forget(code.variables, &mut flow);
        Ok(flow)
    }

    fn over_part(
        &mut self,
        code: Loop<'t>,
        list: &Term,
        end: End,
        state: State,
    ) -> Understood<Flow> {
        let item = self.item_of(list);
        let values = vec![
            Choice::only(Leaf::KeyOf(item.clone(), code.line)),
            Value::term(item.clone()),
        ];
        let runs = Condition::always(true);
        self.sum_up(
            code,
            &Walk {
                item,
                end,
                values,
                runs,
            },
            state,
        )
    }

    /// Whatever such a loop changes is unknown after it, and the rest is as it was.
    fn over_unknown(&mut self, code: Loop<'t>, why: Refusal, state: State) -> Understood<Flow> {
        self.made += 1;
        let walk = Walk {
            item: self.item_of(&Term::number(self.made as f64).field("")),
            end: End::First,
            values: vec![Value::unknown(why.clone(), false); 2],
            runs: self.unknown(why),
        };
        self.sum_up(code, &walk, state)
    }
}
