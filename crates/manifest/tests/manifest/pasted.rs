//! Resources with whatever was copied along with them.

use healthpad_manifest::{Diagnostic, first_document, resources};

const A: &str = "apiVersion: v1\nkind: A\nnotes: |\n  ```\n  $ kubectl get x\n  ```\n";
const B: &str = "apiVersion: v1\nkind: B\n";

fn values(text: &str) -> Vec<Result<serde_json::Value, Diagnostic>> {
    resources(text)
        .map(|resource| Ok(resource?.value().clone()))
        .collect()
}

#[test]
fn wrapping_changes_nothing() {
    let clean = format!("{A}---\n{B}");
    let indented: String = clean.lines().map(|line| format!("    {line}\n")).collect();
    let json =
        serde_json::to_string_pretty(&values(&clean).into_iter().flatten().collect::<Vec<_>>())
            .unwrap();
    for text in [
        format!("$ kubectl get a -o yaml\n{A}$ kubectl get b -o yaml\n{B}$"),
        format!("me@host:~/app$ k get all -o yaml\n{clean}me@host:~/app$ \n"),
        format!("PS C:\\Users\\me> kubectl get all -o yaml\n{clean}"),
        format!("➜  app git:(main) kubectl get all -o yaml\n{clean}"),
        format!(
            "It is stuck: why?\n\n```yaml\n{A}```\nThe script:\n```lua\nreturn {{}}\n```\nand\n~~~\n{B}~~~\nThanks!"
        ),
        format!("{clean}```\n"),
        format!("```{}```", clean.trim_end()),
        format!("```{clean}```"),
        format!("Look:\n```yaml\n{}``` \nWhy?", clean.trim_end()),
        format!("```{A}```\nand\n```{}```\n", B.trim_end()),
        format!("```{A}```\n```{{\"apiVersion\":\"v1\",\"kind\":\"B\"}}```"),
        format!("Our cluster\n===========\n\n{clean}"),
        format!("Here is what I get:\n{indented}"),
        format!("$ kubectl get all -o json | jq .items\n{json}\n"),
        indented,
    ] {
        assert_eq!(values(&text), values(&clean), "{text}");
        assert_eq!(
            values(&format!("\u{feff}{}", text.replace('\n', "\r\n"))),
            values(&clean),
            "{text}"
        );
    }
}

#[test]
fn a_broken_document_keeps_its_line_and_spoils_no_other() {
    let found = values(&format!(
        "```\n$ kubectl get all\n{B}---\nkind: [\n---\n{B}```"
    ));
    assert!(found[0].is_ok() && found[2].is_ok());
    assert_eq!(found[1].clone().unwrap_err().location.unwrap().line, 6);
}

#[test]
fn a_key_that_lost_its_colon_is_not_taken_for_a_title() {
    for text in ["apiVersion v1\nkind: A\n", "configs\n  cm: {}\n"] {
        assert!(values(text)[0].is_err(), "{text}");
    }
}

#[test]
fn a_file_for_kubernetes_gets_no_such_leave() {
    assert!(first_document(&format!("```\n{B}```\n")).is_err());
}

#[test]
fn backticks_in_a_value_stay() {
    for value in ["a```", "a ```b```"] {
        let clean = format!("{B}note: {value}\n");
        assert_eq!(values(&clean)[0].as_ref().unwrap()["note"], value);
        assert_eq!(values(&format!("```\n{clean}```")), values(&clean));
    }
}

#[test]
fn what_kubectl_describes_is_refused() {
    let head = "Name:         web\nNamespace:    shop\nLabels:       <none>\n";
    for rest in [
        "API Version:  a.io/v1\nKind:         A\nStatus:\n  Phase:  Up\n",
        "Annotations:  a.io/revision: 1\nReplicas:     2 desired | 2 updated\n",
    ] {
        let error = values(&format!("{head}{rest}")).remove(0).unwrap_err();
        assert!(error.message.contains("kubectl describe"), "{error}");
    }
    assert!(values(&format!("{head}{B}"))[0].is_ok());
}
