//! The CEL libraries of Kubernetes' API server.

pub mod formats;
pub mod lists;
pub mod network;
pub mod quantity;
pub mod url;
pub mod version;

use std::cmp::Ordering;
use std::fmt;
use std::net::IpAddr;
use std::rc::Rc;

use healthpad_manifest::go;
use ipnet::IpNet;

use crate::library::{Function, function};
use crate::machine::{Failure, Outcome};
use crate::value::Value;

/// A value that only its library can look into.
#[derive(Debug)]
pub struct Opaque {
    content: Content,
    pub weight: u64,
}

#[derive(Debug, PartialEq)]
enum Content {
    Quantity(quantity::Quantity),
    Url(url::Url),
    Ip(IpAddr),
    Cidr(IpNet),
    Version(semver::Version),
    Format(&'static str),
}

impl Content {
    /// It weighs what the value that it was made from does, and a little more.
    fn made_from(self, source: &Value) -> Value {
        const OWN_WEIGHT: u64 = 24;
        Value::Opaque(Rc::new(Opaque {
            content: self,
            weight: source.weight().max(OWN_WEIGHT),
        }))
    }
}

/// The content of an argument that the signature says is of this kind.
macro_rules! content {
    ($value:expr, $kind:ident) => {
        match super::content_of($value) {
            Some(Content::$kind(content)) => content,
            _ => return Err(crate::machine::Failure::no_overload(&[$value])),
        }
    };
}
use content;

fn content_of(value: &Value) -> Option<&Content> {
    match value {
        Value::Opaque(opaque) => Some(&opaque.content),
        _ => None,
    }
}

pub const COMPARISONS: &[Function] = &[
    function(
        &[
            "Quantity::isGreaterThan(Quantity) -> bool",
            "Semver::isGreaterThan(Semver) -> bool",
        ],
        |_, args| Ok(order(args)?.is_gt().into()),
    ),
    function(
        &[
            "Quantity::isLessThan(Quantity) -> bool",
            "Semver::isLessThan(Semver) -> bool",
        ],
        |_, args| Ok(order(args)?.is_lt().into()),
    ),
    function(
        &[
            "Quantity::compareTo(Quantity) -> int",
            "Semver::compareTo(Semver) -> int",
        ],
        |_, args| Ok(Value::Int(order(args)? as i64)),
    ),
];

/// Of two quantities or two versions.
fn order(args: &[Value]) -> Outcome<Ordering> {
    match (content_of(&args[0]), content_of(&args[1])) {
        (Some(Content::Quantity(a)), Some(Content::Quantity(b))) => Ok(a.order(b)),
        (Some(Content::Version(a)), Some(Content::Version(b))) => Ok(a.cmp_precedence(b)),
        _ => Err(Failure::no_overload(&Vec::from_iter(args))),
    }
}

impl Opaque {
    pub const QUANTITY: &str = "kubernetes.Quantity";
    pub const URL: &str = "kubernetes.URL";
    pub const IP: &str = "net.IP";
    pub const CIDR: &str = "net.CIDR";
    pub const SEMVER: &str = "kubernetes.Semver";
    pub const FORMAT: &str = "kubernetes.NamedFormat";

    pub fn equals(&self, other: &Opaque) -> bool {
        match (&self.content, &other.content) {
            (Content::Quantity(a), Content::Quantity(b)) => a.order(b).is_eq(),
            (Content::Version(a), Content::Version(b)) => a.cmp_precedence(b).is_eq(),
            (a, b) => a == b,
        }
    }

    pub fn type_name(&self) -> &'static str {
        self.names().0
    }

    pub fn go_type(&self) -> &'static str {
        self.names().1
    }

    fn names(&self) -> (&'static str, &'static str) {
        match self.content {
            Content::Quantity(_) => (Opaque::QUANTITY, "*resource.Quantity"),
            Content::Url(_) => (Opaque::URL, "*url.URL"),
            Content::Ip(_) => (Opaque::IP, "netip.Addr"),
            Content::Cidr(_) => (Opaque::CIDR, "netip.Prefix"),
            Content::Version(_) => (Opaque::SEMVER, "semver.Version"),
            Content::Format(_) => (Opaque::FORMAT, "cel.Format"),
        }
    }
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.content {
            Content::Quantity(quantity) => write!(f, "quantity(\"{quantity}\")"),
            Content::Url(url) => write!(f, "url({})", go::quoted(&url.text)),
            Content::Ip(address) => write!(f, "ip(\"{address}\")"),
            Content::Cidr(network) => write!(f, "cidr(\"{network}\")"),
            Content::Version(version) => write!(f, "semver(\"{version}\")"),
            Content::Format(name) => write!(f, "format.{name}()"),
        }
    }
}
