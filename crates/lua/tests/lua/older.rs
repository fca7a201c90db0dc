//! What older releases do otherwise. Expected values are those of Argo CD 2.12.3.

use healthpad_lua::{Dialect, Libraries, Run, nil_fault, syntax};
use serde_json::json;

use super::{run, run_in};

const OLDEST: Dialect = Dialect {
    merges_nil: true,
    has_tracebacks: true,
    lacks_action_params: true,
    has_strict_math: true,
};

const PANIC: &str = "runtime error: invalid memory address or nil pointer dereference";

fn oldest(source: &str) -> Run {
    run_in(OLDEST, source, &json!({}), Libraries::Open)
}

fn shown(run: Run) -> String {
    match run.result {
        Ok(_) => run.output.trim_end().replace(['\t', '\n'], " "),
        Err(error) => error.text,
    }
}

/// Each script with the place between `«` and `»`, what Lua makes of it, and what the fault does.
const MISCOMPILED: [[&str; 3]; 11] = [
    [
        "local a, b = 1, no  do local c = 7 end  if a == 2 then b = nil end  local «d»  print(d)",
        "nil",
        "7",
    ],
    [
        "local a, b = 1, no  g = 'left'  if a == 2 then b = nil end  if b == «nil» then print('unset') else print('set') end",
        "unset",
        "set",
    ],
    [
        "local a, b, c, d = 1, 2, 3, 4  c = nil  local «e»  print(a, b, c, d)",
        "1 2 nil 4",
        "1 2 nil nil",
    ],
    [
        "local a, b, c = 1, 2, 3  if a == 2 then b = nil end  c = «nil»  print(c)",
        "nil",
        "3",
    ],
    [
        "local a = 1  local b = tostring(a) or nil  if b ~= «nil» then print(b) end",
        "1",
        PANIC,
    ],
    [
        "local a = 1  local b = tostring(a) or nil  local «c»  print(c and 'set' or 'unset')",
        "unset",
        "set",
    ],
    [
        "local a, b = 1, no  for _ in ipairs({}) do end  if a == 2 then b = nil end  local c = «nil»  print(type(c))",
        "nil",
        "function",
    ],
    [
        "local turns = 0  local found = nil  while found == «nil» do turns = turns + 1  g = 5  if turns == 3 then found = 1 end end  print(turns)",
        "3",
        "1",
    ],
    [
        "local function f(a, b) g = 1  if a then b = nil end  return «nil» end  print(f())",
        "nil",
        "1",
    ],
    [
        "local function f(...) local a, b, c = 1, 2, 3  b = nil  local «d»  return c end  print(f())",
        "3",
        "nil",
    ],
    [
        "local a, b, c, d, e, f = 1, 2, 3, 4, 5, 6  for i = 1, 2 do f = nil  local «x» end  print('done')",
        "done",
        "<string>:1: for statement init must be a number",
    ],
];

#[test]
fn a_merged_nil_is_found_and_run_as_each_release_runs_it() {
    for [marked, by_lua, by_fault] in MISCOMPILED {
        let source = marked.replace(['«', '»'], "");
        let place = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        let found = nil_fault::find(&syntax::parse(&source).unwrap());
        assert_eq!(found.len(), 1, "{marked}");
        assert_eq!(found[0].span, place, "{marked}");
        for (run, expected) in [(run(&source), by_lua), (oldest(&source), by_fault)] {
            assert_eq!(run.merged_nils, std::slice::from_ref(&place), "{marked}");
            assert_eq!(shown(run), expected, "{marked}");
        }
    }
}

#[test]
fn a_merge_that_cannot_show_is_left_alone() {
    for source in [
        // Neighbours, with no jump between them.
        "local a = 1  local b  local c  local d = nil  print(b, c, d)",
        // One local more, so no merge.
        "local z, a, b = 0, 1, no  g = 1  if a == 2 then b = nil end  print(b == nil)",
        // The first comparison has left nil in the register.
        "local a, b = 1, no  g = 1  if a == nil then b = nil end  if b == nil then print(1) end",
        // The leftover is replaced before it is read.
        "local a, b = 1, no  g = 1  if a == 2 then b = nil end  local c  c = 3  print(c)",
        // The local that is cleared is not read again.
        "local a, b, c, d = 1, 2, 3, 4  print(d)  c = nil  local e  print(a, e)",
        // The jump over `else` comes between them.
        "local a, b = 1, no  g = 1  if a == 2 then b = nil else g = 2 end  if b == nil then print(1) end",
    ] {
        assert_eq!(nil_fault::find(&syntax::parse(source).unwrap()), []);
        assert_eq!(oldest(source), run(source));
    }
}

#[test]
fn only_a_run_that_passes_the_place_reports_it() {
    let source = format!("if obj.other then {} end", MISCOMPILED[2][0]).replace(['«', '»'], "");
    let passed = |object| run_in(OLDEST, &source, &object, Libraries::Open).merged_nils;
    assert_eq!(passed(json!({})).len(), 0);
    assert_eq!(passed(json!({ "other": true })).len(), 1);
}

#[test]
fn an_error_has_a_traceback() {
    for (source, frames) in [
        ("x = obj.a.b", "<string>:1: in main chunk"),
        (
            "local function check()\nerror('no')\nend\ncheck()",
            "[G]: in function 'error'|<string>:2: in function 'check'|<string>:4: in main chunk",
        ),
        (
            "function f()\nreturn obj.a.b\nend\nfunction g() return f() end\ng()",
            "<string>:2: in function <<string>:1>|(tailcall): ?|<string>:5: in main chunk",
        ),
    ] {
        let frames = frames.replace('|', "\n\t");
        let expected = format!("\nstack traceback:\n\t{frames}\n\t[G]: ?");
        assert_eq!(oldest(source).result.unwrap_err().traceback, expected);
        assert_eq!(run(source).result.unwrap_err().traceback, "");
    }
    let deep = oldest("function f() f() end f()").result.unwrap_err();
    assert_eq!(deep.traceback.matches("\n\t").count(), 15);
}

#[test]
fn a_panic_in_go_keeps_its_traceback_in_every_release() {
    let error = run("math.random(0)").result.unwrap_err();
    assert!(error.traceback.contains("[G]: in function 'random'"));
}

#[test]
fn math_takes_no_string_and_there_are_no_action_params() {
    assert_eq!(
        shown(oldest("print(math.floor('2.5'))")),
        "<string>:1: bad argument #1 to floor (number expected, got string)"
    );
    assert_eq!(shown(oldest("print(actionParams, '2' + 1)")), "nil 3");
}
