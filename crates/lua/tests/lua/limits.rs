use healthpad_lua::{ErrorKind, Returned};

use crate::{check, error, result, run};

#[test]
fn an_endless_loop_ends_in_the_timeout() {
    let error = error("local n = 0\nwhile true do end");
    assert_eq!(error.text, "<string>:2: context deadline exceeded");
    assert_eq!(error.kind, ErrorKind::Timeout);
}

#[test]
fn no_protected_call_outlives_the_deadline() {
    for catcher in [
        "pcall(spin)",
        "xpcall(spin, spin)",
        "coroutine.resume(coroutine.create(spin))",
    ] {
        let spin = "local function spin() while true do collectgarbage() end end";
        let error = error(&format!("{spin} while true do {catcher} end"));
        assert_eq!(error.kind, ErrorKind::Timeout, "{catcher}");
    }
}

#[test]
fn memory_is_checked_before_it_is_taken() {
    for source in [
        "local t = {} t[6e7] = 1",
        "s = 'x' while true do pcall(function() s = s .. s end) end",
    ] {
        let error = error(source);
        assert_eq!(error.kind, ErrorKind::Limit, "{source}");
        assert!(error.text.contains("256 MiB"), "{error}");
    }
}

#[test]
fn garbage_does_not_count_as_memory() {
    let source = "s = 'x' for i = 1, 22 do s = s .. s end for i = 1, 100 do t = s .. i end";
    assert_eq!(result(source), Returned::Nil);
}

/// Argo CD takes about 0.3 s for the first, and about 1.5 s for the second.
#[test]
fn plain_arithmetic_times_out_about_where_argo_cd_does() {
    let sum = |turns| format!("local n = 0 for i = 1, {turns} do n = n + i end");
    assert_eq!(result(&sum("5e6")), Returned::Nil);
    assert!(error(&sum("3e7")).text.contains("deadline exceeded"));
}

#[test]
fn a_huge_result_is_refused() {
    let deep = "local t = {} for i = 1, 100000 do t = {t} end return t";
    assert!(error(deep).text.contains("500 levels"));
    let wide =
        "s = 'x' for i = 1, 20 do s = s .. s end t = {} for i = 1, 9999 do t[i] = s end return t";
    assert!(error(wide).text.contains("16 MiB"));
}

#[test]
fn long_output_is_cut() {
    let output = run("for i = 1, 50000 do print(i) end").output;
    assert!(output.ends_with("… cut at 64 KiB"));
    assert!(output.len() < 65 << 10);
}

#[test]
fn large_but_plain_scripts_compile() {
    let numbered = |count, pattern: &str| -> String {
        (1..=count)
            .map(|n| pattern.replace('N', &format!("{n}")))
            .collect()
    };
    let nested = format!("print(#{}1{})", "{1, 2, 3, ".repeat(49), "}".repeat(49));
    check(&[
        (&format!("print(#({}''))", "'a' .. ".repeat(190)), "190"),
        (&format!("x = 1 print({}0)", "x + ".repeat(190)), "190"),
        (&format!("print(#{{{}}})", numbered(5000, "N, ")), "5000"),
        (
            &format!("{} print(v190)", numbered(190, "local vN = N ")),
            "190",
        ),
        (
            &format!(
                "x = 3000 if x == 0 then {} end",
                numbered(3000, "elseif x == N then print(N) ")
            ),
            "3000",
        ),
        (&nested, "4"),
    ]);
}

#[test]
fn piccolos_caps_are_named() {
    let error = error(&"f = function() end\n".repeat(257));
    assert_eq!(error.kind, ErrorKind::Limit);
    assert_eq!(error.line, Some(257));
    assert!(error.text.contains("more than 256 functions"));
}
