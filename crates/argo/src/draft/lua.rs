//! Pieces of Lua, with users' text kept as text and lines of up to 100 columns.

use serde_json::Value;

use crate::analysis::path::is_lua_name;

pub const WIDTH: usize = 100;

pub fn quote(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' => format!("\\{}", byte as char),
        b' '..=b'~' => (byte as char).into(),
        _ => format!("\\{byte:03}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

pub fn literal(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), quote)
}

pub fn index(table: &str, key: &str) -> String {
    match is_lua_name(key) {
        true => format!("{table}.{key}"),
        false => format!("{table}[{}]", quote(key)),
    }
}

/// The entry of a table that stands for a set.
pub fn member(value: &Value) -> String {
    match value.as_str().filter(|text| is_lua_name(text)) {
        Some(name) => format!("{name} = true"),
        None => format!("[{}] = true", literal(value)),
    }
}

/// Lines in the making.
#[derive(Default)]
pub struct Code {
    pub text: String,
    depth: usize,
}

impl Code {
    pub fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
    }

    pub fn open(&mut self, line: &str) {
        self.line(line);
        self.depth += 1;
    }

    pub fn close_all(&mut self) {
        while self.depth > 0 {
            self.close("end");
        }
    }

    fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.line(line);
    }

    fn fits(&self, line: &str) -> bool {
        self.depth * 2 + line.len() <= WIDTH
    }

    /// A table between two texts, with an entry to a line if one line is too short.
    pub fn table(&mut self, before: &str, entries: &[String], after: &str) {
        let line = format!("{before}{{ {} }}{after}", entries.join(", "));
        if self.fits(&line) {
            return self.line(&line);
        }
        self.open(&format!("{before}{{"));
        entries.iter().for_each(|it| self.line(&format!("{it},")));
        self.close(&format!("}}{after}"));
    }

    pub fn open_for_each(&mut self, name: &str, values: &[String]) {
        self.table(&format!("for _, {name} in ipairs("), values, ") do");
        self.depth += 1;
    }

    /// `joint` is `and` or `or`.
    pub fn open_if(&mut self, parts: &[String], joint: &str) {
        let line = format!("if {} then", parts.join(&format!(" {joint} ")));
        if self.fits(&line) {
            return self.open(&line);
        }
        self.open("if");
        self.line(&parts[0]);
        parts[1..]
            .iter()
            .for_each(|it| self.line(&format!("{joint} {it}")));
        self.close("then");
        self.depth += 1;
    }
}
