//! What a CustomResourceDefinition says about the fields of its resources.

use healthpad_manifest::{Diagnostic, Identity, Path, Step, resources};
use serde_json::{Value, json};

use crate::vocabulary::items;
use crate::{FieldPath, Key};

pub const CRD_TYPE: &str = "apiextensions.k8s.io/CustomResourceDefinition";

/// The schema of one version of a CustomResourceDefinition.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub group: String,
    pub kind: String,
    pub version: String,
    root: Value,
    /// The JSON paths of the columns that `kubectl get` prints.
    columns: Vec<String>,
}

/// What a schema says of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place<'a> {
    Declared(Field<'a>),
    /// Anything may stand here, as in `metadata` or below `x-kubernetes-preserve-unknown-fields`.
    Free,
    /// The API server drops this field. The first `known_steps` of the path lead to `parent`.
    Undeclared {
        parent: Field<'a>,
        known_steps: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field<'a> {
    node: &'a Value,
    is_required: bool,
}

/// The CRDs of a text. There is at least one.
pub struct Definitions(Vec<Value>);

impl Definitions {
    /// Other resources are passed over, since an operator's install file has many.
    pub fn read(text: &str) -> Result<Definitions, Diagnostic> {
        let mut definitions = Vec::new();
        for document in resources(text) {
            definitions.extend(
                Some(document?.value())
                    .filter(|value| is_crd(value))
                    .cloned(),
            );
        }
        if definitions.is_empty() {
            return Err(Diagnostic::new(
                "This holds no CustomResourceDefinition. `kubectl get crd NAME -o yaml` prints one.",
            ));
        }
        Ok(Definitions(definitions))
    }

    /// The stored version of the only definition, or else of the one for this `group/Kind`.
    pub fn stored(&self, kind: Option<&str>) -> Option<Schema> {
        let is_meant = |it: &&Value| self.0.len() == 1 || Some(&*defined_type(it)) == kind;
        Schema::stored(self.0.iter().find(is_meant)?)
    }

    pub fn schema_of(&self, resource: &Value) -> Result<Schema, Diagnostic> {
        let wanted = Identity::of(resource);
        let Definitions(definitions) = self;
        let Some(definition) = definitions.iter().find(|definition| {
            let spec = &definition["spec"];
            spec["group"] == wanted.group && spec["names"]["kind"] == wanted.kind
        }) else {
            let (defined, wanted) = (defined_type(&definitions[0]), wanted.group_kind());
            let message = match definitions.len() {
                1 => format!("The CRD defines `{defined}`, but the resource is a `{wanted}`."),
                count => format!("None of the {count} CRDs defines `{wanted}`."),
            };
            return Err(Diagnostic::new(message));
        };
        let api_version = text_of(&resource["apiVersion"]);
        let version = api_version.rsplit('/').next().unwrap_or_default();
        let versions = versions(definition);
        if !versions.contains(&version) {
            let known = versions.join("`, `");
            let message = format!("The CRD has no version `{version}`, only `{known}`.");
            return Err(Diagnostic::new(message));
        }
        Ok(Schema::of_version(definition, version))
    }
}

impl Schema {
    /// The schema of `resource`, among the definitions in `text`.
    pub fn of(text: &str, resource: &Value) -> Result<Schema, Diagnostic> {
        Definitions::read(text)?.schema_of(resource)
    }

    /// The stored version of the one definition in `text`, for when there is no resource to go by.
    pub fn only(text: &str) -> Result<Schema, Diagnostic> {
        match Definitions::read(text)?.0.as_slice() {
            [definition] => Schema::stored(definition)
                .ok_or_else(|| Diagnostic::new("The CRD lists no version.")),
            all => Err(Diagnostic::new(format!(
                "This holds {} CRDs. Give only the one that the script is for.",
                all.len()
            ))),
        }
    }

    /// The version that a definition stores. None for any other kind of resource.
    pub fn stored(definition: &Value) -> Option<Schema> {
        let first = || versions(definition).first().copied();
        let stored = items(&definition["spec"]["versions"])
            .iter()
            .find(|version| version["storage"] == true)
            .and_then(|version| version["name"].as_str());
        let version = stored.or_else(first).filter(|_| is_crd(definition))?;
        Some(Schema::of_version(definition, version))
    }

    fn of_version(definition: &Value, name: &str) -> Schema {
        let spec = &definition["spec"];
        let version = items(&spec["versions"])
            .iter()
            .find(|version| version["name"] == name);
        let own = version.map(|version| &version["schema"]["openAPIV3Schema"]);
        let columns = version.into_iter().chain([spec]);
        let columns = columns.flat_map(|holder| items(&holder["additionalPrinterColumns"]).iter());
        let paths = columns.filter_map(|it| it["jsonPath"].as_str().or(it["JSONPath"].as_str()));
        // The old v1beta1 form may keep one schema for all versions, and prunes only on request.
        let shared = &spec["validation"]["openAPIV3Schema"];
        let root = own
            .into_iter()
            .chain([shared])
            .find(|root| root.is_object());
        let mut root = root.cloned().unwrap_or_else(|| json!({ PRESERVE: true }));
        let is_old_form = text_of(&definition["apiVersion"]).ends_with("/v1beta1");
        if spec["preserveUnknownFields"]
            .as_bool()
            .unwrap_or(is_old_form)
        {
            root[PRESERVE_ALL] = true.into();
        }
        root[EMBEDDED] = true.into();
        Schema {
            group: text_of(&spec["group"]).into(),
            kind: text_of(&spec["names"]["kind"]).into(),
            version: name.into(),
            root,
            columns: paths.map(String::from).collect(),
        }
    }

    /// The types of the conditions that `kubectl get` has a column for.
    pub fn listed_conditions(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|path| {
            let filter = path.strip_prefix(".status.conditions[?(@.type")?;
            filter.split(['"', '\'']).nth(1)
        })
    }

    pub fn root(&self) -> Field<'_> {
        Field {
            node: &self.root,
            is_required: true,
        }
    }

    /// Any index stands for all the items of its list.
    pub fn at(&self, path: &Path) -> Place<'_> {
        let mut parent = self.root();
        for (known_steps, step) in path.0.iter().enumerate() {
            if parent.node[EMBEDDED] == true && is_object_header(step) {
                return Place::Free;
            }
            parent = match parent.child(step) {
                Some(child) => child,
                None if parent.keeps_unknown() || self.root[PRESERVE_ALL] == true => {
                    return Place::Free;
                }
                None => {
                    return Place::Undeclared {
                        parent,
                        known_steps,
                    };
                }
            };
        }
        Place::Declared(parent)
    }

    /// A path of a check's text as one that [`Schema::at`] takes.
    pub fn concrete(&self, path: &FieldPath) -> Path {
        path.0.iter().fold(Path::default(), |so_far, key| {
            let is_list = || {
                self.field(&so_far)
                    .is_some_and(|field| field.type_name() == "array")
            };
            so_far.join(match key {
                Key::Name(name) => Step::Key(name.clone()),
                Key::Each if !is_list() => Step::Key(ANY_KEY.into()),
                Key::Each | Key::Position(_) => Step::Index(0),
            })
        })
    }

    /// The field at `path`, if the schema declares it.
    pub fn field(&self, path: &Path) -> Option<Field<'_>> {
        match self.at(path) {
            Place::Declared(field) => Some(field),
            Place::Free | Place::Undeclared { .. } => None,
        }
    }
}

/// No schema names such a field.
pub const ANY_KEY: &str = "*";

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
const EMBEDDED: &str = "x-kubernetes-embedded-resource";
/// The definition's own switch, which we note on the root. It holds at every depth.
const PRESERVE_ALL: &str = "preserveUnknownFields";

impl<'a> Field<'a> {
    /// `object`, `array`, `string`, `integer`, `number`, `boolean`, `integer or string` or `any`.
    pub fn type_name(self) -> &'a str {
        match self.node["type"].as_str() {
            Some(name) => name,
            None if self.node["x-kubernetes-int-or-string"] == true => "integer or string",
            None => "any",
        }
    }

    pub fn description(self) -> Option<&'a str> {
        self.node["description"].as_str()
    }

    /// The values of its `enum`, or none.
    pub fn allowed(self) -> impl Iterator<Item = &'a Value> {
        items(&self.node["enum"]).iter()
    }

    pub fn default(self) -> Option<&'a Value> {
        self.node.get("default")
    }

    /// Whether the API server sees to it that this field is there whenever its parent is.
    pub fn is_always_set(self) -> bool {
        (self.is_required || self.default().is_some()) && !self.is_nullable()
    }

    /// From any other field, the API server drops a null.
    pub(crate) fn is_nullable(self) -> bool {
        self.node["nullable"] == true
    }

    /// The fewest items that this list may have.
    pub(crate) fn min_items(self) -> u64 {
        self.node["minItems"].as_u64().unwrap_or(0)
    }

    /// The named fields of an object, in the order of the definition.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        let properties = self.node["properties"].as_object().into_iter().flatten();
        properties.map(move |(name, node)| (name.as_str(), self.named(name, node)))
    }

    /// What each value of a map is. None for an object with named fields.
    pub fn entries(self) -> Option<Field<'a>> {
        self.child(&Step::Key(ANY_KEY.into()))
    }

    pub fn child(self, step: &Step) -> Option<Field<'a>> {
        let unnamed = |node: &'a Value| {
            node.is_object().then_some(Field {
                node,
                is_required: false,
            })
        };
        match step {
            Step::Index(_) => unnamed(&self.node["items"]),
            Step::Key(name) => match self.node["properties"].get(name) {
                Some(node) => Some(self.named(name, node)),
                None => unnamed(&self.node["additionalProperties"]),
            },
        }
    }

    fn named(self, name: &str, node: &'a Value) -> Field<'a> {
        let is_required = items(&self.node["required"])
            .iter()
            .any(|required| required == name);
        Field { node, is_required }
    }

    fn keeps_unknown(self) -> bool {
        self.node[PRESERVE] == true || self.node["additionalProperties"] == true
    }
}

pub fn is_crd(resource: &Value) -> bool {
    Identity::of(resource).group_kind() == CRD_TYPE
}

/// The types that a text defines, as `group/Kind`. Empty unless it holds CRDs and nothing else.
pub fn defined_types(text: &str) -> Vec<String> {
    let defined = |document: Result<healthpad_manifest::Document, Diagnostic>| {
        let document = document.ok().filter(|document| is_crd(document.value()))?;
        Some(defined_type(document.value()))
    };
    let types: Option<_> = resources(text).map(defined).collect();
    types.unwrap_or_default()
}

/// As `group/Kind`.
pub fn defined_type(definition: &Value) -> String {
    let spec = &definition["spec"];
    let (group, kind) = (text_of(&spec["group"]), text_of(&spec["names"]["kind"]));
    format!("{group}/{kind}")
}

fn versions(definition: &Value) -> Vec<&str> {
    let spec = &definition["spec"];
    let listed = items(&spec["versions"])
        .iter()
        .filter_map(|version| version["name"].as_str());
    let mut names: Vec<_> = listed.collect();
    names.extend(spec["version"].as_str().filter(|_| names.is_empty()));
    names
}

fn is_object_header(step: &Step) -> bool {
    matches!(step, Step::Key(key) if ["apiVersion", "kind", "metadata"].contains(&key.as_str()))
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
