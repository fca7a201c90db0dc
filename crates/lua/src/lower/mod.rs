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
mod merged_nil;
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

use crate::nil_fault::{self, Compiled};
use crate::syntax::{Block, Function, LabelId, SyntaxError, Tree};
use crate::trace::Probe;
use bytecode::{Bytecode, Label, TooLarge};
use merged_nil::Faulty;
use numbers::Numbers;
pub use site::{Op, Site};
use variable::Home;

pub type Prototype = CompiledPrototype<Rc<[u8]>>;

pub struct Program {
    pub main: Prototype,
    pub sites: Vec<Site>,
    pub has_merged_nil: bool,
}

#[derive(Default)]
pub struct Options {
    /// The number of the first site, since chunks loaded at run time share one table of sites.
    pub first_site: usize,
    pub loaded_chunk: Option<Rc<str>>,
    pub catches_errors: bool,
    /// Whether the code is for a traced run.
    pub probes: bool,
    /// Whether `nil` is miscompiled, as by gopher-lua up to 1.1.1.
    pub merges_nil: bool,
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
    let faulty_functions = nil_fault::faulty_functions(tree);
    let mut lowering = Lowering {
        faulty_functions: &faulty_functions,
        faulty: None,
        function_line: 0,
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
            has_merged_nil: !faulty_functions.is_empty(),
        }),
    }
}

struct Lowering<'a> {
    tree: &'a Tree,
    options: &'a Options,
    numbers: Numbers,
    faulty_functions: &'a [Compiled<'a>],
    /// If the function being written is one of them.
    faulty: Option<Faulty<'a>>,
    function_line: u32,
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
        self.faulty = self.start_faulty(body);
        self.block(body);
        let code = std::mem::take(&mut self.code);
        self.finish(code, 1, true)
    }

    fn function(&mut self, function: &Function, place: &Place) -> Prototype {
        self.enclosing.push(std::mem::take(&mut self.code));
        let outer_slots = std::mem::take(&mut self.slots);
        let outer_statement = self.statement.clone();
        let outer_line = std::mem::replace(&mut self.function_line, place.line);

        self.code.reserve(1);
        let first = self.code.reserve(function.parameters.len());
        self.declare(&function.parameters, first);
        if let Some(arg) = function.arg_table {
            let register = self.pack_arguments();
            self.declare(&[arg], register);
        }
        let parameters = first..first + function.parameters.len();
        self.probe(Probe::Enter, &place.span, parameters);
        let faulty = self.start_faulty(&function.body);
        let outer_faulty = std::mem::replace(&mut self.faulty, faulty);
        self.block(&function.body);

        (self.faulty, self.function_line) = (outer_faulty, outer_line);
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
