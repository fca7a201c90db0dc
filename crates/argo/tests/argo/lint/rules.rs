//! What each rule reports, and the look-alikes that it leaves alone.

use healthpad_argo::lint::{MAX_FINDINGS_PER_RULE, Options, fix, lint};

use super::{SmallCrd, findings, rules_of};

const END: &str = "\nreturn { status = \"Healthy\" }";

/// Each script draws the rule once, at the text between `«` and `»`, or not at all without those.
#[track_caller]
fn check(rule: &str, scripts: &[&str]) {
    check_with(rule, Options::default(), scripts);
}

#[track_caller]
fn check_with(rule: &str, options: Options, scripts: &[&str]) {
    for marked in scripts {
        let script = marked.replace(['«', '»'], "");
        let expected = marked
            .split_once('«')
            .map(|(before, rest)| before.len()..before.len() + rest.find('»').unwrap());
        let found = lint(&script, options).unwrap();
        assert!(
            !rules_of(&found).contains(&"syntax-error"),
            "{marked}: {found:?}"
        );
        let spans: Vec<_> = found
            .into_iter()
            .filter(|finding| finding.rule == rule)
            .map(|finding| finding.span().unwrap())
            .collect();
        assert_eq!(spans, Vec::from_iter(expected), "{marked}");
    }
}

const OPEN: Options = Options {
    open_libs: true,
    is_action: false,
    shapes: None,
};

#[test]
fn invalid_status() {
    check(
        "invalid-status",
        &[
            "hs = {} hs.status = «'Progresing'» return hs",
            "hs = {} hs.Status = «true» return hs",
            "hs = {} hs.status = «'Waiting for ' .. obj.kind» return hs",
            "hs = {} hs.status = «'all is well'» hs.status = 'Healthy' return hs",
            "return { status = obj.ok and 'Healthy' or «'Failed'» }",
            "local function result(s) return { status = s } end return result(«'Ready'»)",
            "local by = { A = 'Healthy', B = «'Bad'» } return { status = by[obj.phase] }",
            "local s = 'none' if s == 'none' then s = 'Healthy' end return { status = s }",
            "hs = { status = 'todo' } hs.status = 'Healthy' return hs",
            "local wanted = { status = 'True' } return { status = 'Healthy', message = wanted.status }",
        ],
    );
}

#[test]
fn invalid_result() {
    check(
        "invalid-result",
        &[
            "return «true»",
            "return { status = 'Healthy' }, «'fine'»",
            "return «{ message = 'x' }»",
            "return { «staus» = 'Healthy' }",
            "hs = { status = 'Healthy' } hs.«msg» = 'x' return hs",
            "return { status = 'Healthy', message = «#obj.spec.items» }",
            "local function ready() return true end return { Status = 'Healthy', reason = ready() }",
        ],
    );
}

#[test]
fn missing_return() {
    check(
        "missing-return",
        &[
            "if «obj.a» then return {} end",
            "if obj.a then «return nil» end return {}",
            "«for _, c in ipairs(obj.a) do return c end»",
            "hs = {} «hs.status = 'Healthy'»",
            "if obj.a then return {} else error('no') end",
            "while true do if obj.a then return {} end end",
            "local function find() if obj.a then return 1 end end return {}",
            "-- nothing yet",
        ],
    );
}

#[test]
fn missing_status() {
    check(
        "missing-status",
        &[
            "hs = { status = '' } if obj.a then hs.status = 'Healthy' end «return hs»",
            "hs = {} hs.message = 'x' if obj.a then «return hs» end hs.status = 'Healthy' return hs",
            "hs = {} if obj.a then hs.status = 'Healthy' else hs.status = 'Degraded' end return hs",
            "hs = {} if obj.a then hs.status = 'Healthy' end if not hs.status then hs.status = 'Degraded' end return hs",
            "hs = {} local function fill() hs.status = 'Healthy' end fill() return hs",
            "hs = {} hs.message, hs.status = unpack(obj.a) return hs",
            "hs = {} local found = false if obj.a then found = true hs.status = 'Healthy' end
         if not found then hs.status = 'Degraded' end return hs",
        ],
    );
}

#[test]
fn overwritten_status() {
    check("overwritten-status", &[
        "hs = {} for _, c in ipairs(obj.a) do if c.bad then «hs.status = 'Degraded'» break end end
         hs.status = 'Healthy' return hs",
        "hs = {} hs.status = 'Progressing' hs.status = 'Healthy' return hs",
        "hs = {} if obj.a then hs.status = 'Degraded' end if obj.b then hs.status = 'Healthy' end return hs",
    ]);
}

#[test]
fn undefined_name() {
    check(
        "undefined-name",
        &[
            "if obj.a then local why = 1 end return { message = «why» }",
            "return { status = «Healthy» }",
            "x = «late» .. late",
            "function f() return hs end hs = {} return f(), actionParams",
            "_G.late = 1 return late",
        ],
    );
}

#[test]
fn closed_library() {
    let uses = [
        "x = «math».floor(1)",
        "x = obj.kind:«lower»()",
        "x = «os».time()",
    ];
    check("closed-library", &uses);
    check_with(
        "closed-library",
        Options {
            is_action: true,
            ..OPEN
        },
        &uses,
    );
    check_with(
        "closed-library",
        OPEN,
        &["x = math.floor(1) .. obj.kind:lower()"],
    );
    check(
        "closed-library",
        &[
            "local os = require('os') x = os.time()",
            "if string then x = string.lower('A') end",
            "local t = { find = print } t:find()",
        ],
    );
}

#[test]
fn unknown_function() {
    check_with(
        "unknown-function",
        OPEN,
        &[
            "x = «string.split»('a', ',')",
            "x = obj.kind:«startswith»('a')",
            "local os = require('os') x = «os.difftime»(1, 2)",
            "x = «require('json')»",
            "x = os.difftime(1, 2) + table.getn({}) + math.huge",
            "local unpack = table.unpack or unpack",
            "function string.trim(s) return s end x = obj.kind:trim() .. string.trim('a')",
        ],
    );
}

#[test]
fn unknown_field() {
    check_with(
        "unknown-field",
        Options {
            shapes: Some(&SmallCrd),
            ..OPEN
        },
        &[
            "local s = obj.status or {} x = s.«ready»",
            "local function f(s) return s.«Phase» end f(obj.status)",
            "x = obj.status.nodes.«name»",
            "x = obj.status.phase, obj.spec.anything",
        ],
    );
}

#[test]
fn mixed_and_or() {
    check(
        "mixed-and-or",
        &[
            "if «c.type == 'Ready' and c.reason == 'A' or c.reason == 'B'» then end",
            "if «obj.status and obj.status.a or obj.status.b» then end",
            "if «not obj.status or not obj.status.a and obj.b» then end",
            "if a and b or c and d then end",
            "x = a and b or c",
            "x = a or b and c",
            "if (a or b) and c or (d and e) then end",
            "if a == nil or a ~= nil and b then end",
            "if a or\n b and c then end",
        ],
    );
}

#[test]
fn constant_condition() {
    check(
        "constant-condition",
        &[
            "if «x ~= 'A' or x ~= 'B'» then end",
            "if «x == 'A' and y and x == 'B'» then end",
            "if «not x == 'A'» then end",
            "if «x == {}» then end",
            "if «type(x) == nil» then end",
            "if «type(x) ~= 'int'» then end",
            "if «#x» then end",
            "if x == nil or x == '' or x ~= 'A' and x ~= 'B' or #x > 0 then end",
            "y = x == 'A' and 'B' or 'C'",
            "if x ~= {} and x.ready then end",
        ],
    );
}

#[test]
fn condition_status() {
    check(
        "condition-status",
        &[
            "for _, c in pairs(obj.status.conditions) do if c.status == «'false'» then end end",
            "if «obj.status.conditions[1].status» then end",
            "for _, c in ipairs(obj.status.conditions) do if c.status == 'True' or c.status == true then end end",
            "for _, c in ipairs(obj.status.conditions) do if c.status and c.status == 'True' then end end",
            "for _, n in ipairs(obj.status.nodes) do if n.status == true then end end",
        ],
    );
}

#[test]
fn any_condition() {
    let bodies = [
        "if «c.status == 'True'» then hs.status = 'Healthy' hs.message = c.type .. c.message end",
        "if c and «'False' ~= c.status» then return { status = 'Healthy' } end",
        "if c.type == 'Failed' then break elseif «c.status == 'True'» then ready = true end",
        "hs.status = «c.status == 'True'» and 'Healthy' or 'Progressing'",
        "if c.type == 'Ready' then if c.status == 'True' then ready = true end end",
        "if c.status == 'True' then if c.type == 'Ready' then hs.status = 'Healthy' end end",
        "if c.status == 'True' and c.reason == 'Done' then ready = true end",
        "local wanted = c.type == 'Ready' if wanted and c.status == 'True' then ready = true end",
        "if c.type ~= 'Ready' then goto on end if c.status == 'True' then ready = true end ::on::",
        "if c.status == 'True' then hs.status = 'Degraded' failed = true end",
        "if c.status == 'True' then count = count + 1 end",
    ];
    for start in [
        "for _, c in ipairs(obj.status.conditions) do",
        "local all = obj.status.conditions for i = 1, #all do local c = all[i]",
    ] {
        let end = "end if failed or not ready then return 1 end if not ready then return 2 end";
        let scripts = bodies.map(|body| format!("{start} {body} {end}"));
        check("any-condition", &scripts.each_ref().map(String::as_str));
    }
}

#[test]
fn unreachable_code() {
    check(
        "unreachable-code",
        &[
            "if a == 1 then elseif b then elseif «a == 1 and c» then end",
            "do return end «x = 1» y = 2",
            "for _ in pairs(t) do if a then goto next else goto next end ::next:: x = 1 end",
            "if a then return hs else return hs end return hs",
            "if f() then elseif f() then end",
        ],
    );
}

#[test]
fn loops() {
    check(
        "loop-runs-once",
        &[
            "«for _, c in ipairs(t) do if c then return 1 else break end end»",
            "for _, c in ipairs(t) do first = c break end",
            "for _, c in ipairs(t) do if c then goto next end do return end ::next:: end",
        ],
    );
    check(
        "reset-in-loop",
        &[
            "for _, c in ipairs(t) do «text = ''» text = text .. c end return text",
            "for _, a in ipairs(t) do n = 0 for _ in ipairs(a) do n = n + 1 end end return n",
            "for _, a in ipairs(t) do n = 0 n = n + a if n > 1 then break end end return n",
        ],
    );
    check(
        "list-with-holes",
        &[
            "t = {} for i = 1, 3 do if a then «t[i]» = 1 end end return #t",
            "t = {} for i, v in ipairs(a) do t[i] = v end return #t",
            "t = {} for i, v in ipairs(a) do if v then t[i] = 1 else t[i] = 2 end end return #t",
        ],
    );
}

#[test]
fn pairs_order() {
    check(
        "pairs-order",
        &[
            "for k, v in «pairs(obj.status.parts)» do text = text .. k end",
            "for _, v in «pairs(obj.metadata.labels)» do if v then return { message = v } end end",
            "for k in «pairs(obj.status.parts)» do table.insert(t, k) end x = table.concat(t)",
            "for k in pairs(obj.status.parts) do table.insert(t, k) end table.sort(t) x = table.concat(t)",
            "for k, c in pairs(obj.status.conditions) do text = text .. k end",
            "for k, v in pairs(obj.metadata.labels) do if k == 'app' then return v end end",
            "for k, v in pairs(obj.metadata.labels) do n = n + 1 if v then return { status = 'Degraded' } end end",
            "for k in pairs({ a = 1, b = 2 }) do text = text .. k end",
        ],
    );
}

#[test]
fn unguarded_field() {
    check(
        "unguarded-field",
        &[
            "x = «obj.status.a» if obj.status then end",
            "if obj.status == nil and «obj.status.a» then end",
            "if obj.status.list ~= nil then end for _ in ipairs(«obj.status.list») do end",
            "if obj.status == nil then return end x = obj.status.a",
            "if not obj.status or not obj.status.a then return end x = obj.status.a.b",
            "if obj.status == nil then obj.status = {} end x = obj.status.a",
            "local has = obj.status ~= nil if obj.status then end if has then x = obj.status.a end",
            "x = obj.status.a",
        ],
    );
}

/// Argo CD 3.4.3 gets each marked form wrong, and each other one right.
#[test]
fn miscompiled_forms() {
    check(
        "miscompiled-assignment",
        &[
            "local a, b = 1, 2 «a, b = b, a + b»",
            "local a, t = 1, {} «t.x, a = a, 5»",
            "local a, b = 1, 2 a, b = b, 5",
            "local a, b = 1, 2 a, b = f(a)",
            "local a, b = 1, 2 function swap() a, b = b, a end",
            "local t = { 1, 2 } t[1], t[2] = t[2], t[1]",
            "local i, t = 1, {} i, t[i] = 2, 9",
        ],
    );
    check(
        "miscompiled-loop",
        &[
            "for _ in ipairs(t) do for _ in ipairs(t) do «if true then break end» end end",
            "for _ in ipairs(t) do «if false then x = 1 end» x = 2 end",
            "for k in «next, t» do end",
            "for k, v in next, t, nil do end",
            "for _ in ipairs(t) do x = 1 if true then break end end",
            "for i = 1, 3 do while true do if true then break end end end",
            "for i = 1, 3 do if false then x = 1 end end",
        ],
    );
    check(
        "miscompiled-table",
        &[
            "t = { 1, ['x'] = «f()» }",
            "t = { y = 1, x = f() }",
            "t = { 1, x = f(), y = 2 }",
        ],
    );
}

#[test]
fn a_miscompiled_nil_is_mended_in_each_of_its_forms() {
    let start = "local a, b, c, d = 1, 2, 3, obj.d  c = nil";
    for (form, mended) in [
        ("if a == «nil» then end", "if type(a) == \"nil\" then end"),
        ("if «nil» ~= a then end", "if ({})[1] ~= a then end"),
        ("local e = «nil»", "local e = ({})[1]"),
        ("local «e», f", "local e, f = ({})[1], ({})[1]"),
        ("g = «nil»", "g = ({})[1]"),
        ("g = a == «nil»  type = 1", "g = a == ({})[1]  type = 1"),
    ] {
        let script = |form: &str| format!("{start}  {form}  print(d){END}");
        check("miscompiled-nil", &[&script(form), &script(mended)]);
        let fixed = fix(&script(form).replace(['«', '»'], ""), Options::default());
        assert_eq!(fixed.unwrap().text, script(mended));
    }
}

#[test]
fn a_comment_silences_its_line_the_next_or_the_file() {
    let lines = |script: &str| -> Vec<_> {
        findings(&format!("{script}{END}"))
            .iter()
            .map(|finding| finding.line().unwrap())
            .collect()
    };
    assert_eq!(
        lines("x = a -- healthpad: ignore undefined-name\nx = b"),
        [2]
    );
    assert_eq!(
        lines("  -- healthpad: ignore zero-index, undefined-name it is, truly\r\nx = a\r\nx = b"),
        [3]
    );
    assert_eq!(
        lines("x = a\nx = b -- healthpad: ignore-file undefined-name"),
        [0; 0]
    );
    assert_eq!(lines("x = a -- healthpad: ignore zero-index"), [1]);
    assert_eq!(lines("x = a, '-- healthpad: ignore undefined-name'"), [1]);
}

#[test]
fn an_action_needs_no_health() {
    let action = Options {
        is_action: true,
        ..OPEN
    };
    assert_eq!(
        lint("return { restart = { disabled = false } }", action).unwrap(),
        []
    );
}

#[test]
fn findings_are_bounded_and_a_script_past_a_limit_is_refused() {
    for line in ["x = obj.a[0]\n", "x = 1 != 2\n"] {
        assert_eq!(
            findings(&(line.repeat(300) + END)).len(),
            MAX_FINDINGS_PER_RULE
        );
    }
    let error = lint(&"(".repeat(1000), OPEN).unwrap_err();
    assert!(error.message.contains("limit"), "{error}");
}

#[test]
fn the_examples_draw_nothing() {
    let mut folders = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")];
    let mut checked = 0;
    while let Some(folder) = folders.pop() {
        for path in folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                folders.push(path);
            } else if path.ends_with("health.lua") {
                assert_eq!(
                    findings(&std::fs::read_to_string(&path).unwrap()),
                    [],
                    "{path:?}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}
