//! The names that a script is given. They are read from the sandbox itself, so they cannot drift.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use healthpad_lua::syntax::{Expr, ExprKind};
use healthpad_lua::{Input, Libraries, Returned, Script};

use super::expr::{call_of, string};
use super::names::Names;

const LIST_NAMES: &str = r#"
local function keys(value)
  local found = {}
  for key in pairs(type(value) == "table" and value or {}) do found[#found + 1] = key end
  return found
end
local globals = { actionParams = {} }
for name, value in pairs(_G) do globals[name] = keys(value) end
return { globals = globals, required_os = keys(require("os")) }
"#;

#[derive(Default, serde::Deserialize)]
pub struct Sandbox {
    /// Each global, with its members if it is a library.
    pub globals: BTreeMap<String, Vec<String>>,
    required_os: Vec<String>,
}

/// A library, as an expression names it.
#[derive(Clone, Copy, PartialEq)]
pub enum Library<'t> {
    Global(&'t str),
    /// `require("os")`, which is smaller than the global `os`.
    RequiredOs,
}

impl<'t> Library<'t> {
    pub fn of(names: &Names<'t>, expr: &'t Expr) -> Option<Self> {
        let expr = names.only_value(expr).unwrap_or(expr);
        match &expr.kind {
            ExprKind::Global(name) if !names.assigns_global(name) => {
                let library = Library::Global(name);
                let has_members = !Sandbox::get(true).members(library).is_empty();
                (has_members && name != "_G").then_some(library)
            }
            _ => (required(expr)? == "os").then_some(Library::RequiredOs),
        }
    }
}

/// The name in `require("name")`.
pub fn required(expr: &Expr) -> Option<&str> {
    string(call_of(expr, "require")?.first()?)
}

impl Sandbox {
    pub fn get(open_libs: bool) -> &'static Sandbox {
        static OPEN: LazyLock<Sandbox> = LazyLock::new(|| Sandbox::read(Libraries::Open));
        static CLOSED: LazyLock<Sandbox> = LazyLock::new(|| Sandbox::read(Libraries::Restricted));
        if open_libs { &OPEN } else { &CLOSED }
    }

    pub fn members(&self, library: Library) -> &[String] {
        match library {
            Library::Global(name) => self.globals.get(name).map_or(&[], Vec::as_slice),
            Library::RequiredOs => &self.required_os,
        }
    }

    pub fn has(&self, library: Library, member: &str) -> bool {
        self.members(library).iter().any(|name| name == member)
    }

    fn read(libraries: Libraries) -> Sandbox {
        let script = Script::compile(LIST_NAMES).expect("the listing script is valid");
        let run = script.run(&Input {
            object: &serde_json::json!({}),
            params: &[],
            libraries,
            now: 0,
            dialect: Default::default(),
        });
        let Ok(Returned::Table(names)) = run.result else {
            unreachable!("the listing script returns a table")
        };
        serde_json::from_value(names).expect("the listing has the fields of a sandbox")
    }
}
