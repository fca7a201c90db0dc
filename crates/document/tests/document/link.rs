use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use healthpad_document::{LinkError, MAX_FILES, MAX_UNPACKED_BYTES, Workspace};

/// Never edit this sample: links like it are in people's chats and bug reports.
const V1: &str = include_str!("link_v1.txt").trim_ascii();

fn fragment_of(packed: &[u8]) -> String {
    let data = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(packed, 1));
    format!("v1.{}.{data}", data.len())
}

fn open(packed: &str) -> Result<Workspace, LinkError> {
    Workspace::from_fragment(&fragment_of(packed.as_bytes()))
}

#[test]
fn a_version_1_link_opens_whole() {
    let workspace = Workspace::from_fragment(V1).unwrap();
    assert_eq!(
        workspace.file(Workspace::SCRIPT),
        b"return { status = \"Healthy\", message = obj.metadata.name }\r\n"
    );
    assert_eq!(workspace.shown_resource(), "testdata/ready.yaml");
    assert_eq!(
        workspace.file("testdata/ready.yaml"),
        "kind: Widget\nmetadata:\n  name: café\n".as_bytes()
    );
    assert!(workspace.settings.open_libs);
    assert_eq!(workspace.settings.now, Some(1_768_478_400));
}

#[test]
fn any_workspace_comes_back_byte_for_byte() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut workspace = Workspace::default();
        for _ in 0..random.usize(..6) {
            let name = format!("{}/\"é\n{}", random.u8(..), random.alphanumeric());
            let bytes: Vec<u8> = (0..random.usize(..300)).map(|_| random.u8(..)).collect();
            workspace.set_file(&name, bytes);
        }
        workspace.settings.open_libs = random.bool();
        workspace.settings.now = random.bool().then(|| random.i64(..));
        let json = serde_json::to_string(&workspace).unwrap();
        assert_eq!(serde_json::from_str::<Workspace>(&json).unwrap(), workspace);
        let fragment = workspace.to_fragment().unwrap();
        assert_eq!(Workspace::from_fragment(&fragment), Ok(workspace));
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    for end in 1..V1.len() {
        let cut = &V1[..end];
        assert_eq!(
            Workspace::from_fragment(cut),
            Err(LinkError::CutShort),
            "{cut}"
        );
    }
}

#[test]
fn a_changed_character_never_opens_as_something_else() {
    let whole = Workspace::from_fragment(V1);
    for at in 0..V1.len() {
        let changed = format!("{}A{}", &V1[..at], &V1[at + 1..]);
        let opened = Workspace::from_fragment(&changed);
        assert!(opened.is_err() || opened == whole, "{changed}");
    }
}

#[test]
fn punctuation_after_a_link_is_ignored() {
    let opened = Workspace::from_fragment(&format!("{V1})."));
    assert_eq!(opened.unwrap(), Workspace::from_fragment(V1).unwrap());
}

#[test]
fn other_fragments_are_told_apart() {
    for (fragment, error) in [
        ("", LinkError::NotALink),
        ("verdict", LinkError::NotALink),
        ("v2.anything", LinkError::NewerVersion(2)),
        ("v1.x.y", LinkError::Damaged),
        ("v1.1.é", LinkError::Damaged),
    ] {
        assert_eq!(Workspace::from_fragment(fragment), Err(error), "{fragment}");
    }
}

#[test]
fn settings_from_a_later_release_survive() {
    let workspace = open("{\"settings\":{\"later\":[1]},\"files\":[]}\n").unwrap();
    let again = Workspace::from_fragment(&workspace.to_fragment().unwrap()).unwrap();
    assert_eq!(again.settings.unknown["later"], serde_json::json!([1]));
}

#[test]
fn a_system_from_a_later_release_survives_with_its_files() {
    let header = r#"{"settings":{"system":"later"},"files":[["later.yaml",4],["a.yaml",1]]}"#;
    let workspace = open(&format!("{header}\na: bc")).unwrap();
    assert_eq!(
        [workspace.text("later.yaml"), workspace.text("a.yaml")],
        ["a: b", "c"]
    );
    let again = Workspace::from_fragment(&workspace.to_fragment().unwrap()).unwrap();
    assert_eq!(again.settings.system.as_deref(), Some("later"));
    assert_eq!(again, workspace);
}

#[test]
fn a_header_that_disagrees_with_the_content_is_refused() {
    for packed in [
        "{\"files\":[[\"a\",3]]}\nxy",
        "{\"files\":[[\"a\",1]]}\nxy",
        "{\"files\":[[\"a\",1],[\"a\",1]]}\nxy",
        "{\"files\":[]}",
    ] {
        assert_eq!(open(packed), Err(LinkError::Damaged), "{packed}");
    }
}

#[test]
fn names_that_leave_the_folder_are_refused_both_ways() {
    for name in ["../a", "/a", "a/../../b", "a\\b", "C:a", "a//b", ""] {
        let refusal = LinkError::BadName(name.to_owned());
        let header = serde_json::json!({ "files": [[name, 0]] });
        assert_eq!(open(&format!("{header}\n")), Err(refusal.clone()));
        let mut workspace = Workspace::default();
        workspace.set_file(name, "");
        assert_eq!(workspace.to_fragment(), Err(refusal));
    }
}

#[test]
fn the_size_limit_holds_both_ways() {
    let too_large = vec![0; MAX_UNPACKED_BYTES + 1];
    let opened = Workspace::from_fragment(&fragment_of(&too_large));
    assert_eq!(opened, Err(LinkError::TooLarge));
    let mut workspace = Workspace::default();
    workspace.set_file("a", too_large);
    let error = workspace.to_fragment().unwrap_err();
    assert!(error.to_string().contains("size limit of 32 MiB"));
}

#[test]
fn the_file_limit_holds_both_ways() {
    let mut workspace = Workspace::default();
    for number in 0..MAX_FILES {
        workspace.set_file(&number.to_string(), "");
    }
    assert!(Workspace::from_fragment(&workspace.to_fragment().unwrap()).is_ok());
    workspace.set_file("one more", "");
    assert_eq!(workspace.to_fragment(), Err(LinkError::TooManyFiles));
    let files: Vec<_> = workspace.files.keys().map(|name| (name, 0)).collect();
    let header = serde_json::json!({ "files": files });
    assert_eq!(open(&format!("{header}\n")), Err(LinkError::TooManyFiles));
}

#[test]
fn the_shown_resource_falls_back_to_the_first_fixture() {
    let mut workspace = Workspace::default();
    assert_eq!(workspace.shown_resource(), "testdata/resource.yaml");
    for name in [
        ".healthpad/crd.yaml",
        "actions/action_test.yaml",
        "eno.yaml",
        "eno_test.yaml",
        "health.lua",
        "health_test.yaml",
        "testdata/a.yaml",
    ] {
        workspace.set_file(name, "");
    }
    workspace.settings.resource = Some("gone.yaml".to_owned());
    assert_eq!(workspace.shown_resource(), "testdata/a.yaml");
}
