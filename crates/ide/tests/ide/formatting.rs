use healthpad_ide::Fix;
use healthpad_ide::formatting::{admit, adopt};

#[test]
fn a_new_layout_is_adopted_in_small_edits() {
    let (script, formatted) = (
        "if (a) then x='é' end -- why",
        "if a then\n  x = \"é\"\nend -- why\n",
    );
    let edits = adopt(script, formatted).unwrap();
    assert!(
        edits
            .iter()
            .all(|edit| !script[edit.span.clone()].contains("then"))
    );
    let fix = Fix {
        title: String::new(),
        is_safe: true,
        edits,
    };
    assert_eq!(fix.apply(script), formatted);
}

#[test]
fn a_text_that_means_something_else_is_refused() {
    for other in [
        "x = a + b * 2 -- c",
        "x = (a + b) * 3 -- c",
        "x = (a + b) * 2",
        "x = (a + b",
    ] {
        assert!(adopt("x = (a + b) * 2 -- c", other).is_err(), "{other}");
    }
    assert!(
        admit("\nreturn 1 return 2")
            .unwrap_err()
            .starts_with("on line 2")
    );
}
