//! The `stack traceback:` that gopher-lua adds to an error.

use super::{Frame, Vm};
use crate::script::CHUNK_NAME;

/// A longer one keeps [`KEPT_AT_EACH_END`] lines.
const MOST_LINES: usize = 20;
const KEPT_AT_EACH_END: usize = 7;

/// For the frame in which an error was raised. It starts with a line end.
pub fn of<'gc>(vm: Vm<'gc>, innermost: Frame<'gc>) -> String {
    let sites = vm.sites.borrow();
    let site_of = |frame: Frame| frame.site.get().map(|site| &sites[site]);
    let mut lines = Vec::new();
    for frame in innermost.stack() {
        let site = site_of(frame).filter(|_| frame.is_lua());
        let caller = frame.stack().nth(1);
        let called_as = caller.and_then(|caller| site_of(caller)?.callee.as_deref());
        let tail_calls = frame.tail_calls.get();
        let name = match (called_as, site) {
            _ if caller.is_none() => "main chunk".into(),
            (Some(name), _) if site.is_none() || (name != "?" && tail_calls == 0) => {
                format!("function '{name}'")
            }
            (_, Some(site)) => {
                let chunk = site.loaded_chunk.as_deref().unwrap_or(CHUNK_NAME);
                format!("function <{chunk}:{}>", site.function_line)
            }
            _ => "function (anonymous)".into(),
        };
        let position = site.map_or("[G]:".into(), |site| site.position());
        lines.push(format!("{position} in {name}"));
        for _ in 0..tail_calls.min(MOST_LINES) {
            lines.push("(tailcall): ?".into());
        }
    }
    lines.push("[G]: ?".into());
    let mut text = String::from("\nstack traceback:");
    let left_out = match lines.len() {
        ..=MOST_LINES => 0..0,
        count => KEPT_AT_EACH_END..count - KEPT_AT_EACH_END,
    };
    for (position, line) in lines.iter().enumerate() {
        if !left_out.contains(&position) {
            text += &format!("\n\t{line}");
        } else if position == left_out.start {
            text += "\n\t...";
        }
    }
    text
}
