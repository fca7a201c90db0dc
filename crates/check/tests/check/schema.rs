use healthpad_check::schema::{Place, Schema, defined_types};
use healthpad_manifest::{Path, Step};
use serde_json::{Value, json};

const OVEN_CRD: &str = include_str!("oven_crd.yaml");

fn oven(version: &str) -> Value {
    json!({ "apiVersion": format!("bakery.example.com/{version}"), "kind": "Oven" })
}

fn path(steps: Value) -> Path {
    let step = |step: &Value| match step.as_str() {
        Some(key) => Step::Key(key.into()),
        None => Step::Index(step.as_u64().unwrap() as usize),
    };
    Path(steps.as_array().unwrap().iter().map(step).collect())
}

#[test]
fn the_version_is_that_of_the_resource() {
    let hot = path(json!(["status", "hot"]));
    let has_hot = |version| {
        let schema = Schema::of(OVEN_CRD, &oven(version)).unwrap();
        schema.field(&hot).is_some()
    };
    assert!(has_hot("v1alpha1"));
    assert!(!has_hot("v1"));
}

#[test]
fn fields_have_types_enums_and_guarantees() {
    let schema = Schema::of(OVEN_CRD, &oven("v1")).unwrap();
    let field = |steps| schema.field(&path(steps)).unwrap();
    let celsius = field(json!(["spec", "celsius"]));
    assert_eq!(celsius.description(), Some("The heat to reach."));
    assert!(celsius.is_always_set());
    assert!(field(json!(["spec", "trays"])).is_always_set());
    assert!(!field(json!(["spec", "paused"])).is_always_set());
    assert!(field(json!(["status", "shelves", 7, "name"])).is_always_set());
    let load = field(json!(["status", "shelves", 0, "load"]));
    assert_eq!(load.type_name(), "integer or string");
    assert_eq!(
        field(json!(["spec", "timers", "any"])).type_name(),
        "string"
    );
    let phases: Vec<_> = field(json!(["status", "phase"])).allowed().collect();
    assert_eq!(phases, ["Heating", "Ready", "Failed"]);
}

#[test]
fn a_path_is_undeclared_only_where_the_api_server_prunes() {
    let schema = Schema::of(OVEN_CRD, &oven("v1")).unwrap();
    for free in [
        json!(["metadata", "name"]),
        json!(["spec", "extras", "a", 0]),
    ] {
        assert_eq!(schema.at(&path(free)), Place::Free);
    }
    let Place::Undeclared {
        parent,
        known_steps,
    } = schema.at(&path(json!(["status", "phaze", "x"])))
    else {
        panic!("`phaze` is not declared");
    };
    assert_eq!(known_steps, 1);
    assert!(parent.fields().any(|(name, _)| name == "phase"));
}

#[test]
fn the_old_form_shares_one_schema_and_keeps_unknown_fields() {
    let text = "apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
spec:
  group: bakery.example.com
  version: v1
  names: {kind: Oven}
  validation: {openAPIV3Schema: {properties: {spec: {type: object}}}}";
    let schema = Schema::of(text, &oven("v1")).unwrap();
    assert!(schema.field(&path(json!(["spec"]))).is_some());
    assert_eq!(schema.at(&path(json!(["spec", "other"]))), Place::Free);
}

#[test]
fn a_crd_that_does_not_fit_says_why() {
    let refusal = |text, resource| Schema::of(text, &resource).unwrap_err().message;
    assert_eq!(
        refusal(OVEN_CRD, oven("v2")),
        "The CRD has no version `v2`, only `v1alpha1`, `v1`."
    );
    assert_eq!(
        refusal(OVEN_CRD, json!({ "apiVersion": "v1", "kind": "Pod" })),
        "The CRD defines `bakery.example.com/Oven`, but the resource is a `Pod`."
    );
    assert!(refusal("kind: Pod", oven("v1")).contains("no CustomResourceDefinition"));
}

#[test]
fn a_text_of_crds_is_recognised() {
    assert_eq!(defined_types(OVEN_CRD), ["bakery.example.com/Oven"]);
    assert!(defined_types(&format!("{OVEN_CRD}---\nkind: Oven\n")).is_empty());
    assert!(defined_types("").is_empty());
}
