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

/// Each is found on the last line.
const NAMED: [&str; 44] = [
    "password: \"$up3r!\"",
    "password: '#hash'",
    "password: #hash",
    "password: '*star'",
    "password: '{curly'",
    "password: ${PASSWORD:-hunter2}",
    "password: password",
    "password: 123456",
    "password: correct horse battery",
    "admin: $2a$10$abcdefghijklmnopqrstuv",
    "ENCRYPTION_KEY: abc",
    "SECRET_KEY_BASE: abc",
    "STRIPE_KEY: abc",
    "DB_PASS: abc",
    "DB_PASSWORD_2: abc",
    "DB_PASSWORD_STAGING: hunter2",
    "licenseKey: abc",
    "honeycombKey: 0a1b2c3d4e5f6a7b8c9d",
    "webhookSecret: my-shared-word",
    "secret: abc",
    "passwords:\n- abc",
    "password:\n  value: abc",
    "credentials:\n  db: hunter2",
    "env:\n- name: DB_PASSWORD\n  value: abc",
    "args:\n- --password\n- abc",
    "args: [redis-server, --requirepass, abc]",
    "command: redis-server --requirepass abc",
    "command: curl -u admin:abc https://example.com",
    "header: 'Authorization: Bearer abc'",
    "store: AccountName=shop;AccountKey=abc==;EndpointSuffix=example.net",
    "db: Server=db;Uid=shop;Pwd=abc",
    "db: shop:abc@tcp(db:3306)/shop",
    "url: https://example.com/hook?token=abc&x=1",
    "url: https://hooks.slack.com/services/T0/B0/abc",
    "redis.conf: |\n  port 6379\n  requirepass abc",
    "app.ini: |\n  [db]\n  password = abc",
    "app.xml: |\n  <db>\n    <password>abc</password></db>",
    "app.yaml: |\n  db:\n    password: abc",
    "app.json: '{\"db\": {\"password\": \"abc\"}}'",
    "health.lua: |\n  if obj.ready then return end\n  local token = \"abc\"",
    "a: b # password: abc",
    "# - name: DB_PASSWORD\n#   value: abc",
    "a: [b]\n---\npassword: abc",
    "{\"env\": [{\"value\": \"abc\", \"name\": \"DB_PASS\"}]}",
];

fn lines(resource: &str) -> Vec<u32> {
    let found = secrets("", resource).into_iter();
    found.map(|(line, _)| line).collect()
}

#[test]
fn a_secret_is_found_however_it_is_written_or_saved() {
    for text in NAMED {
        let last = text.lines().count() as u32;
        assert_eq!(lines(text), [last], "{text}");
        let crlf = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        assert_eq!(lines(&crlf), [last], "{crlf}");
        let fenced = format!("$ kubectl get a\n```yaml\n{text}\n```\n");
        assert_eq!(lines(&fenced), [last + 2], "{fenced}");
    }
}

#[test]
fn a_secret_apart_from_its_name_is_found_in_a_broken_file_too() {
    for text in [
        "password:\n  abc",
        "password: >-\n  abc",
        "password: *star",
        "password: \"$up3r!\"",
        "- value: abc\n  name: DB_PASSWORD\n- name: MODE\n  value: fast",
        "- --password\n- abc",
        "password: abc\npassword: ''",
        "base: &word abc\npassword: *word",
        "kind: Secret\ndata:\n  a: eA==",
        "kind: SecretList\nitems:\n- {kind: Secret, data: {a: eA==}}",
    ] {
        assert_eq!(lines(text).len(), 1, "{text}");
        assert_eq!(lines(&format!("{text}\n\t[")).len(), 1, "broken {text}");
    }
    assert_eq!(lines("kind: SecretList\nitems:\n- data: {a: eA==}"), [3]);
}

#[test]
fn the_applied_manifest_is_searched_too() {
    let mut workspace = Workspace::default();
    let applied = r#"{"spec":{"env":[{"value":"abc","name":"DB_PASS"}]}}"#;
    let key = "kubectl.kubernetes.io/last-applied-configuration";
    workspace.set_file("a.yaml", format!("{key}: |\n  {applied}\n"));
    assert_eq!(Vec::from_iter(workspace.secret_values()), ["abc"]);
}

#[test]
fn a_script_is_searched_for_literals_and_not_for_names() {
    for script in [
        "if obj.spec.password == 'abc' then end",
        "if obj.data['api-key'] ~= [[abc]] then end",
        "-- password: abc",
        "local dsn = 'user=shop password=abc'",
    ] {
        assert_eq!(secrets(script, ""), [(1, "A password or key")], "{script}");
    }
    let harmless = "local secret = obj.spec.secret\nif secret == nil or obj.token ~= '' then\n\
        hs = {token=obj.a, message = 'Waiting for secret: ' .. secret:lower() .. '.'} end\n\
        -- local password = obj.spec.password";
    assert_eq!(secrets(harmless, ""), []);
}

#[test]
fn what_only_speaks_of_secrets_is_none() {
    for text in [
        "tlsSecret: shop-tls",
        "existingSecret: shop-db",
        "secretName: shop1-db",
        "topologyKey: topology.kubernetes.io/zone",
        "serverSecretVersion: '19753'",
        "password_encryption: scram-sha-256",
        "APP_CREDENTIALS: /run/secrets/app.json",
        "tokenTTL: 8760h0m0s",
        "password: '{{ .password }}'",
        "password: $(DB_PASSWORD)",
        "password: $DB_PASSWORD",
        "clientSecret: $dex.github.clientSecret",
        "password: <your password>",
        "password: '****'",
        "password: ''",
        "secret: {name: shop, key: tls.crt}",
        "data: [{secretKey: shop, remoteRef: {key: shop/db}}]",
        "args: [--password-file, /etc/shop, --token, $(TOKEN), --user, '1000:1000']",
        "message: 'cannot get secret: context deadline exceeded'",
        "kind: Secret\ndata: {tls.key: '', tls.crt: redacted}",
        "fieldsV1: {'f:password': {}, 'f:kubectl.kubernetes.io/last-applied-configuration': {}}",
    ] {
        assert_eq!(secrets("", text), [], "{text}");
    }
}

#[test]
fn a_file_in_utf_16_is_searched() {
    let mut workspace = Workspace::default();
    let units = "\u{feff}kind: A\npassword: abc\n".encode_utf16();
    workspace.set_file("a.yaml", Vec::from_iter(units.flat_map(u16::to_le_bytes)));
    assert_eq!(workspace.secrets()[0].line, 2);
}

#[test]
fn no_text_makes_the_search_fail() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let mut text: Vec<char> = random.choice(NAMED).unwrap().chars().collect();
        for _ in 0..3 {
            let odd = random.choice(
                "é😀\u{feff}\u{85}\r\n\t\"':=|&*[{\\"
                    .chars()
                    .collect::<Vec<_>>(),
            );
            text.insert(random.usize(..=text.len()), odd.unwrap());
        }
        let text = format!("{}\n...\npassword: abc", String::from_iter(text));
        assert!(!secrets(&text, &text).is_empty(), "{text}");
    }
}
