//! How the lookup came to a resource's check.

use healthpad_ide::{Candidate, NearMiss, Origin, Provenance, Route};
use serde_json::{Value, json};

use crate::render::{block, placed};

/// The check that won, those that it shadows, and those that came close.
pub fn for_people(route: &Route) -> String {
    let is_random = !route.rivals().is_empty();
    let line = |(index, candidate): (usize, &Candidate)| {
        let label = match index {
            0 => "check: ",
            _ if is_random && candidate.origin == Origin::Wildcard => "or: ",
            _ => "shadows: ",
        };
        block(label, &candidate.label())
    };
    let lines: String = route.candidates.iter().enumerate().map(line).collect();
    lines + &warnings(route, true)
}

pub fn warnings(route: &Route, with_minor: bool) -> String {
    let mut text = block("warning: ", route.overlap.as_deref().unwrap_or_default());
    let misses = route.near_misses.iter();
    for miss in misses.filter(|miss| miss.is_serious || with_minor) {
        text += &(block("near miss: ", &placed(&miss.cause)) + &block("fix: ", &miss.fix));
    }
    text
}

pub fn for_programs(provenance: &Provenance) -> Value {
    let near_miss = |miss: &NearMiss| {
        json!({
            "key": miss.key,
            "file": miss.cause.file,
            "line": miss.cause.line(),
            "message": miss.cause.message,
            "fix": miss.fix,
        })
    };
    let route = &provenance.route;
    json!({
        "catalog": route.catalog,
        "check": route.winner(),
        "shadowed": route.candidates.get(1..).unwrap_or_default(),
        "random": !route.rivals().is_empty(),
        "nearMisses": Value::from_iter(route.near_misses.iter().map(near_miss)),
        "leftOut": provenance.left_out,
    })
}
