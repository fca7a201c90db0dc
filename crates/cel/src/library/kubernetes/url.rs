//! URLs as Go splits them. It accepts a bare path and spaces, and normalises nothing, so neither
//! a browser's parser nor a strict one gives the same answers.

use std::collections::BTreeMap;

use healthpad_manifest::go;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::{Content, content};
use crate::digits::has_only_digits;
use crate::library::{Function, function};
use crate::machine::{Context, Outcome};
use crate::value::{Key, Map, Value};

pub const FUNCTIONS: &[Function] = &[
    function(&["url(string) -> URL"], |_, args| {
        let text = args[0].text();
        let without_fragment = text.split('#').next().unwrap_or_default();
        let url = request(text).and_then(|_| split(without_fragment, true));
        let url =
            url.map_err(|cause| format!("URL parse error during conversion from string: {cause}"))?;
        Ok(Content::Url(Url {
            text: text.into(),
            ..url
        })
        .made_from(&args[0]))
    }),
    function(&["isURL(string) -> bool"], |_, args| {
        Ok(request(args[0].text()).is_ok().into())
    }),
    function(&["URL::getScheme() -> string"], |_, args| {
        Ok(content!(&args[0], Url).scheme.as_str().into())
    }),
    function(&["URL::getHost() -> string"], |_, args| {
        Ok(content!(&args[0], Url).host.as_str().into())
    }),
    function(&["URL::getHostname() -> string"], |_, args| {
        Ok(host_and_port(&content!(&args[0], Url).host)
            .0
            .trim_matches(['[', ']'])
            .into())
    }),
    function(&["URL::getPort() -> string"], |_, args| {
        Ok(host_and_port(&content!(&args[0], Url).host).1.into())
    }),
    function(&["URL::getEscapedPath() -> string"], |_, args| {
        Ok(escaped(&content!(&args[0], Url).path).into())
    }),
    function(&["URL::getQuery() -> map(string, list(string))"], query),
];

#[derive(Debug, Default, PartialEq)]
pub struct Url {
    pub text: String,
    scheme: String,
    host: String,
    path: String,
    query: String,
}

/// An absolute URL or an absolute path, as in an HTTP request.
pub fn request(text: &str) -> Result<Url, String> {
    split(text, false)
}

fn split(text: &str, may_lack_scheme: bool) -> Result<Url, String> {
    parts(text, may_lack_scheme).map_err(|cause| format!("parse {}: {cause}", go::quoted(text)))
}

fn parts(text: &str, may_lack_scheme: bool) -> Result<Url, String> {
    match text {
        "" => return Err("empty url".into()),
        "*" => {
            return Ok(Url {
                path: text.into(),
                ..Url::default()
            });
        }
        _ if text.contains(|c: char| c.is_ascii_control()) => {
            return Err("net/url: invalid control character in URL".into());
        }
        _ if text.starts_with(':') => return Err("missing protocol scheme".into()),
        _ => {}
    }
    let is_scheme = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic()) && only(word, "+-.").is_ok()
    };
    let (scheme, rest) = text
        .split_once(':')
        .filter(|(scheme, _)| is_scheme(scheme))
        .unwrap_or(("", text));
    let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let mut host = String::new();
    if !path.starts_with('/') {
        if scheme.is_empty() {
            return Err("invalid URI for request".into());
        }
        path = "";
    } else if let Some(rest) = path.strip_prefix("//")
        && (!scheme.is_empty() || (may_lack_scheme && !rest.starts_with('/')))
    {
        let authority;
        (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        host = host_of(authority)?;
    }
    decode(path)?;
    Ok(Url {
        text: String::new(),
        scheme: scheme.to_ascii_lowercase(),
        host,
        path: path.into(),
        query: query.into(),
    })
}

fn host_of(authority: &str) -> Result<String, String> {
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let after_name = match host.strip_prefix('[') {
        Some(rest) => rest.rsplit_once(']').ok_or("missing ']' in host")?.1,
        None => host.rfind(':').map_or("", |colon| &host[colon..]),
    };
    let is_port = after_name.strip_prefix(':').is_some_and(has_only_digits);
    if !after_name.is_empty() && !is_port {
        return Err(format!(
            "invalid port {} after host",
            go::quoted(after_name)
        ));
    }
    let ascii: String = host.chars().filter(char::is_ascii).collect();
    only(&ascii, "-_.~!$&'()*+,;=:[]<>\"%").map_err(|c| {
        format!(
            "invalid character {} in host name",
            go::quoted(&c.to_string())
        )
    })?;
    let decoded = decode(host)?;
    if let Some(literal) = decoded.strip_prefix('[') {
        let address = literal.split([']', '%']).next().unwrap_or_default();
        if super::network::address(address)
            .map_err(|cause| format!("invalid host: {cause}"))?
            .is_ipv4()
        {
            return Err("invalid IP-literal".into());
        }
    }
    only(user, "-._:~!$&'()*+,;=%@").or(Err("net/url: invalid userinfo"))?;
    decode(user).map(|_| decoded)
}

/// The first character that is neither a letter, a digit nor one of the marks.
fn only(text: &str, marks: &str) -> Result<(), char> {
    text.chars()
        .find(|c| !c.is_ascii_alphanumeric() && !marks.contains(*c))
        .map_or(Ok(()), Err)
}

fn decode(text: &str) -> Result<String, String> {
    for (at, _) in text.match_indices('%') {
        let escape = &text[at..text.ceil_char_boundary(at + 3)];
        if escape.len() < 3 || !escape[1..].bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(format!("invalid URL escape {}", go::quoted(escape)));
        }
    }
    Ok(percent_decode_str(text).decode_utf8_lossy().into())
}

fn host_and_port(host: &str) -> (&str, &str) {
    let is_port = |(_, port): &(_, &str)| has_only_digits(port);
    host.rsplit_once(':').filter(is_port).unwrap_or((host, ""))
}

/// The path as written if that is a valid encoding, and otherwise encoded afresh.
fn escaped(path: &str) -> String {
    const ESCAPED: &AsciiSet = &{
        let (mut set, mut kept) = (NON_ALPHANUMERIC.remove(b'/'), b"-_.~$&+,:;=@".as_slice());
        while let [mark, rest @ ..] = kept {
            (set, kept) = (set.remove(*mark), rest);
        }
        set
    };
    if only(path, "-_.~$&+,/:;=@!'()*[]%").is_ok() {
        return path.into();
    }
    percent_encode(&Vec::from_iter(percent_decode_str(path)), ESCAPED).to_string()
}

fn query(context: &mut Context, args: &[Value]) -> Outcome {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for pair in content!(&args[0], Url)
        .query
        .split('&')
        .filter(|pair| !pair.is_empty() && !pair.contains(';'))
    {
        context.work(32)?;
        let pair = pair.replace('+', " ");
        let (name, value) = pair.split_once('=').unwrap_or((&pair, ""));
        if let (Ok(name), Ok(value)) = (decode(name), decode(value)) {
            values
                .entry(Key::String(name.into()))
                .or_default()
                .push(value.into());
        }
    }
    Ok(Map::value(
        values
            .into_iter()
            .map(|(name, values)| (name, Value::list(values)))
            .collect(),
        None,
    ))
}
