//! IP addresses and CIDR ranges.

use std::net::{IpAddr, Ipv4Addr};

use healthpad_manifest::go;
use ipnet::IpNet;

use super::{Content, content};
use crate::digits::{is_digits, split_digits};
use crate::library::{Function, function};
use crate::machine::Outcome;
use crate::value::Value;

pub const FUNCTIONS: &[Function] = &[
    function(&["ip(string) -> IP"], |_, args| {
        Ok(Content::Ip(ip(args[0].text())?).made_from(&args[0]))
    }),
    function(&["isIP(string) -> bool"], |_, args| {
        Ok(ip(args[0].text()).is_ok().into())
    }),
    function(&["ip.isCanonical(string) -> bool"], |_, args| {
        Ok((ip(args[0].text())?.to_string() == args[0].text()).into())
    }),
    function(&["string(IP) -> string"], |_, args| {
        Ok(content!(&args[0], Ip).to_string().into())
    }),
    function(&["IP::family() -> int"], |_, args| {
        Ok(Value::Int(if content!(&args[0], Ip).is_ipv4() {
            4
        } else {
            6
        }))
    }),
    function(&["IP::isUnspecified() -> bool"], |_, args| {
        test(args, IpAddr::is_unspecified)
    }),
    function(&["IP::isLoopback() -> bool"], |_, args| {
        test(args, IpAddr::is_loopback)
    }),
    function(&["IP::isLinkLocalUnicast() -> bool"], |_, args| {
        test(args, is_link_local)
    }),
    function(&["IP::isLinkLocalMulticast() -> bool"], |_, args| {
        test(args, |address| match address {
            IpAddr::V4(v4) => v4.octets().starts_with(&[224, 0, 0]),
            IpAddr::V6(v6) => v6.segments()[0] & 0xff0f == 0xff02,
        })
    }),
    function(&["IP::isGlobalUnicast() -> bool"], |_, args| {
        test(args, |address| {
            let is_special =
                address.is_unspecified() || address.is_loopback() || address.is_multicast();
            !is_special && !is_link_local(address) && *address != Ipv4Addr::BROADCAST
        })
    }),
    function(&["cidr(string) -> CIDR"], |_, args| {
        Ok(Content::Cidr(range(&args[0])?).made_from(&args[0]))
    }),
    function(&["isCIDR(string) -> bool"], |_, args| {
        Ok(range(&args[0]).is_ok().into())
    }),
    function(&["string(CIDR) -> string"], |_, args| {
        Ok(range(&args[0])?.to_string().into())
    }),
    function(
        &[
            "CIDR::containsIP(string) -> bool",
            "CIDR::containsIP(IP) -> bool",
        ],
        |_, args| {
            let address = match &args[1] {
                // Kubernetes drops the cause here.
                Value::String(text) => ip(text).or(Err("no such overload"))?,
                other => *content!(other, Ip),
            };
            Ok(range(&args[0])?.contains(&address).into())
        },
    ),
    function(
        &[
            "CIDR::containsCIDR(string) -> bool",
            "CIDR::containsCIDR(CIDR) -> bool",
        ],
        |_, args| Ok(range(&args[0])?.contains(&range(&args[1])?).into()),
    ),
    function(&["CIDR::ip() -> IP"], |_, args| {
        Ok(Content::Ip(range(&args[0])?.addr()).made_from(&args[0]))
    }),
    function(&["CIDR::masked() -> CIDR"], |_, args| {
        Ok(Content::Cidr(range(&args[0])?.trunc()).made_from(&args[0]))
    }),
    function(&["CIDR::prefixLength() -> int"], |_, args| {
        Ok(Value::Int(range(&args[0])?.prefix_len().into()))
    }),
];

fn test(args: &[Value], passes: fn(&IpAddr) -> bool) -> Outcome {
    Ok(passes(content!(&args[0], Ip)).into())
}

fn is_link_local(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => v4.is_link_local(),
        IpAddr::V6(v6) => v6.is_unicast_link_local(),
    }
}

fn ip(text: &str) -> Result<IpAddr, String> {
    let quoted = go::quoted(text);
    if text
        .split_once('%')
        .is_some_and(|(before, _)| matches!(before.parse(), Ok(IpAddr::V6(_))))
    {
        return Err(format!(
            "IP address {quoted} with zone value is not allowed"
        ));
    }
    let parsed = address(text).map_err(|cause| {
        format!("IP Address {quoted} parse error during conversion from string: {cause}")
    })?;
    unmapped(parsed, text)
}

/// A range, or the text of one.
fn range(value: &Value) -> Outcome<IpNet> {
    const FAILED: &str = "network address parse error during conversion from string";
    let Value::String(text) = value else {
        return Ok(*content!(value, Cidr));
    };
    let network = prefix(text).map_err(|cause| {
        format!(
            "{FAILED}: {FAILED}: netip.ParsePrefix({}): {cause}",
            go::quoted(text)
        )
    })?;
    unmapped(network.addr(), text).map_err(|cause| format!("{FAILED}: {cause}"))?;
    Ok(network)
}

fn prefix(text: &str) -> Result<IpNet, String> {
    let (start, bits) = text.rsplit_once('/').ok_or("no '/'")?;
    let start = address(start)?;
    if !is_digits(bits) || (bits.starts_with('0') && bits != "0") {
        return Err(format!("bad bits after slash: {}", go::quoted(bits)));
    }
    let network = bits
        .parse()
        .ok()
        .and_then(|bits| IpNet::new(start, bits).ok());
    network.ok_or("prefix length out of range".into())
}

fn unmapped(address: IpAddr, text: &str) -> Result<IpAddr, String> {
    match address == address.to_canonical() {
        true => Ok(address),
        false => Err(format!(
            "IPv4-mapped IPv6 address {} is not allowed",
            go::quoted(text)
        )),
    }
}

pub(super) fn address(text: &str) -> Result<IpAddr, String> {
    text.parse().map_err(|_| {
        let is_v4 = text.contains('.') && !text.contains(':');
        let cause = if is_v4 {
            ipv4_mistake(text)
        } else {
            "unable to parse IP".into()
        };
        format!("ParseAddr({}): {cause}", go::quoted(text))
    })
}

/// Go's words for what is wrong with an address that does not parse.
fn ipv4_mistake(text: &str) -> String {
    let mut rest = text;
    for _ in 0..4 {
        let (field, after) = split_digits(rest);
        return match after {
            _ if field.len() > 1 && field.starts_with('0') => {
                "IPv4 field has octet with leading zero".into()
            }
            _ if !field.is_empty() && field.parse::<u8>().is_err() => {
                "IPv4 field has value >255".into()
            }
            "" => "IPv4 address too short".into(),
            _ if !after.starts_with('.') => {
                format!("unexpected character (at {})", go::quoted(after))
            }
            _ if field.is_empty() || after == "." => format!(
                "IPv4 field must have at least one digit (at {})",
                go::quoted(after)
            ),
            _ => {
                rest = &after[1..];
                continue;
            }
        };
    }
    "IPv4 address too long".into()
}
