//! The list at `status.conditions`.

use super::decision::{Decision, OrDecided, Status, decide};
use super::field::Field;
use super::strict::{Type, converted};

/// One wrong type anywhere in the list is an error, even in a condition that no rule looks for.
pub(super) fn check_types(top: &Field) -> OrDecided {
    const KEYS: [(&str, &str); 4] = [
        ("type", "string"),
        ("status", "v1.ConditionStatus"),
        ("reason", "string"),
        ("message", "string"),
    ];
    converted(&top.at("status"), Type::Map, "")?;
    converted(&list(top), Type::List, "")?;
    for condition in list(top).items() {
        converted(&condition, Type::Map, "")?;
        for (key, go_name) in KEYS {
            converted(&condition.at(key), Type::Text, go_name)?;
        }
    }
    Ok(())
}

pub(super) fn list<'a>(top: &Field<'a>) -> Field<'a> {
    top.at("status.conditions")
}

/// The conditions of these types, each after its type. Their order counts: the first to fit decides.
pub(super) fn of_types<'a>(top: &Field<'a>, types: &[&str]) -> Vec<(&'a str, Field<'a>)> {
    let with_type = |condition: Field<'a>| (condition.at("type").text(), condition);
    let all = list(top).items().into_iter().map(with_type);
    all.filter(|(name, _)| types.contains(name)).collect()
}

/// The first condition of one of these types that has this status, after its type.
pub(super) fn first<'a>(
    top: &Field<'a>,
    types: &[&str],
    status: &str,
) -> Option<(&'a str, Field<'a>)> {
    let mut candidates = of_types(top, types).into_iter();
    candidates.find(|(_, condition)| condition.at("status").text() == status)
}

/// The `status` of a true condition of this type, or else the place where one is lacking.
pub(super) fn true_status<'a>(top: &Field<'a>, name: &str) -> Result<Field<'a>, Field<'a>> {
    let mut lacking = list(top);
    for (_, condition) in of_types(top, &[name]) {
        lacking = condition.at("status");
        if lacking.text() == "True" {
            return Ok(lacking);
        }
    }
    Err(lacking)
}

/// A decision whose message is the condition's own.
pub(super) fn quote(status: Status, condition: &Field, why: &str) -> Decision {
    let fields = [&condition.at("type"), &condition.at("status")];
    decide(status, condition.at("message").text(), why, &fields)
}
