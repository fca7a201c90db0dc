//! Tells whether conditions can hold together. "No" is certain, and "yes" means "not ruled out".

use std::collections::HashMap;

use super::{Atom, Condition, Shape};

/// The work on one script, after which nothing more is ruled out.
const MAX_STEPS: usize = 30_000_000;
const MAX_STEPS_PER_QUESTION: usize = 100_000;
/// Into how many cases the test of an item is taken apart.
const MAX_CASES: usize = 24;
/// Relating two atoms takes about as long as this many steps.
const STEPS_PER_PAIR: usize = 10;

/// An atom's number, and whether it holds.
type Literal = (usize, bool);

enum Node {
    Is(Literal),
    /// All of the nodes, or else any.
    Join(bool, Vec<usize>),
}

#[derive(Default)]
pub struct Solver {
    atoms: Vec<Atom>,
    numbers: HashMap<Atom, usize>,
    /// For each atom, what follows if it fails and if it holds.
    consequences: Vec<[Vec<Literal>; 2]>,
    nodes: Vec<Node>,
    compiled: HashMap<Condition, usize>,
    steps: usize,
}

impl Solver {
    pub fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }

    /// Counts other work on the same script.
    pub fn spend(&mut self, steps: usize) {
        self.steps = self.steps.saturating_add(steps);
    }

    pub fn allows(&mut self, given: &[Condition], further: &Condition) -> bool {
        if further.is(false) || self.is_spent() {
            return !further.is(false);
        }
        let all = given.iter().chain([further]);
        let open = all.map(|condition| self.compile(condition)).collect();
        let deadline = self.steps + MAX_STEPS_PER_QUESTION;
        self.search(open, vec![None; self.atoms.len()], deadline)
    }

    pub fn implies(&mut self, given: &[Condition], conclusion: &Condition) -> bool {
        !self.allows(given, &conclusion.not())
    }

    fn compile(&mut self, condition: &Condition) -> usize {
        if let Some(&node) = self.compiled.get(condition) {
            return node;
        }
        let node = match &**condition {
            Shape::Is(atom, holds) => self.literal(atom, *holds),
            Shape::All(parts) | Shape::Any(parts) => {
                let parts = parts.iter().map(|part| self.compile(part)).collect();
                Node::Join(matches!(**condition, Shape::All(_)), parts)
            }
        };
        let node = self.add(node);
        self.compiled.insert(condition.clone(), node);
        node
    }

    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// A search through a list is put in terms of which items exist, which other searches share.
    fn literal(&mut self, atom: &Atom, holds: bool) -> Node {
        let Atom::Found(found) = atom else {
            return Node::Is((self.number(atom), holds));
        };
        let exists = |test: &Condition| Condition::exists(&found.item, test.clone());
        if !found.rivals.is(false) {
            let wanted = self.compile(&exists(&found.wanted).signed(holds));
            let unrivalled = self.compile(&exists(&found.rivals).signed(!holds));
            let own = Node::Is((self.number(atom), holds));
            let leads = Node::Join(!holds, vec![unrivalled, self.add(own)]);
            return Node::Join(holds, vec![wanted, self.add(leads)]);
        }
        match cases(&found.wanted).filter(|cases| cases.len() > 1) {
            Some(cases) => {
                let each = |case| self.compile(&exists(case).signed(holds));
                Node::Join(!holds, cases.iter().map(each).collect())
            }
            None => Node::Is((self.number(atom), holds)),
        }
    }

    fn number(&mut self, atom: &Atom) -> usize {
        if let Some(&number) = self.numbers.get(atom) {
            return number;
        }
        let new = self.atoms.len();
        self.atoms.push(atom.clone());
        self.numbers.insert(atom.clone(), new);
        self.consequences.push(Default::default());
        self.spend(new * STEPS_PER_PAIR);
        let related = if self.is_spent() { 0 } else { new };
        for (a, b) in (0..related).flat_map(|old| [(old, new), (new, old)]) {
            if let Some(holds) = self.atoms[a].decides(&self.atoms[b]) {
                self.consequences[a][1].push((b, holds));
                self.consequences[b][usize::from(!holds)].push((a, false));
            }
        }
        new
    }

    fn search(
        &mut self,
        mut open: Vec<usize>,
        mut known: Vec<Option<bool>>,
        deadline: usize,
    ) -> bool {
        self.steps += known.len() / 8;
        // First all that leaves no choice, until nothing more comes of it.
        let mut choices: Vec<(usize, Vec<usize>)> = Vec::new();
        while let Some(node) = open.pop() {
            if self.steps > deadline {
                return true;
            }
            match self.nodes[node] {
                Node::Is(literal) if known[literal.0] == Some(literal.1) => {}
                Node::Is(literal) => {
                    if !self.assume(literal, &mut known) {
                        return false;
                    }
                    open.splice(..0, choices.drain(..).rev().map(|(node, _)| node));
                }
                Node::Join(true, ref parts) => open.extend(parts),
                Node::Join(false, ref parts) => {
                    let mut steps = 0;
                    let mut value = |part: usize| self.value(part, &known, &mut steps);
                    let values: Vec<_> = parts.iter().map(|&part| (part, value(part))).collect();
                    self.steps += steps;
                    let ways = values.iter().filter(|(_, value)| value.is_none());
                    let ways: Vec<_> = ways.map(|(part, _)| *part).collect();
                    match ways[..] {
                        _ if values.iter().any(|(_, value)| *value == Some(true)) => {}
                        [] => return false,
                        [only] => open.push(only),
                        _ => choices.push((node, ways)),
                    }
                }
            }
        }
        // The latest condition comes first, since the earlier ones are known to fit together.
        if choices.is_empty() {
            return true;
        }
        let (_, ways) = choices.remove(0);
        ways.into_iter().any(|way| {
            let open = choices.iter().rev().map(|(node, _)| *node).chain([way]);
            self.search(open.collect(), known.clone(), deadline)
        })
    }

    /// False on a contradiction.
    fn assume(&mut self, literal: Literal, known: &mut [Option<bool>]) -> bool {
        let mut waiting = vec![literal];
        while let Some((atom, holds)) = waiting.pop() {
            self.steps += 1;
            match known[atom].replace(holds) {
                None => waiting.extend(&self.consequences[atom][usize::from(holds)]),
                Some(before) if before != holds => return false,
                Some(_) => {}
            }
        }
        true
    }

    fn value(&self, node: usize, known: &[Option<bool>], steps: &mut usize) -> Option<bool> {
        *steps += 1;
        match &self.nodes[node] {
            Node::Is((atom, holds)) => known[*atom].map(|value| value == *holds),
            Node::Join(is_all, parts) => {
                let mut result = Some(*is_all);
                for &part in parts {
                    match self.value(part, known, steps) {
                        Some(value) if value != *is_all => return Some(value),
                        Some(_) => {}
                        None => result = None,
                    }
                }
                result
            }
        }
    }
}

/// The ways in which it can hold, each without an "or". None if they are too many.
fn cases(condition: &Condition) -> Option<Vec<Condition>> {
    let few = |cases: Vec<Condition>| Some(cases).filter(|cases| cases.len() <= MAX_CASES);
    match &**condition {
        Shape::Is(..) => Some(vec![condition.clone()]),
        Shape::Any(parts) => few(parts
            .iter()
            .map(cases)
            .collect::<Option<Vec<_>>>()?
            .concat()),
        Shape::All(parts) => {
            parts
                .iter()
                .try_fold(vec![Condition::always(true)], |so_far, part| {
                    let ways = cases(part)?;
                    let both = so_far
                        .iter()
                        .flat_map(|case| ways.iter().map(|way| case.and(way)));
                    few(both.collect())
                })
        }
    }
}
