//! What a paste, a drop or an edit does to the workspace.

use healthpad_document::paste::{Change, Contents, Dropped, Effect, Event, Memory, Remnant};
use healthpad_document::{CaseEdit, CaseId, ConfigCheck, Example, Examples, LinkError, Workspace};

const SCRIPT: &str = Workspace::SCRIPT;
const READY: &str = "testdata/ready.yaml";
const RENAMED: &str = "testdata/resource.yaml";

const WIDGET_SCRIPT: &str = "-- Follows the phase.\nreturn { status = obj.status.phase }\n";
const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nstatus: {phase: Healthy}\n";
static EXAMPLES: [Example; 2] = [
    Example {
        group: "example.com",
        kind: "Widget",
        files: &[
            ("actions/discovery.lua", "return {}"),
            (SCRIPT, WIDGET_SCRIPT),
            (
                Workspace::SUITE,
                "tests: [{inputPath: testdata/ready.yaml}, {inputPath: testdata/new.yaml}]",
            ),
            ("testdata/new.yaml", "kind: Widget"),
            (READY, WIDGET),
        ],
        cases: &[(READY, "Healthy"), ("testdata/new.yaml", "Progressing")],
    },
    Example {
        group: "bakery.example.com",
        kind: "Oven",
        files: &[
            (SCRIPT, OVEN_SCRIPT),
            (Workspace::SUITE, "tests: [{inputPath: testdata/cold.yaml}]"),
            (
                COLD,
                "apiVersion: bakery.example.com/v1\nkind: Oven\nmetadata: {name: cold}\n",
            ),
        ],
        cases: &[(COLD, "Progressing")],
    },
];
const OVEN_SCRIPT: &str = "return { status = 'Progressing' }";
const COLD: &str = "testdata/cold.yaml";

const OWN_SCRIPT: &str = "local mine = true\nreturn { status = 'Degraded' }";
const OVEN: &str = "kind: Oven\napiVersion: bakery.example.com/v1\nspec: {celsius: 200}";
const CRD: &str = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n";
const VALUES: &str = "configs:\n  cm:\n    resource.customizations.health.a.io_A: return {}\n";
const FLUX: &str = "- apiVersion: a.io/v1\n  kind: A\n  current: status.ready\n";

struct Page {
    workspace: Workspace,
    memory: Memory,
}

impl Page {
    fn of(workspace: Workspace) -> Page {
        let memory = Memory::new(Examples(&EXAMPLES));
        Page { workspace, memory }
    }

    fn with_example() -> Page {
        Page::of(EXAMPLES[0].workspace(READY))
    }

    fn with_own_work() -> Page {
        let mut workspace = Workspace::default();
        workspace.set_file(SCRIPT, OWN_SCRIPT);
        workspace.add_case("ready", OVEN);
        Page::of(workspace)
    }

    fn apply(&mut self, event: Event) -> Effect {
        self.memory.apply(&mut self.workspace, event)
    }

    fn edit(&mut self, file: &str, text: &str) -> Effect {
        let (file, text) = (file.into(), text.into());
        self.apply(Event::Edited {
            file,
            text,
            pasted: None,
        })
    }

    fn drop(&mut self, name: &str, text: &str, onto: Option<&str>) -> Effect {
        let (name, text, onto) = (name.into(), text.into(), onto.map(String::from));
        self.apply(Event::Dropped { name, text, onto })
    }

    /// What a worker reports a moment after a change. `awaits` has to foretell its effect.
    fn read(&mut self, is_crd: bool, defined: Option<usize>) -> Effect {
        let contents = Contents {
            is_crd,
            defined,
            foreign_check: self.workspace.foreign_check(),
        };
        let awaits = self.memory.awaits(&self.workspace, &contents);
        let effect = self.apply(Event::Read(contents));
        assert_eq!(awaits, effect != Effect::None);
        effect
    }

    fn read_crd(&mut self, fits: bool) -> Effect {
        let earlier = self.memory.earlier_texts(&self.workspace);
        let last = earlier.and_then(|texts| texts.len().checked_sub(1));
        self.read(true, last.filter(|_| fits))
    }

    fn drop_several(&mut self, files: &[(&str, &str)]) -> Effect {
        let read = |(name, text): &(&str, &str)| (name.to_string(), Ok(text.to_string()));
        self.apply(Event::DroppedSeveral(files.iter().map(read).collect()))
    }

    fn open(&mut self, opened: Workspace) -> Workspace {
        let memory = Memory::new(Examples(&EXAMPLES));
        self.memory = memory.following(&self.memory, &self.workspace, &opened);
        std::mem::replace(&mut self.workspace, opened)
    }

    fn edit_cases(&mut self, edit: CaseEdit) -> Effect {
        let (name, before) = (edit.name(), self.workspace.clone());
        let after = before.clone().with_edit(Workspace::SUITE, &edit).unwrap();
        self.apply(Event::Worked(Change {
            name,
            before,
            after,
        }))
    }

    fn delete(&mut self, file: &str) -> Effect {
        let file = file.into();
        self.edit_cases(CaseEdit::Delete(CaseId { file, repeat: 0 }))
    }

    fn accept_offer(&mut self) -> Effect {
        self.apply(Event::CheckAccepted(
            self.workspace.foreign_check().unwrap(),
        ))
    }

    fn remnant(&self, kind: &str) -> Option<Remnant> {
        self.memory.remnant(&self.workspace, kind, None)
    }

    fn text(&self, file: &str) -> String {
        self.workspace.text(file).into()
    }

    /// Each file's name and text.
    fn files(&self) -> Vec<(&str, &str)> {
        let files = self.workspace.files.iter();
        files
            .map(|(name, bytes)| (name.as_str(), str::from_utf8(bytes).unwrap()))
            .collect()
    }
}

#[test]
fn a_key_is_told_from_a_paste() {
    for (text, effect) in [
        (format!("{OWN_SCRIPT}x"), Effect::Typed),
        (format!("🙂{OWN_SCRIPT}"), Effect::Typed),
        (OWN_SCRIPT.replace("mine", ""), Effect::Typed),
        (String::new(), Effect::Typed),
        (OWN_SCRIPT.replace("mine", "mine, yours"), Effect::Inserted),
        ("error('other')".into(), Effect::Inserted),
    ] {
        let mut page = Page::with_own_work();
        assert_eq!(page.edit(SCRIPT, &text), effect, "{text}");
        assert_eq!(page.files(), [(SCRIPT, &*text), (READY, OVEN)]);
    }
}

#[test]
fn the_example_makes_way_at_once_for_whatever_is_pasted_or_dropped() {
    let texts = [
        OVEN,
        CRD,
        "status:\n  conditions: []\n",
        "not: [yaml at all",
        "kind: Widget\nspec: {size: 3}",
        &WIDGET.replace("example.com", "shop.example.org"),
        &format!("{WIDGET}---\n{OVEN}"),
        &format!(
            "{WIDGET}metadata: {{name: mine, labels: {{team: shop}}}}\nspec: {{replicas: 2, size: large}}\n"
        ),
    ];
    for text in texts {
        for way in ["paste", "clear and paste", "drop"] {
            let mut page = Page::with_example();
            page.workspace.set_file("testdata/mine.yaml", "kind: Mine");
            if way == "clear and paste" {
                page.edit(READY, "");
            }
            let effect = match way {
                "drop" => page.drop("mine.yaml", text, Some(READY)),
                _ => page.edit(READY, text),
            };
            assert_eq!(effect, Effect::Replaced, "{way}: {text}");
            assert_eq!(
                page.files(),
                [("testdata/mine.yaml", "kind: Mine"), (RENAMED, text)]
            );
            assert_eq!(page.workspace.shown_resource(), RENAMED);
            assert_eq!(page.memory.last_change(), None);
        }
    }
}

#[test]
fn the_example_stays_while_its_own_resource_is_edited() {
    let mut page = Page::with_example();
    for text in [
        &WIDGET.replace("Healthy", "Suspended"),
        &format!("{WIDGET}spec: {{size: 3}}\n"),
        "",
        WIDGET,
    ] {
        assert_ne!(page.edit(READY, text), Effect::Replaced, "{text}");
        assert_eq!(page.files().len(), EXAMPLES[0].files.len());
        assert_eq!(page.remnant("Widget"), None);
    }
}

#[test]
fn the_users_own_script_outlasts_the_example() {
    let mut page = Page::with_example();
    page.edit(SCRIPT, OWN_SCRIPT);
    page.edit(READY, OVEN);
    assert_eq!(page.files(), [(SCRIPT, OWN_SCRIPT), (RENAMED, OVEN)]);
}

#[test]
fn what_was_typed_into_the_example_can_be_brought_back() {
    let (mut page, typed) = (Page::with_example(), format!("{WIDGET}#1"));
    page.edit(READY, &typed);
    let before = page.workspace.clone();
    page.edit(READY, OVEN);
    assert_eq!(page.memory.last_change(), Some("paste"));
    assert_eq!(page.apply(Event::Undo), Effect::Replaced);
    assert_eq!(page.workspace, before);
}

#[test]
fn a_chosen_example_lends_its_script_to_its_very_type_alone_and_says_so() {
    let json = "{\n  \"apiVersion\": \"bakery.example.com/v2\",\n  \"kind\": \"Oven\"\n}";
    let saved = format!("\u{feff}{}", OVEN.replace('\n', " # mine\r\n"));
    for own in [OVEN, json, &saved] {
        let mut page = Page::of(EXAMPLES[1].workspace(COLD));
        page.edit(COLD, own);
        assert_eq!(page.files(), [(SCRIPT, OVEN_SCRIPT), (RENAMED, own)]);
        assert_eq!(page.remnant("Oven"), Some(Remnant::Script(&EXAMPLES[1])));
        let namesake = OVEN.replace("bakery", "ceramics");
        assert_eq!(page.edit(RENAMED, &namesake), Effect::Replaced);
        assert_eq!(page.files(), [(RENAMED, &*namesake)]);
    }
}

#[test]
fn a_chosen_example_takes_its_own_crd_as_the_schema() {
    let crd = format!("{CRD}spec:\n  group: bakery.example.com\n  names:\n    kind: Oven\n");
    let mut expected = EXAMPLES[1].workspace(COLD);
    let mut page = Page::of(expected.clone());
    page.edit(COLD, &crd);
    page.read_crd(true);
    expected.set_file(Workspace::CRD, crd);
    assert_eq!(page.workspace, expected);
}

#[test]
fn cases_that_the_user_has_changed_stay() {
    let mut page = Page::with_example();
    page.edit(
        Workspace::SUITE,
        "tests: [{inputPath: testdata/ready.yaml}]",
    );
    assert_eq!(page.edit(READY, OVEN), Effect::Inserted);
    assert_eq!(page.apply(Event::ExampleDismissed), Effect::None);
}

#[test]
fn a_typed_kind_only_draws_an_offer_to_clear_the_cases() {
    let (mut page, typed) = (Page::with_example(), WIDGET.replace("Widget", "Widgets"));
    assert_eq!(page.edit(READY, &typed), Effect::Typed);
    assert_eq!(page.read(false, None), Effect::None);
    assert_eq!(page.remnant("Widgets"), Some(Remnant::Cases(&EXAMPLES[0])));
    assert_eq!(page.apply(Event::ExampleDismissed), Effect::Replaced);
    assert_eq!(page.files(), [(SCRIPT, WIDGET_SCRIPT), (RENAMED, &*typed)]);
}

#[test]
fn the_examples_script_is_pointed_out_while_it_judges_another_kind() {
    let mut page = Page::with_example();
    page.workspace.add_case("case", "");
    page.edit("testdata/case.yaml", OVEN);
    assert_eq!(page.remnant("Oven"), Some(Remnant::Script(&EXAMPLES[0])));
    let among_several = page
        .memory
        .remnant(&page.workspace, "Oven", Some("example.com/Widget"));
    assert_eq!(among_several, None);
    page.edit(SCRIPT, OWN_SCRIPT);
    assert_eq!(page.remnant("Oven"), None);
}

#[test]
fn a_resources_own_crd_becomes_the_schema_and_gives_the_resource_back() {
    for steps in [&[CRD][..], &["", CRD], &[" \n", CRD]] {
        let mut page = Page::with_own_work();
        for text in &steps[..steps.len() - 1] {
            page.edit(READY, text);
            page.read(false, None);
        }
        page.edit(READY, CRD);
        let earlier = page.memory.earlier_texts(&page.workspace).unwrap();
        assert_eq!(earlier, [OVEN.as_bytes().into()], "{steps:?}");
        assert_eq!(page.read_crd(true), Effect::Replaced);
        let mut expected = Page::with_own_work().workspace;
        expected.set_file(Workspace::CRD, CRD);
        assert_eq!(page.workspace, expected);
        assert_eq!(page.read(false, None), Effect::None);
    }
}

#[test]
fn a_crd_over_the_example_gives_nothing_of_it_back_and_can_be_typed_in() {
    let mut page = Page::with_example();
    for text in [CRD, &format!("{CRD}#"), &format!("{CRD}#1")] {
        let file = page.workspace.shown_resource().to_owned();
        page.edit(&file, text);
        assert_eq!(page.read_crd(true), Effect::Replaced);
        assert_eq!(page.files(), [(Workspace::CRD, text), (RENAMED, text)]);
        assert_eq!(page.memory.last_change(), None);
    }
}

#[test]
fn any_other_crd_also_stays_on_show() {
    let mut page = Page::with_own_work();
    page.drop("crd.yaml", CRD, Some(READY));
    assert_eq!(page.read_crd(false), Effect::Replaced);
    assert_eq!(
        page.files(),
        [(Workspace::CRD, CRD), (SCRIPT, OWN_SCRIPT), (READY, CRD)]
    );
    page.workspace.files.remove(Workspace::CRD);
    assert_eq!(page.read_crd(false), Effect::None);

    // The right one, pasted next, still gives the resource back.
    let right = format!("{CRD}spec: {{names: {{kind: Oven}}}}");
    page.edit(READY, &right);
    page.read_crd(true);
    assert_eq!(
        [page.text(Workspace::CRD), page.text(READY)],
        [&right, OVEN]
    );
}

#[test]
fn a_crd_that_was_there_from_the_start_or_is_in_another_case_is_only_a_resource() {
    let mut page = Page::with_own_work();
    page.workspace.add_case("crd", CRD);
    assert_eq!(page.read_crd(true), Effect::None);
    page.workspace.show_resource(READY, None);
    page.edit(READY, CRD);
    page.workspace.show_resource("testdata/crd.yaml", None);
    assert_eq!(page.read_crd(true), Effect::None);
}

#[test]
fn a_resource_that_only_mentions_crds_is_given_back_too() {
    let (mut page, mentioning) = (
        Page::with_own_work(),
        format!(
            "{OVEN}\nresources: [{{group: apiextensions.k8s.io, kind: CustomResourceDefinition}}]"
        ),
    );
    page.edit(READY, &mentioning);
    assert_eq!(page.read(false, None), Effect::None);
    page.edit(READY, CRD);
    page.read_crd(true);
    assert_eq!(page.text(READY), mentioning);
}

#[test]
fn a_configuration_pasted_anywhere_opens_and_the_example_makes_way() {
    let edited = |file: &str, text: String| Event::Edited {
        file: file.into(),
        text,
        pasted: None,
    };
    for event in [
        Event::Pasted(VALUES.into()),
        edited(SCRIPT, VALUES.into()),
        edited(SCRIPT, format!("{VALUES}{WIDGET_SCRIPT}")),
        edited(READY, VALUES.into()),
        edited(READY, format!("{WIDGET}{VALUES}")),
    ] {
        let mut page = Page::with_example();
        assert_eq!(page.apply(event.clone()), Effect::Replaced);
        assert_eq!(
            page.files(),
            [(".healthpad/config/values.yaml", VALUES), (READY, WIDGET)],
            "{event:?}"
        );
    }
}

#[test]
fn a_configuration_leaves_the_users_resource_under_a_name_of_its_own() {
    let mut page = Page::with_example();
    let edited = format!("{WIDGET}spec: {{size: 3}}");
    page.edit(READY, &edited);
    page.apply(Event::Pasted(VALUES.into()));
    assert_eq!(page.files()[1..], [(RENAMED, &*edited)]);

    let mut page = Page::with_example();
    page.apply(Event::Pasted(VALUES.into()));
    page.edit(READY, OVEN);
    assert_eq!(page.files()[1..], [(RENAMED, OVEN)]);
}

#[test]
fn the_users_script_stays_unless_the_configuration_is_pasted_over_it() {
    for (text, left) in [
        (format!("{OWN_SCRIPT}{VALUES}"), OWN_SCRIPT),
        (VALUES.into(), ""),
    ] {
        let mut page = Page::with_own_work();
        page.edit(SCRIPT, &text);
        assert_eq!(page.workspace.configuration().unwrap().text(), VALUES);
        assert_eq!([page.text(SCRIPT), page.text(READY)], [left, OVEN]);
    }
}

#[test]
fn a_pasted_configuration_is_named_by_its_look_and_takes_the_place_of_another() {
    let mut page = Page::with_own_work();
    for (text, name) in [
        (
            "kind: ConfigMap\ndata:\n  resource.customizations: x",
            "argocd-cm.yaml",
        ),
        (
            "kind: ArgoCD\nspec:\n  resourceHealthChecks: []",
            "config.yaml",
        ),
        (
            "- op: add\n  path: /data/resource.customizations",
            "config.yaml",
        ),
        (r#"{"resource.customizations": "x"}"#, "config.json"),
        (VALUES, "values.yaml"),
    ] {
        page.apply(Event::Pasted(text.into()));
        assert_eq!(page.workspace.config_name(), Some(name));
        assert_eq!(
            (page.files().len(), &page.workspace.settings.entry),
            (3, &None)
        );
    }
}

#[test]
fn a_second_configuration_starts_a_new_workspace_without_the_script_of_the_first() {
    let mut page = Page::with_own_work();
    // Without a configuration, an entry only says which kind of a dump the script is for.
    page.workspace.settings.entry = Some("a.io/A".into());
    assert_eq!(page.apply(Event::Pasted(VALUES.into())), Effect::Replaced);
    assert_eq!(
        (page.text(SCRIPT), &page.workspace.settings.entry),
        (OWN_SCRIPT.into(), &None)
    );

    page.workspace.settings.entry = Some("a.io/A".into());
    assert_eq!(page.drop("prod.yaml", VALUES, None), Effect::Superseded);
    assert_eq!(
        page.files(),
        [(".healthpad/config/prod.yaml", VALUES), (READY, OVEN)]
    );
    assert!(page.workspace.is_vacant());
}

#[test]
fn a_pasted_configuration_keeps_its_line_ends() {
    const FILE: &str = ".healthpad/config/values.yaml";
    let saved = VALUES.replacen('\n', "\r\n", 2);
    for (file, before) in [
        (SCRIPT, ""),
        (SCRIPT, OWN_SCRIPT),
        (READY, OVEN),
        (FILE, ""),
    ] {
        let mut page = Page::with_own_work();
        if file == FILE {
            page.workspace.open_config("values.yaml", "a: 1");
        }
        page.apply(Event::Edited {
            file: file.into(),
            text: format!("{before}{VALUES}"),
            pasted: Some(saved.clone()),
        });
        assert_eq!(page.text(FILE), saved, "{file}");
    }
}

#[test]
fn files_that_are_dropped_together_each_open_or_are_named() {
    let mut page = Page::with_example();
    let effect = page.drop_several(&[
        ("b.json", "{}"),
        ("mine.lua", OWN_SCRIPT),
        ("a.yaml", OVEN),
        ("crd.yaml", CRD),
        ("other.lua", "return {}"),
        ("prod.yaml", VALUES),
        ("notes.txt", "x"),
    ]);
    assert_eq!(effect, Effect::Replaced);
    assert_eq!(
        page.files(),
        [
            (".healthpad/config/prod.yaml", VALUES),
            (Workspace::CRD, CRD),
            (SCRIPT, OWN_SCRIPT),
            ("testdata/a.yaml", OVEN),
            ("testdata/b.yaml", "{}"),
        ]
    );
    assert_eq!(page.workspace.shown_resource(), "testdata/b.yaml");
    assert_eq!(
        page.memory.take_notice().unwrap(),
        "other.lua was not opened: a workspace has only one such file. notes.txt was not opened: \
         its name does not say what it is, so drop it by itself on a pane."
    );
}

#[test]
fn deletions_are_undone_one_by_one_and_only_in_their_own_workspace() {
    let mut page = Page::with_own_work();
    page.workspace.add_case("second", "kind: Second");
    let whole = page.workspace.clone();
    page.delete("testdata/second.yaml");
    page.delete(READY);

    let own = page.open(EXAMPLES[0].workspace(READY));
    assert_eq!(page.memory.last_change(), None);
    assert_eq!(page.apply(Event::Undo), Effect::None);
    page.open(own);
    for _ in 0..2 {
        assert_eq!(page.memory.last_change(), Some("delete"));
        assert_eq!(page.apply(Event::Undo), Effect::Replaced);
    }
    assert_eq!(page.workspace, whole);
}

#[test]
fn an_undo_spares_later_edits() {
    let mut page = Page::with_own_work();
    page.delete(READY);
    page.edit(SCRIPT, "return {}");
    assert_eq!(page.apply(Event::Undo), Effect::Replaced);
    assert_eq!(page.files(), [(SCRIPT, "return {}"), (READY, OVEN)]);

    page.delete(READY);
    page.workspace.add_case("ready", "kind: Later");
    assert_eq!(page.apply(Event::Undo), Effect::Superseded);
    assert_eq!(page.text(READY), OVEN);
}

#[test]
fn a_workers_late_edit_is_refused_in_another_workspace() {
    let before = Page::with_own_work().workspace;
    let mut after = before.clone();
    after.add_case("copy", OVEN);
    let (name, mut page) = ("duplicate", Page::with_example());
    assert_eq!(
        page.apply(Event::Worked(Change {
            name,
            before,
            after
        })),
        Effect::None
    );
    assert!(
        page.memory
            .take_notice()
            .unwrap()
            .starts_with("That was not done")
    );
    assert_eq!(page.workspace, EXAMPLES[0].workspace(READY));
}

#[test]
fn any_other_text_beside_the_panes_does_nothing_and_a_drop_says_why() {
    let mut page = Page::with_example();
    assert_eq!(page.apply(Event::Pasted(OVEN.into())), Effect::None);
    assert_eq!(page.drop("oven.yaml", OVEN, None), Effect::None);
    assert_eq!(
        page.memory.take_notice().unwrap(),
        "oven.yaml was not opened: drop a check or a resource on its own pane."
    );
    assert_eq!(page.workspace, EXAMPLES[0].workspace(READY));
}

#[test]
fn a_live_resource_with_settings_is_judged_until_the_user_says_otherwise() {
    let live = "kind: ArgoCD\nspec:\n  resourceHealthChecks: []\nstatus:\n  phase: Available\n";
    let mut page = Page::with_own_work();
    assert_eq!(page.edit(READY, live), Effect::Inserted);
    assert_eq!(page.edit(READY, &live.replace("[]", "[ ]")), Effect::Typed);
    page.drop("live.yaml", live, Some(READY));
    assert_eq!(page.files(), [(SCRIPT, OWN_SCRIPT), (READY, live)]);
    assert_eq!(page.apply(Event::ResourceIsConfig), Effect::Replaced);
    assert_eq!(page.workspace.configuration().unwrap().text(), live);

    let mut page = Page::with_own_work();
    assert_eq!(page.edit(SCRIPT, live), Effect::Replaced);
}

#[test]
fn an_edit_of_the_configuration_or_under_another_system_is_only_an_edit() {
    let mut page = Page::with_own_work();
    page.apply(Event::Pasted(VALUES.into()));
    page.workspace.settings.entry = Some("a.io/A".into());
    assert_eq!(
        page.edit(".healthpad/config/values.yaml", &VALUES.repeat(2)),
        Effect::Inserted
    );
    assert!(page.workspace.settings.entry.is_some());

    let mut page = Page::with_own_work();
    page.workspace.settings.system = Some("flux".into());
    assert_eq!(page.edit(READY, VALUES), Effect::Inserted);
    assert_eq!(page.workspace.config_file(), None);
}

#[test]
fn a_dropped_configuration_keeps_its_name_and_shows_its_system() {
    for onto in [None, Some("flux.yaml"), Some(READY)] {
        let mut page = Page::with_own_work();
        page.workspace.settings.system = Some("flux".into());
        assert_eq!(page.drop("prod.yaml", VALUES, onto), Effect::Replaced);
        assert_eq!(
            page.files(),
            [
                (".healthpad/config/prod.yaml", VALUES),
                (SCRIPT, OWN_SCRIPT),
                (READY, OVEN)
            ]
        );
        assert_eq!(page.workspace.settings.system, None);
    }
}

#[test]
fn a_dropped_script_is_a_script_whatever_it_mentions() {
    let mut page = Page::with_own_work();
    assert_eq!(
        page.drop("mine.lua", VALUES, Some(SCRIPT)),
        Effect::Replaced
    );
    assert_eq!(page.files(), [(SCRIPT, VALUES), (READY, OVEN)]);
}

#[test]
fn a_dropped_workspace_or_catalogue_is_told_from_a_text() {
    let workspace = Page::with_own_work().workspace;
    let link = format!(
        "https://example.com/#{}\n",
        workspace.to_fragment().unwrap()
    );
    assert!(matches!(Dropped::of(&link), Dropped::Workspace(Ok(opened)) if opened == workspace));
    assert!(matches!(
        Dropped::of(&link[..40]),
        Dropped::Workspace(Err(LinkError::CutShort))
    ));
    let catalog = r#"{"healthpadCatalog": 1, "files": {"a": "resource.customizations"}}"#;
    assert!(matches!(Dropped::of(catalog), Dropped::Catalog));
    assert_eq!(
        Page::with_own_work().drop("a.json", catalog, None),
        Effect::None
    );
    for text in [OVEN, "https://example.com/#top"] {
        assert!(matches!(Dropped::of(text), Dropped::Text));
    }
}

fn config_read(key: &str, script: &str) -> Event {
    Event::ConfigRead(ConfigCheck {
        key: key.into(),
        script: script.into(),
        open_libs: true,
    })
}

#[test]
fn an_unedited_check_stays_in_step_with_its_configuration() {
    let mut page = Page::with_example();
    page.apply(Event::Pasted(VALUES.into()));
    for (key, script, effect) in [
        ("a.io/A", "x = 1", Effect::Replaced),
        ("a.io/A", "x = 1", Effect::None),
        ("a.io/A", "x = 2", Effect::Replaced),
        ("a.io/Renamed", "x = 2", Effect::Replaced),
    ] {
        assert_eq!(page.apply(config_read(key, script)), effect);
        let settings = &page.workspace.settings;
        assert_eq!(
            (settings.entry.as_deref(), settings.open_libs),
            (Some(key), true)
        );
        assert_eq!(page.text(SCRIPT), script);
    }
}

#[test]
fn an_edited_check_and_the_users_own_script_are_never_overwritten() {
    let mut page = Page::with_own_work();
    page.apply(Event::Pasted(VALUES.into()));
    assert_eq!(page.apply(config_read("a.io/A", "x = 1")), Effect::None);
    assert_eq!(page.text(SCRIPT), OWN_SCRIPT);

    page.edit(SCRIPT, "");
    assert_eq!(page.apply(config_read("a.io/A", "x = 1")), Effect::Replaced);
    page.edit(SCRIPT, "x = 12");
    assert_eq!(page.apply(config_read("a.io/A", "x = 2")), Effect::None);
    assert_eq!(page.text(SCRIPT), "x = 12");
}

#[test]
fn another_systems_check_waits_for_its_offer_and_then_the_example_goes() {
    for (file, left) in [(SCRIPT, &[][..]), (READY, &[(RENAMED, "")])] {
        let mut page = Page::with_example();
        page.edit(file, FLUX);
        assert_eq!(page.read(false, None), Effect::None);
        assert_eq!(page.accept_offer(), Effect::Replaced);
        assert_eq!(page.files(), [&[("flux.yaml", FLUX)], left].concat());
        assert_eq!(page.workspace.system().id, "flux");
    }
}

#[test]
fn the_users_text_comes_back_from_under_another_systems_check() {
    for file in [SCRIPT, READY] {
        let mut page = Page::with_own_work();
        page.edit(file, FLUX);
        page.accept_offer();
        assert_eq!(
            page.files(),
            [("flux.yaml", FLUX), (SCRIPT, OWN_SCRIPT), (READY, OVEN)]
        );
    }
}

#[test]
fn the_examples_cases_stay_with_a_script_of_the_users() {
    let mut page = Page::with_example();
    page.edit(SCRIPT, OWN_SCRIPT);
    page.edit(SCRIPT, FLUX);
    page.accept_offer();
    assert_eq!([page.text(SCRIPT), page.text(READY)], [OWN_SCRIPT, WIDGET]);
}

#[test]
fn a_check_that_a_resource_carries_stays_on_it() {
    let carrier = "kind: Disk\nmetadata:\n  annotations: {eno.azure.io/readiness: 'true'}\n";
    let mut page = Page::with_example();
    page.edit(READY, carrier);
    assert_eq!(page.read(false, None), Effect::None);
    page.accept_offer();
    assert_eq!(page.files(), [(RENAMED, carrier)]);
    assert_eq!(page.workspace.system().id, "eno");
    assert_eq!(page.workspace.foreign_check(), None);
}

#[test]
fn undo_gives_action_scripts_back_their_kind_and_their_configuration() {
    let mut page = Page::with_own_work();
    page.workspace.open_config("values.yaml", VALUES);
    page.workspace.add_action("heat");
    page.workspace.settings.actions_for = Some("a.io/A".into());
    page.workspace.settings.saves_actions = true;
    let before = page.workspace.clone();
    let for_another_kind: fn(&mut Workspace) = |workspace| {
        workspace.set_file("actions/discovery.lua", "return { cool = {} }");
        workspace.settings.actions_for = Some("b.io/B".into());
    };
    for change in [for_another_kind, Workspace::close_config] {
        page.memory.change(&mut page.workspace, change);
        assert_eq!(page.apply(Event::Undo), Effect::Replaced);
        assert_eq!(page.workspace, before);
    }
}
