use healthpad_outcomes::{Refusal, Table};

/// As "when: status line".
fn rows(script: &str) -> Vec<String> {
    let table = Table::of(script).unwrap();
    let text = |row: &healthpad_outcomes::Row| {
        format!(
            "{}: {} {:?}",
            row.when.replace('`', ""),
            row.ending.status,
            row.lines
        )
    };
    table.rows.iter().map(text).collect()
}

fn refusal(script: &str) -> Refusal {
    Table::of(script).err().expect("it is refused")
}

#[test]
fn the_last_assignment_is_the_first_row_and_guards_go_without_saying() {
    let script = r#"local hs = { status = "Progressing" }
        local function byPhase(status)
          if status ~= nil and status.phase ~= nil then
            if status.phase == "Up" then hs.status = "Healthy" end
            if status.phase == "Down" or status.phase == "Lost" then hs.status = "Degraded" end
          end
        end
        byPhase(obj.status)
        if obj.spec.paused == true then hs.status = "Suspended" end
        return hs"#;
    assert_eq!(
        rows(script),
        [
            "spec.paused is true: Suspended [9]",
            "status.phase is Down or Lost: Degraded [5]",
            "status.phase is Up: Healthy [4]",
            "otherwise: Progressing [1]",
        ]
    );
}

#[test]
fn a_first_match_says_that_the_order_of_the_list_counts() {
    let script = r#"for _, c in ipairs(obj.status.conditions) do
          if c.status ~= "True" then goto continue end
          if c.type == "Ready" then return { status = "Healthy" } end
          if c.type == "Invalid" then return { status = "Degraded" } end
          if c.type == "Failed" then return { status = "Degraded" } end
          ::continue::
        end
        return { status = "Progressing" }"#;
    assert_eq!(
        rows(script),
        [
            "the Ready condition is True (listed before any that fits rows 2–3): Healthy [3]",
            "the Invalid condition is True: Degraded [4]",
            "the Failed condition is True: Degraded [5]",
            "otherwise: Progressing [8]",
        ]
    );
}

#[test]
fn conditions_indexed_by_type_go_by_their_type() {
    let script = r#"local byType = {}
        for _, c in ipairs((obj.status or {}).conditions or {}) do byType[c.type] = c end
        if (byType.Ready or {}).status == "True" then return { status = "Healthy" } end
        return { status = "Progressing" }"#;
    assert_eq!(rows(script)[0], "the Ready condition is True: Healthy [3]");
}

#[test]
fn counts_become_some_and_every_where_they_can() {
    let script = r#"local all, up, lost = 0, 0, {}
        for _, node in ipairs(obj.status.nodes) do
          all = all + 1
          if node.state == "Up" then up = up + 1 elseif node.state == "Lost" then table.insert(lost, 1) end
        end
        if #lost > 0 then return { status = "Degraded" } end
        if up == all then return { status = "Healthy" } end
        if up >= (obj.spec.quorum or 2) then return { status = "Suspended" } end
        return { status = "Progressing" }"#;
    assert_eq!(
        rows(script)[..3],
        [
            "some item of status.nodes has state Lost: Degraded [6]",
            "every item of status.nodes has state Up: Healthy [7]",
            "the number of items of status.nodes (with state Up) is at least spec.quorum (2 if not set): Suspended [8]",
        ]
    );
}

#[test]
fn a_lookup_table_has_a_row_for_each_status() {
    let script = r#"local known = { up = "Healthy", down = "Degraded", ["all lost"] = "Degraded" }
        return { status = known[obj.status.state] or "Unknown" }"#;
    assert_eq!(
        rows(script),
        [
            "status.state is all lost or down: Degraded [2]",
            "status.state is up: Healthy [2]",
            "otherwise: Unknown [2]",
        ]
    );
}

#[test]
fn what_only_the_message_depends_on_need_not_be_understood() {
    let script = r#"local names = {}
        for name in pairs(obj.status.parts) do table.insert(names, name) end
        table.sort(names)
        for i, name in ipairs(names) do names[i] = name:upper() end
        if os.time() > 0 then return { status = "Healthy", message = table.concat(names) } end
        return { status = "Healthy" }"#;
    assert_eq!(rows(script), ["always: Healthy [5, 6]"]);
}

#[test]
fn a_result_that_argo_cd_cannot_use_has_its_row() {
    let script = r#"if obj.status.phase == "A" then return { status = "healthy" } end
        if obj.status.phase == "B" then return {} end"#;
    let table = Table::of(script).unwrap();
    assert!(table.rows.iter().all(|row| row.ending.is_invalid));
    assert_eq!(
        rows(script),
        [
            "status.phase is A: Unknown [1]",
            "status.phase is B:  [2]",
            "otherwise:  []"
        ]
    );
}

#[test]
fn only_a_block_that_nothing_can_enter_is_dead() {
    let script = r#"if obj.status == nil then return { status = "Progressing" } end
        if obj.status.phase == "Up" then
          return { status = "Healthy" }
        elseif obj.status.phase == "Up" and obj.spec.paused then
          return { status = "Suspended" }
        elseif os.time() < 0 then
          print("seldom")
        end
        return { status = "Degraded" }"#;
    assert_eq!(Table::of(script).unwrap().dead, [5..=5]);
}

#[test]
fn what_is_not_understood_is_refused_with_its_line() {
    let healthy = r#"then return { status = "Healthy" } end"#;
    for (code, why) in [
        (
            format!("if os.time() > obj.spec.until_ {healthy}"),
            "`os.time`",
        ),
        (
            format!("if obj.status.share:match('%d+') {healthy}"),
            "pattern",
        ),
        (
            format!("if obj.status.a .. obj.status.b == 'ab' {healthy}"),
            "put together",
        ),
        (
            "table.sort(obj.status.conditions)".into(),
            "changes the resource",
        ),
        ("while obj.status do end".into(), "`for` loops"),
        (
            "local function f() return f() end f()".into(),
            "calls itself",
        ),
        (
            "::again:: if obj.status then goto again end".into(),
            "backwards",
        ),
        (
            format!(
                "local last for _, c in ipairs(obj.list) do if c == last {healthy} last = c end"
            ),
            "items before it",
        ),
        (
            format!("for i, c in ipairs(obj.list) do if i > 2 {healthy} end"),
            "index or key",
        ),
        ("pcall(print)".into(), "`pcall`"),
    ] {
        let refusal = refusal(&format!(
            "local hs = {{ status = 'Degraded' }}\n{code}\nreturn hs"
        ));
        assert!(
            refusal.line == 2 && refusal.why.contains(why),
            "{code}: {refusal:?}"
        );
    }
}

#[test]
fn scripts_built_to_explode_are_given_up_on() {
    let each = |count, line: &dyn Fn(usize) -> String| String::from_iter((1..count).map(line));
    for code in [
        each(80, &|n| format!("if obj.f{n} then x = not x end\n")),
        each(80, &|_| "x = (x or obj.a) + (x or obj.b)\n".into()),
        each(80, &|n| format!("x = (x or 0) + (obj.f{n} and {n} or 0)\n")),
        format!(
            "function f0() x = obj.a end\n{}f39()\n",
            each(40, &|n| format!(
                "function f{n}() f{0}() f{0}() end\n",
                n - 1
            ))
        ),
        each(30, &|n| format!("for _, c in ipairs(obj.l{n}) do x = c\n"))
            + &each(30, &|n| format!("y{n} = c end\n")),
    ] {
        let script = format!(
            "{code}return {{ status = x == 77 and 'Healthy' or x and 'Missing' or 'Degraded' }}"
        );
        assert!(refusal(&script).why.contains("too many ways"), "{script}");
    }
}

#[test]
fn the_tests_of_one_condition_are_one_clause() {
    let script = r#"local generation, ready = (obj.metadata or {}).generation or 0, {}
        for _, c in ipairs((obj.status or {}).conditions or {}) do
          local isOld = (tonumber(c.observedGeneration) or generation) < generation
          if c.type == "Ready" and not isOld then ready = c end
        end
        if ready.status == "False" and ready.reason ~= "Pending" then return { status = "Degraded" } end
        return { status = "Healthy" }"#;
    assert_eq!(
        rows(script)[0],
        "the Ready condition is False and its observedGeneration is not below metadata.generation \
         and its reason is not Pending: Degraded [6]"
    );
}
