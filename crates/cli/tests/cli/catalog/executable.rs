//! `catalog` on executables, laid out as Go's linker lays out `argocd`.

use serde_json::{Value, json};

use super::{OVEN, saying};
use crate::support::Project;

const AMD64: u16 = 62;
const ARM64: u16 = 183;
/// Where the file is loaded.
const BASE: u64 = 0x40_0000;
const VARIABLE: &str = "github.com/argoproj/argo-cd/v3/common.version";

/// An ELF file with one segment, which is the whole file.
struct Linker(Vec<u8>);

impl Linker {
    fn new() -> Linker {
        Linker(vec![0; 64 + 56])
    }

    /// Returns the offset.
    fn put(&mut self, bytes: &[u8]) -> u64 {
        self.0.resize(self.0.len().next_multiple_of(8), 0);
        self.0.extend(bytes);
        (self.0.len() - bytes.len()) as u64
    }

    fn string(&mut self, text: &str) -> [u64; 2] {
        match text.len() as u64 {
            0 => [0, 0],
            length => [BASE + self.put(text.as_bytes()), length],
        }
    }

    fn embed(mut self, files: &[(&str, &str)]) -> Linker {
        let entry = |(name, text): &(&str, &str)| [self.string(name), self.string(text), [7, 7]];
        let entries: Vec<_> = files.iter().flat_map(entry).flatten().collect();
        let (start, count) = (BASE + self.put(&[]), files.len() as u64);
        self.put(&words(&[start + 24, count, count]));
        self.put(&words(&entries));
        self
    }

    /// Without a `version` there are no sections, as in a stripped file.
    fn link(mut self, machine: u16, version: Option<&str>) -> Vec<u8> {
        let sections = version.map(|version| {
            let text = self.string(version);
            let variable = BASE + self.put(&words(&text));
            let names = format!("\0{VARIABLE}\0");
            let names_at = self.put(names.as_bytes());
            let symbols = self.put(&words(&[0, 0, 0, 1, variable, 16]));
            let of_symbols = [2 << 32, 0, 0, symbols, 48, 2, 8, 24];
            let of_names = [3 << 32, 0, 0, names_at, names.len() as u64, 0, 1, 0];
            self.put(&words(&[[0; 8], of_symbols, of_names].concat()))
        });
        let size = self.0.len() as u64;
        let (count, names) = sections.map_or((0, 0), |_| (3, 2));
        let headers = [
            b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec(),
            [2, machine, 1, 0].map(u16::to_le_bytes).concat(),
            words(&[BASE, 64, sections.unwrap_or(0)]),
            [0, 0, 64, 56, 1, 64, count, names]
                .map(u16::to_le_bytes)
                .concat(),
            words(&[4 << 32 | 1, 0, BASE, BASE, size, size, 8]),
        ];
        self.0.splice(..64 + 56, headers.concat());
        self.0
    }
}

fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn with_checks(message: &str) -> Linker {
    let interface = [("dist/", ""), ("dist/app.json", "{}")];
    Linker::new().embed(&interface).embed(&[
        ("embed.go", "package resource_customizations"),
        ("example.com/", ""),
        ("example.com/Oven/", ""),
        (
            "example.com/Oven/actions/bake/action.lua",
            "return obj.no.such",
        ),
        (
            "example.com/Oven/actions/discovery.lua",
            "return { bake = {} }",
        ),
        ("example.com/Oven/health.lua", &saying(message)),
        ("example.com/Oven/testdata/empty.yaml", ""),
    ])
}

/// Its check for an Oven says the version.
pub fn argocd(version: &str) -> Vec<u8> {
    with_checks(version).link(AMD64, Some(version))
}

fn given(executable: &[u8]) -> Project {
    let project = Project::with(&[("oven.yaml", OVEN)]);
    project.write("argocd", executable);
    project
}

#[test]
fn gives_its_checks_its_release_and_argos_licence() {
    for machine in [AMD64, ARM64] {
        let project = given(&with_checks("Baked").link(machine, Some("3.4.3")));
        assert_eq!(
            project.run("catalog argocd -o c.json --json").json(),
            [json!({ "name": "v3.4.3", "file": "c.json", "kinds": 1, "license": true })]
        );
        let file: Value = serde_json::from_str(&project.read("c.json")).unwrap();
        let paths = file["files"].as_object().unwrap().keys();
        let paths: Vec<_> = paths
            .map(|path| path.replace("example.com/Oven/", ""))
            .collect();
        assert_eq!(
            paths,
            [
                "actions/bake/action.lua",
                "actions/discovery.lua",
                "health.lua",
                "testdata/empty.yaml"
            ]
        );
        let license = file["license"].as_str().unwrap();
        assert!(license.contains("Apache License") && license.contains("The Argo Authors"));
        project
            .run("eval oven.yaml --catalog c.json")
            .expect(0, &["Baked"]);
        assert!(!project.path(".cache").exists());
    }
}

#[test]
fn a_stripped_one_is_named_by_its_linker_flags_or_by_the_user() {
    let mut recorded = with_checks("");
    recorded.put(format!("build\t-ldflags=\"-s -X {VARIABLE}=v3.1.9+abc -X a=b\"").as_bytes());
    let project = given(&recorded.link(AMD64, None));
    project.run("catalog argocd").expect(0, &["of v3.1.9 into"]);

    for version in [None, Some("99.99.99")] {
        let project = given(&with_checks("Named").link(AMD64, version));
        project
            .run("catalog argocd")
            .expect(2, &["which release", "--name"]);
        project
            .run("catalog argocd --name mine")
            .expect(2, &["no release", "--output"]);
        project.run("catalog argocd --name 3.2.1").expect(0, &[]);
        project
            .run("eval oven.yaml --argocd 3.2")
            .expect(0, &["Named"]);
    }
}

#[test]
fn any_other_file_is_refused_by_name() {
    let whole = argocd("3.4.3");
    let with_byte = |at: usize, byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    let another = Linker::new().embed(&[("a.yaml", "")]).link(AMD64, None);
    let escaping = Linker::new().embed(&[("../B/health.lua", "")]);
    for (bytes, cause) in [
        (&b""[..], "no `argocd` executable"),
        (b"#!/bin/sh\necho >ran", "no `argocd` executable"),
        (&another, "none of Argo CD's bundled checks"),
        (b"\xcf\xfa\xed\xfe\x0c\0\0\x01", "macOS"),
        (b"\xca\xfe\xba\xbe\0\0\0\x02", "macOS"),
        (b"MZ\x90\0\x03\0\0\0", "Windows"),
        (&with_byte(4, 1), "32-bit"),
        (&with_byte(7, 9), "other than Linux"),
        (&whole[..5], "cut short"),
        (&whole[..100], "cut short"),
        (&whole[..whole.len() - 1], "cut short"),
        (&escaping.link(AMD64, Some("3.4.3")), "damaged"),
    ] {
        let project = given(bytes);
        project
            .run("catalog argocd")
            .expect(2, &[cause, "--> argocd"]);
        assert!(!project.path(".cache").exists());
    }
}

#[test]
fn one_past_the_size_limit_is_refused() {
    let project = given(&argocd("3.4.3"));
    let file = std::fs::File::options()
        .write(true)
        .open(project.path("argocd"));
    file.unwrap().set_len((1 << 30) + 1).unwrap();
    project
        .run("catalog argocd")
        .expect(2, &["size limit of 1 GiB"]);
}

#[test]
fn no_damage_makes_the_reader_panic() {
    let whole = argocd("3.4.3");
    let read = |file: &[u8]| healthpad_ide::catalog::executable::read(file, None);
    for at in 0..whole.len() {
        assert!(read(&whole[..at]).is_err());
        for width in [1, 8] {
            let mut damaged = whole.clone();
            damaged[at..]
                .iter_mut()
                .take(width)
                .for_each(|byte| *byte = 0xff);
            assert!(read(&damaged).map_or(true, |it| !it.files.checks().is_empty()));
        }
    }
}
