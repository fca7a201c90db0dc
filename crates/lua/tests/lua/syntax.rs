//! What is refused before it runs. Argo CD refuses the same scripts, in other words.

use healthpad_lua::ErrorKind;
use healthpad_lua::syntax::{MAX_CHAIN, MAX_NESTING, MAX_SCRIPT_BYTES};

use crate::{check, error, run};

/// In each script, `«` and `»` stand around the text that the error must mark.
#[track_caller]
fn refused(cases: &[(&str, &str)]) {
    let mut differences = String::new();
    for (marked, words) in cases {
        let mut source = marked.replace(['«', '»'], "");
        let error = error(&source);
        let span = error.span.clone().unwrap();
        let line = healthpad_manifest::Location::of(&source, span.clone()).line;
        source.insert(span.end, '»');
        source.insert(span.start, '«');
        let found = (error.kind, error.line, source.as_str());
        if found != (ErrorKind::Syntax, Some(line), marked) || !error.text.contains(words) {
            differences += &format!("\n{source:?}\n  {error}");
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn an_unclosed_block_is_blamed_where_it_opens() {
    refused(&[
        ("x = 1\n«if» x then\n  x = 2\nreturn x", "missing its `end`"),
        (
            "for i = 1, 2 do\n  «if» i then\n    x = i\nend",
            "missing its `end`",
        ),
        (
            "if a then\n«else if» b then\nend",
            "write `elseif` as one word",
        ),
        ("x = «{» 1, 2\n", "missing its `}`"),
        ("x = 1\n«end»", "nothing to close"),
        ("do\n«else»\nend", "`if`"),
    ]);
}

#[test]
fn a_missing_piece_is_blamed_on_its_own_line() {
    refused(&[
        ("if «x»\n  y = 1\nend", "expected `then`"),
        ("x «=»\n", "after `=`"),
        ("return 1\n«x» = 2", "must be the last statement"),
        ("f() «=» 1", "a call cannot be assigned to"),
    ]);
}

#[test]
fn habits_from_other_languages_are_named() {
    refused(&[
        ("if a «!=» b then end", "write `~=`"),
        ("if a «&&» b then end", "write `and`"),
        ("if a «=» b then end", "write `==` to compare"),
        ("x «+=» 1", "write `x = x + y`"),
        ("«//» note", "comment starts with `--`"),
        ("«#» note", "comment starts with `--`"),
        ("for i = 1, 2 do «continue» end", "goto continue"),
        ("x = a«?».b", "a and a.b"),
        ("x = obj.«end»", "is a keyword"),
        ("local x «<»const> = 1", "Lua 5.4"),
        ("x = a «&» b", "Lua 5.3"),
    ]);
}

#[test]
fn what_a_paste_brings_along_is_named() {
    refused(&[
        ("x = «“»a”", "curly quote"),
        ("x =«\u{a0}»1", "non-breaking space"),
        ("«```»lua\nx = 1", "code fence"),
        ("«apiVersion: v1»\nkind: Pod", "looks like YAML"),
        ("«health.lua: |»\n  return {}", "keep only the Lua"),
        ("x = «{{ .Values.x }}»", "render it first"),
        ("y = 1\rx = «{{ .Values.x }}»", "render it first"),
        ("t = {{.5}} if t «!=» 1 then end", "~="),
    ]);
}

#[test]
fn jumps_need_somewhere_to_go() {
    refused(&[
        ("«break»", "not in a loop"),
        ("goto «done»", "no label `::done::`"),
        ("goto «a» local x ::a:: print(x)", "scope of the local `x`"),
        ("::a:: ::«a»::", "already defined"),
        ("function f() return «...» end", "parameters"),
    ]);
}

#[test]
fn strings_and_comments_must_end() {
    refused(&[
        ("x = «'abc»\ny = 1", "no closing `'`"),
        ("x = «[==[»abc]]", "no closing `]==]`"),
        ("«--[[» abc", "no closing `]]`"),
    ]);
}

#[test]
fn files_run_as_people_save_them() {
    check(&[
        ("\u{feff}print(1)", "1"),
        ("print((loadstring('\u{feff}x = 1')))", "nil"),
        ("x = 1\r\n-- note\r\nerror('x')\r\n", "<string>:3: x"),
        ("print(#[[a\r\nb]])", "3"),
        ("    x = 1;\n\n\tprint(x) -- “é”", "1"),
    ]);
}

#[test]
fn a_function_has_two_hundred_registers() {
    let locals = |count| "local v = 1 ".repeat(count);
    let call = |count| format!("print(select('#'{}))", ", 1".repeat(count));
    check(&[(&call(190), "190"), (&(locals(190) + &call(2)), "2")]);
    assert!(error(&locals(201)).text.contains("too many local"));
    for source in [call(200), locals(190) + &call(20)] {
        let error = error(&source);
        assert_eq!(error.kind, ErrorKind::Syntax);
        assert!(error.text.contains("too many values at once"), "{error}");
    }
}

#[test]
fn each_limit_lets_its_value_through_and_is_named_past_it() {
    let size = |bytes| "-".repeat(bytes);
    let blocks = |levels| "do ".repeat(levels) + &"end ".repeat(levels);
    let brackets = |levels| format!("x = {}1{}", "(".repeat(levels), ")".repeat(levels));
    let operators = |count| format!("x = 1{}", " + 1".repeat(count));
    let fields = |count| format!("x = _G{}", "._G".repeat(count));
    let limits = [
        (
            &size as &dyn Fn(usize) -> String,
            MAX_SCRIPT_BYTES,
            "256 KiB",
        ),
        (&blocks, MAX_NESTING, "64 levels"),
        (&brackets, MAX_NESTING, "64 levels"),
        (&operators, MAX_CHAIN, "200 chained operators"),
        (&fields, MAX_CHAIN, "200 chained fields"),
    ];
    for (script, limit, name) in limits {
        assert_eq!(run(&script(limit)).result.err(), None, "{name}");
        for size in [limit + 1, limit + 30_000] {
            let error = error(&script(size));
            assert_eq!(error.kind, ErrorKind::Limit, "{name}");
            assert!(error.text.contains(name), "{error}");
        }
    }
}

#[test]
fn any_soup_of_tokens_parses_or_is_refused_at_a_place() {
    const TOKENS: &str = "if then else elseif end for in do while repeat until function local \
        return break goto :: x y 1 0x 1e 'a' \" [[ ]] -- ( ) { } [ ] = == , ; . : .. ... # - not é \\";
    let tokens: Vec<_> = TOKENS.split(' ').chain(["\n", "\r"]).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let picks = (0..rng.u8(1..9)).map(|_| tokens[rng.usize(..tokens.len())]);
        let source = picks.collect::<Vec<_>>().join(" ");
        if let Err(error) = healthpad_lua::syntax::parse(&source) {
            assert!(source.get(error.span).is_some(), "{source:?}");
        }
    }
}
