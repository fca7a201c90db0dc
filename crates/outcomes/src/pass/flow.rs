//! The ways out of a piece of code.

use healthpad_lua::syntax::LabelId;

use super::state::State;
use super::{Pass, Understood};
use crate::Refusal;
use crate::logic::Condition;

/// Of one function, or of the script.
const MAX_EXITS: usize = 500;

pub struct Flow {
    /// The first that holds is taken.
    pub exits: Vec<Exit>,
    /// Where the code goes on if none is. None if one always is.
    pub next: Option<State>,
}

#[derive(Clone)]
pub struct Exit {
    pub when: Condition,
    pub jump: Jump,
    pub line: u32,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    /// With this many results, which are in the state.
    Return(usize),
    Break,
    Goto(LabelId),
}

impl Flow {
    pub fn on(state: State) -> Flow {
        Flow {
            exits: Vec::new(),
            next: Some(state),
        }
    }

    pub fn out(jump: Jump, line: u32, state: State) -> Flow {
        let when = Condition::always(true);
        Flow {
            exits: vec![Exit {
                when,
                jump,
                line,
                state,
            }],
            next: None,
        }
    }

    /// What holds where the code goes on.
    pub fn stays(&self) -> impl Iterator<Item = Condition> {
        self.exits.iter().map(|exit| exit.when.not())
    }

    pub fn then(&mut self, later: Flow) -> Understood<()> {
        self.exits.extend(later.exits);
        self.next = later.next;
        match self.exits.get(MAX_EXITS) {
            Some(exit) => Err(Refusal::too_large(exit.line)),
            None => Ok(()),
        }
    }
}

impl Pass<'_> {
    pub(super) fn merge(&mut self, when: &Condition, a: &State, b: &State) -> State {
        let (state, work) = State::either(when, a, b, self.line);
        self.spend(work);
        state
    }

    pub(super) fn either(&mut self, when: &Condition, then: Flow, otherwise: Flow) -> Flow {
        // Where the first always leaves, the order of the exits says the rest.
        let unless = match then.next {
            Some(_) => when.not(),
            None => Condition::always(true),
        };
        let under = |when: &Condition, exits: Vec<Exit>| {
            let each = |exit: Exit| Exit {
                when: when.and(&exit.when),
                ..exit
            };
            Vec::from_iter(exits.into_iter().map(each))
        };
        let mut exits = under(when, then.exits);
        exits.extend(under(&unless, otherwise.exits));
        self.spend(exits.len() * 4);
        let next = match (then.next, otherwise.next) {
            (Some(a), Some(b)) => Some(self.merge(when, &a, &b)),
            (a, b) => a.or(b),
        };
        Flow { exits, next }
    }

    /// Lets the jumps that lead here join the code that goes on.
    pub(super) fn land(&mut self, flow: Flow, leads_here: impl Fn(Jump) -> bool) -> Flow {
        let (mut landed, mut exits) = (Vec::new(), Vec::new());
        let mut unless = Condition::always(true);
        for exit in flow.exits {
            self.spend(unless.size());
            if leads_here(exit.jump) {
                unless = unless.and(&exit.when.not());
                landed.push(exit);
            } else {
                exits.push(Exit {
                    when: unless.and(&exit.when),
                    ..exit
                });
            }
        }
        let next = landed
            .into_iter()
            .rev()
            .fold(flow.next, |later, exit| match later {
                Some(later) if !self.solver.is_spent() => {
                    Some(self.merge(&exit.when, &exit.state, &later))
                }
                _ => Some(exit.state),
            });
        Flow { exits, next }
    }
}
