use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use healthpad_document::Workspace;

fn secrets(script: &str, resource: &str) -> Vec<(u32, &'static str)> {
    let mut workspace = Workspace::default();
    workspace.set_file(Workspace::SCRIPT, script);
    workspace.set_file("testdata/a.yaml", resource);
    let found = workspace.secrets().into_iter();
    found.map(|secret| (secret.line, secret.what)).collect()
}

#[test]
fn each_kind_of_secret_is_found_on_its_line() {
    let filler = "a1".repeat(20);
    for (resource, line, what) in [
        (
            "data:\r\n  a: eA==\r\nkind: Secret\r\n",
            1,
            "A Secret's data",
        ),
        (
            r#"{"kind":"Secret","stringData":{"a":"x"}}"#,
            1,
            "A Secret's data",
        ),
        (
            "a:\n  kubectl.kubernetes.io/last-applied-configuration: |",
            2,
            "A copy of the whole applied manifest",
        ),
        (
            "a: |\n  -----BEGIN EC PRIVATE KEY-----\n  -----END EC PRIVATE KEY-----",
            2,
            "A private key",
        ),
        (
            r#"{"a":"-----BEGIN PRIVATE KEY-----\nx\n-----END PRIVATE KEY-----"}"#,
            1,
            "A private key",
        ),
        (&format!("# was ghp_{filler}"), 1, "A token"),
        (&format!("a: [broken\nb: \"eyJ{filler}.x.y\""), 2, "A token"),
        (
            "url: postgres://app:hunter2@db:5432/app",
            1,
            "A password in an address",
        ),
        ("adminPassword: 'hunter2'", 1, "A password or key"),
        ("args: [--api-key=hunter2]", 1, "A password or key"),
        (
            "- name: DB_PASSWORD\n  value: hunter2",
            2,
            "A password or key",
        ),
        (
            r#"[{"name":"APP_SECRET","value":"hunter2"}]"#,
            1,
            "A password or key",
        ),
    ] {
        assert_eq!(secrets("", resource), [(line, what)], "{resource}");
    }
    assert_eq!(
        secrets("\nlocal token = \"hunter2\"", ""),
        [(2, "A password or key")]
    );
}

#[test]
fn a_private_key_in_base64_is_found_at_any_offset() {
    for kind in ["", "EC ", "RSA ", "OPENSSH ", "ENCRYPTED ", "X "] {
        let encoded = STANDARD.encode(format!("-----BEGIN {kind}PRIVATE KEY-----\nx"));
        assert_eq!(
            secrets("", &format!("tls.key: {encoded}")),
            [(1, "A private key")],
            "{kind}"
        );
    }
}

#[test]
fn references_to_secrets_are_no_secrets() {
    let resource = "kind: Pod\nautomountServiceAccountToken: true\nsecretName: db\nsecretKey: password\n\
        password:\n  secretKeyRef: {name: db, key: password}\ntoken: ${TOKEN}\ndata: {}\n\
        env:\n- name: DB_PASSWORD\n  valueFrom: {}\n- name: MODE\n  value: fast\n\
        repo: ssh://git@example.com:22/a\nimage: https://example.com:443/a@sha256:1\n";
    assert_eq!(secrets("local token = obj.spec.token", resource), []);
}
