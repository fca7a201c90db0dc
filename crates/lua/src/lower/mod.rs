//! From the syntax tree to piccolo's bytecode.
//!
//! piccolo moves values, jumps and makes closures. Whatever has a meaning of its own in gopher-lua
//! is a call to the host, which every function receives as a hidden first parameter:
//! `a + b` becomes `host(site, a, b)`.

mod assignment;
mod bytecode;
mod direct;
mod expression;
mod goto;
mod host_call;
mod numbers;
mod probe;
mod site;
mod statement;
mod table;
mod variable;

use std::collections::HashMap;
use std::rc::Rc;

use healthpad_manifest::Span;
use piccolo::compiler::CompiledPrototype;

use crate::syntax::{Block, Function, LabelId, SyntaxError, Tree};
use crate::trace::Probe;
use bytecode::{Bytecode, Label, TooLarge};
use numbers::Numbers;
pub use site::{Op, Site};
use variable::Home;

pub type Prototype = CompiledPrototype<Rc<[u8]>>;

pub struct Program {
    pub main: Prototype,
    pub sites: Vec<Site>,
}

#[derive(Default)]
pub struct Options {
    /// The number of the first site, since chunks loaded at run time share one table of sites.
    pub first_site: usize,
    pub loaded_chunk: Option<Rc<str>>,
    pub catches_errors: bool,
    /// Whether the code is for a traced run.
    pub probes: bool,
}

impl Options {
    pub fn for_script(source: &str) -> Options {
        Options {
            catches_errors: source.contains("pcall"),
            ..Options::default()
        }
    }
}

pub fn lower(tree: &Tree, options: &Options) -> Result<Program, SyntaxError> {
    let mut lowering = Lowering {
        tree,
        options,
        numbers: Numbers::of(tree),
        code: Bytecode::default(),
        enclosing: Vec::new(),
        homes: vec![Home::default(); tree.locals.len()],
        targets: HashMap::new(),
        loop_exits: Vec::new(),
        sites: Vec::new(),
        slots: 0,
        statement: Place {
            line: 1,
            span: 0..0,
        },
        failure: None,
    };
    let main = lowering.main(&tree.body);
    match lowering.failure {
        Some(error) => Err(error),
        None => Ok(Program {
            main,
            sites: lowering.sites,
        }),
    }
}

struct Lowering<'a> {
    tree: &'a Tree,
    options: &'a Options,
    numbers: Numbers,
    /// The function being written.
    code: Bytecode,
    /// The functions around it, outermost first.
    enclosing: Vec<Bytecode>,
    homes: Vec<Home>,
    targets: HashMap<LabelId, goto::Target>,
    loop_exits: Vec<Label>,
    sites: Vec<Site>,
    /// The locals in scope in this function.
    slots: usize,
    statement: Place,
    failure: Option<SyntaxError>,
}

#[derive(Clone)]
struct Place {
    line: u32,
    span: Span,
}

impl Lowering<'_> {
    fn main(&mut self, body: &Block) -> Prototype {
        self.code.reserve(1);
        self.block(body);
        let code = std::mem::take(&mut self.code);
        self.finish(code, 1, true)
    }

    fn function(&mut self, function: &Function, span: &Span) -> Prototype {
        self.enclosing.push(std::mem::take(&mut self.code));
        let outer_slots = std::mem::take(&mut self.slots);
        let outer_statement = self.statement.clone();

        self.code.reserve(1);
        let first = self.code.reserve(function.parameters.len());
        self.declare(&function.parameters, first);
        if let Some(arg) = function.arg_table {
            let register = self.pack_arguments();
            self.declare(&[arg], register);
        }
        self.probe(Probe::Enter, span, first..first + function.parameters.len());
        self.block(&function.body);

        self.slots = outer_slots;
        self.statement = outer_statement;
        let outer = self.enclosing.pop().unwrap_or_default();
        let code = std::mem::replace(&mut self.code, outer);
        self.finish(code, function.parameters.len() + 1, function.takes_varargs)
    }

    fn finish(&mut self, code: Bytecode, parameters: usize, takes_varargs: bool) -> Prototype {
        let (prototype, too_large) = code.finish(parameters, takes_varargs);
        self.refuse(too_large);
        prototype
    }

    /// Blames the current statement for the first of piccolo's caps that is passed.
    fn refuse(&mut self, too_large: Option<TooLarge>) {
        if let (None, Some(too_large)) = (&self.failure, too_large) {
            self.failure = Some(SyntaxError {
                message: too_large.to_string(),
                line: self.statement.line,
                span: self.statement.span.clone(),
                is_limit: true,
                is_template: false,
            });
        }
    }
}
