//! Plays what a user does on the page against the core, and looks for each of their texts afterwards.

use std::collections::BTreeSet;

use fastrand::Rng;
use healthpad_ide::paste::{Change, Effect, Event, Memory};
use healthpad_ide::{CaseEdit, Example, Examples, Pane, Workspace};

use crate::{OVEN_CRD, ask, ide, oven, system};

const STEPS: u32 = 30;
const READY: &str = "testdata/ready.yaml";
static EXAMPLES: [Example; 1] = [Example {
    group: "example.com",
    kind: "Widget",
    files: &[
        (Workspace::SCRIPT, "return { status = obj.status.phase }\n"),
        (
            Workspace::SUITE,
            "tests:\n- inputPath: testdata/ready.yaml\n",
        ),
        (
            READY,
            "apiVersion: example.com/v1\nkind: Widget\nstatus: {phase: Healthy}\n",
        ),
    ],
    cases: &[(READY, "Healthy")],
}];

/// Each text of the user's has a mark of its own, such as `~12~`.
type Marks = BTreeSet<u32>;

/// What the page holds around the core.
#[derive(Clone)]
struct Page {
    workspace: Workspace,
    memory: Memory,
    /// Under Workspaces.
    kept: Vec<Workspace>,
    /// What an editor's own undo could bring back when it was typed or pasted over.
    overwritten: Marks,
}

impl Page {
    fn of(workspace: Workspace) -> Page {
        Page {
            workspace,
            memory: Memory::new(Examples(&EXAMPLES)),
            kept: Vec::new(),
            overwritten: Marks::new(),
        }
    }

    fn open(&mut self, opened: Workspace) {
        let memory = Memory::new(Examples(&EXAMPLES));
        self.memory = memory.following(&self.memory, &self.workspace, &opened);
        self.kept
            .push(std::mem::replace(&mut self.workspace, opened));
    }

    fn apply(&mut self, event: Event) {
        let mut after = self.workspace.clone();
        if self.memory.apply(&mut after, event) == Effect::Superseded {
            return self.open(after);
        }
        for pane in [Pane::Check, Pane::Resource] {
            let file = self.workspace.file_in(pane);
            if after.file_in(pane) == file {
                let old = marks_in(&self.workspace.text(file));
                self.overwritten.extend(&old - &marks_in(&after.text(file)));
            }
        }
        self.workspace = after;
    }

    fn edit(&mut self, pane: Pane, text: String) {
        let (file, pasted) = (self.workspace.file_in(pane).into(), None);
        self.apply(Event::Edited { file, text, pasted });
    }

    fn work(&mut self, name: &'static str, after: Workspace) {
        let before = self.workspace.clone();
        self.apply(Event::Worked(Change {
            name,
            before,
            after,
        }));
    }

    /// Delivers what the workers read.
    fn settle(&mut self) {
        let earlier = self.memory.earlier_texts(&self.workspace).map(|texts| {
            let texts = texts
                .iter()
                .map(|text| String::from_utf8_lossy(text).into());
            texts.collect::<Vec<String>>()
        });
        self.apply(Event::Read(
            ide().contents(&self.workspace, earlier.as_deref()),
        ));
        if self.workspace.config_file().is_some() && self.workspace.system().features.lookup {
            let read = ide().overview(&self.workspace);
            if let Some(check) = self.workspace.check_among(&read.checks, read.suggested) {
                self.apply(Event::ConfigRead(check.clone()));
            }
        }
    }

    /// What can be seen by opening any workspace, and pressing Undo any number of times.
    fn reachable(&self) -> Marks {
        let mut found = Marks::new();
        for other in [None].into_iter().chain(self.kept.iter().map(Some)) {
            let mut page = self.clone();
            other.into_iter().for_each(|other| page.open(other.clone()));
            found.extend(marks(&page.workspace));
            for undone in 0.. {
                if page.memory.last_change().is_none() {
                    break;
                }
                assert!(undone <= 2 * STEPS, "there is more to undo than was done");
                page.apply(Event::Undo);
                found.extend(marks(&page.workspace));
            }
        }
        found
    }

    /// Does one thing with texts that have the marks `mark` and the next, and tells which.
    fn act(&mut self, random: &mut Rng, mark: u32) -> &'static str {
        let pane = [Pane::Check, Pane::Resource][random.usize(..2)];
        let file = self.workspace.file_in(pane).to_owned();
        let (name, text) = any_file(random, mark);
        let before = self.workspace.text(&file).into_owned();
        let actions = [
            "paste",
            "paste",
            "insert",
            "type",
            "drop",
            "drop two",
            "accept",
            "save",
            "choose",
            "close",
            "add case",
            "edit case",
            "edit case",
            "show",
            "open",
            "undo",
            "undo",
        ];
        let action = actions[random.usize(..actions.len())];
        match action {
            "paste" => self.edit(pane, text),
            "insert" => self.edit(pane, before + &text),
            "type" => {
                let comment = if file == Workspace::SCRIPT { "--" } else { "#" };
                let typed = format!("\n{comment}~{mark}~");
                (1..=typed.len()).for_each(|end| self.edit(pane, before.clone() + &typed[..end]));
            }
            "drop" => {
                let onto = Some(file).filter(|_| random.bool());
                self.apply(Event::Dropped { name, text, onto });
            }
            "drop two" => {
                let files = [(name, text), any_file(random, mark + 1)];
                self.apply(Event::DroppedSeveral(
                    files.map(|(name, text)| (name, Ok(text))).into(),
                ));
            }
            "accept" => match self.workspace.foreign_check() {
                Some(check) => self.apply(Event::CheckAccepted(check)),
                None => self.apply(Event::ExampleDismissed),
            },
            "save" if self.workspace.system().features.lookup => {
                if let Ok((text, saved)) = ide().save(&ask(&self.workspace)) {
                    let after = self.workspace.clone();
                    self.work("save", after.with_saved(&text, &saved.key, saved.open_libs));
                }
            }
            "choose" if self.workspace.system().features.lookup => {
                if let Some(check) = random.choice(ide().overview(&self.workspace).checks) {
                    self.overwritten
                        .extend(marks_in(&self.workspace.text(Workspace::SCRIPT)));
                    self.memory
                        .change(&mut self.workspace, |it| it.open_check(&check));
                }
            }
            "close" => self
                .memory
                .change(&mut self.workspace, |it| match random.bool() {
                    true => it.close_config(),
                    false => _ = it.files.remove(Workspace::CRD),
                }),
            "add case" => self
                .memory
                .change(&mut self.workspace, |it| it.add_case("case", text)),
            "edit case" => self.edit_any_case(random),
            "show" => {
                let names: Vec<_> = self.workspace.resource_names().map(String::from).collect();
                let name = random.choice(names).unwrap_or_default();
                self.workspace.show_resource(name, None);
                self.workspace.show_system(system("argocd"));
            }
            "open" => {
                let opened = match random.usize(..=self.kept.len()).checked_sub(1) {
                    Some(position) => self.kept.remove(position),
                    None => EXAMPLES[0].workspace(READY),
                };
                self.open(opened);
            }
            "undo" => {
                // To take back a paste or a save is to give up what it brought.
                let gives_up = matches!(self.memory.last_change(), Some("paste" | "save"));
                let before = marks(&self.workspace);
                self.apply(Event::Undo);
                if gives_up {
                    self.overwritten
                        .extend(before.difference(&marks(&self.workspace)));
                }
            }
            _ => {}
        }
        action
    }

    fn edit_any_case(&mut self, random: &mut Rng) {
        let Some((id, _)) = random.choice(self.workspace.all_cases(Vec::new())) else {
            return;
        };
        let edit = match random.u8(..6) {
            0 => CaseEdit::Rename(id, ["case", "resource", "ready"][random.usize(..3)].into()),
            1 => CaseEdit::Move(id, -1),
            2 => CaseEdit::Duplicate(id),
            3 => CaseEdit::SetClock(id, Some(60)),
            _ => CaseEdit::Delete(id),
        };
        if let Ok(after) = self.workspace.clone().with_edit(Workspace::SUITE, &edit) {
            self.work(edit.name(), after);
        }
    }
}

fn any_file(random: &mut Rng, mark: u32) -> (String, String) {
    let entry = |kind, mark| {
        format!(
            "    resource.customizations.health.bakery.example.com_{kind}: |\n      return {{}} -- ~{mark}~\n"
        )
    };
    let (name, text) = match random.u8(..7) {
        0 | 1 => ("mine.lua", format!("return {{ message = '~{mark}~' }}\n")),
        2 => ("oven.yaml", oven(&format!("# ~{mark}~"))),
        3 => ("crd.yaml", format!("{OVEN_CRD}# ~{mark}~\n")),
        4 => (
            "values.yaml",
            format!(
                "configs:\n  cm:\n{}{}",
                entry("Mixer", mark + 2),
                entry("Oven", mark)
            ),
        ),
        5 => (
            "flux.yaml",
            format!("- apiVersion: a.io/v1\n  kind: A\n  current: a == '~{mark}~'\n"),
        ),
        _ => ("notes.txt", format!("not: [yaml ~{mark}~\n")),
    };
    (name.into(), text)
}

fn marks_in(text: &str) -> Marks {
    text.split('~').flat_map(str::parse).collect()
}

fn marks(workspace: &Workspace) -> Marks {
    let names = workspace.files.keys();
    names
        .flat_map(|name| marks_in(&workspace.text(name)))
        .collect()
}

#[test]
fn no_text_of_the_users_becomes_unreachable() {
    let mut out_of_sight = 0;
    for seed in 0..150 {
        let (mut random, mut page) = (Rng::with_seed(seed), Page::of(EXAMPLES[0].workspace(READY)));
        let (mut brought, mut done) = (Marks::new(), Vec::new());
        for step in 0..STEPS {
            done.push(page.act(&mut random, step * 4));
            brought.extend(marks(&page.workspace));
            // The user may well be quicker than the workers.
            if random.u8(..4) > 0 {
                page.settle();
            }
            let wanted = &brought - &page.overwritten;
            let lost = &wanted - &page.reachable();
            assert!(lost.is_empty(), "seed {seed} loses {lost:?} by {done:?}");
            out_of_sight += (&wanted - &marks(&page.workspace)).len();
        }
    }
    assert!(out_of_sight > 1000, "the sequences replace too little");
}

#[test]
fn a_crd_over_unreadable_text_gives_back_the_last_resource() {
    let resource = oven("spec: {celsius: 200}");
    let mut page = Page::of(Workspace::default());
    for text in [
        &oven(""),
        &resource,
        &format!("{resource}["),
        "not: [yaml",
        "half: typed",
        "",
        OVEN_CRD,
    ] {
        page.edit(Pane::Resource, text.into());
    }
    page.settle();
    assert_eq!(
        page.workspace.text(page.workspace.shown_resource()),
        resource
    );
    assert_eq!(page.workspace.text(Workspace::CRD), OVEN_CRD);
}
