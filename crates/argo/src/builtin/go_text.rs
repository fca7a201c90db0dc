//! The words in which Go and Kubernetes refuse a value.

use healthpad_manifest::go::quoted;
use jiff::civil::Date;

pub(super) fn json_syntax_error(json: &str, error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "unexpected end of JSON input".into();
    }
    let before = json
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let at = (before.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
    let found = json
        .as_bytes()
        .get(at)
        .map_or(' ', |&byte| char::from(byte));
    let cause = error.to_string();
    let context = match cause.split(" at line").next().unwrap_or_default() {
        "expected `:`" => "after object key".into(),
        "expected `,` or `}`" => "after object key:value pair".into(),
        "expected `,` or `]`" => "after array element".into(),
        "trailing characters" => "after top-level value".into(),
        "invalid escape" => "in string escape code".into(),
        "invalid number" => "in numeric literal".into(),
        "key must be a string" => "looking for beginning of object key string".into(),
        "trailing comma" if found == '}' => "looking for beginning of object key string".into(),
        "expected ident" => unfinished_word(&json.as_bytes()[..at.min(json.len())]),
        cause if cause.starts_with("control character") => "in string literal".into(),
        _ => "looking for beginning of value".into(),
    };
    let shown = match found {
        '\'' => "\\'".into(),
        '"' => "\"".into(),
        _ => {
            let quoted = quoted(&found.to_string()).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        }
    };
    format!("invalid character '{shown}' {context}")
}

fn unfinished_word(before: &[u8]) -> String {
    let length = before
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_lowercase())
        .count();
    let begun = &before[before.len() - length..];
    let word = ["true", "false"]
        .into_iter()
        .find(|word| word.as_bytes().starts_with(begun));
    let word = word.unwrap_or("null");
    format!(
        "in literal {word} (expecting '{}')",
        word.get(length..=length).unwrap_or_default()
    )
}

/// Why a text is not a quantity such as `500m` or `1Gi`.
pub(super) fn check_quantity(text: &str) -> Result<(), String> {
    fn after_digits(text: &str) -> &str {
        text.trim_start_matches(|c: char| c.is_ascii_digit())
    }
    fn after_sign(text: &str) -> &str {
        text.strip_prefix(['+', '-']).unwrap_or(text)
    }
    let text = text.trim_matches(' ');
    let suffix = after_digits(after_sign(text));
    let suffix = suffix.strip_prefix('.').map_or(suffix, after_digits);
    let exponent = suffix.trim_start_matches(|c| "eEinumkKMGTP".contains(c));
    if text.is_empty() || !after_digits(after_sign(exponent)).is_empty() {
        let pattern = "^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$";
        return Err(format!(
            "quantities must match the regular expression '{pattern}'"
        ));
    }
    let is_known = match suffix.as_bytes() {
        [] => true,
        [letter] => b"numkMGTPE".contains(letter),
        [letter, b'i'] => b"KMGTPE".contains(letter),
        [b'e' | b'E', ..] => suffix[1..].parse::<i64>().is_ok(),
        _ => false,
    };
    is_known
        .then_some(())
        .ok_or_else(|| "unable to parse quantity's suffix".into())
}

/// Why a text is not an RFC 3339 time.
pub(super) fn check_time(text: &str) -> Result<(), String> {
    let mut time = Time {
        whole: text,
        rest: text,
    };
    let year = time.number("2006", 4, "year", 0..=9999)?;
    time.literal("-")?;
    let month = time.number("01", 2, "month", 1..=12)?;
    time.literal("-")?;
    let day = time.number("02", 2, "day", 0..=99)?;
    time.literal("T")?;
    time.number("15", time.digits().clamp(1, 2), "hour", 0..=23)?;
    time.literal(":")?;
    time.number("04", 2, "minute", 0..=59)?;
    time.literal(":")?;
    time.number("05", 2, "second", 0..=59)?;
    if let [b'.' | b',', b'0'..=b'9', ..] = time.rest.as_bytes() {
        time.rest = time.rest[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    }
    time.zone()?;
    if !time.rest.is_empty() {
        return Err(time.refuse(&format!("extra text: {}", quoted(time.rest))));
    }
    let date = Date::new(year, month as i8, day as i8);
    date.map(drop).map_err(|_| time.refuse("day out of range"))
}

struct Time<'a> {
    whole: &'a str,
    rest: &'a str,
}

impl Time<'_> {
    fn digits(&self) -> usize {
        self.rest.bytes().take_while(u8::is_ascii_digit).count()
    }

    fn number(
        &mut self,
        layout: &str,
        width: usize,
        name: &str,
        range: std::ops::RangeInclusive<i16>,
    ) -> Result<i16, String> {
        if self.digits() < width {
            return Err(self.expected(layout));
        }
        let (digits, rest) = self.rest.split_at(width);
        self.rest = rest;
        let number = digits.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| self.refuse(&format!("{name} out of range")))
    }

    fn literal(&mut self, text: &str) -> Result<(), String> {
        self.rest = self
            .rest
            .strip_prefix(text)
            .ok_or_else(|| self.expected(text))?;
        Ok(())
    }

    fn zone(&mut self) -> Result<(), String> {
        let length = match self.rest.as_bytes() {
            [b'Z', ..] => 1,
            [b'+' | b'-', a, b, b':', c, d, ..]
                if [a, b, c, d].into_iter().all(u8::is_ascii_digit) =>
            {
                if [*c, *d] > *b"60" {
                    return Err(self.refuse("time zone offset minute out of range"));
                }
                if [*a, *b] > *b"24" {
                    return Err(self.refuse("time zone offset hour out of range"));
                }
                6
            }
            _ => return Err(self.expected("Z07:00")),
        };
        self.rest = &self.rest[length..];
        Ok(())
    }

    fn expected(&self, layout: &str) -> String {
        let (whole, rest) = (quoted(self.whole), quoted(self.rest));
        format!(
            "parsing time {whole} as \"2006-01-02T15:04:05Z07:00\": cannot parse {rest} as \"{layout}\""
        )
    }

    fn refuse(&self, cause: &str) -> String {
        format!("parsing time {}: {cause}", quoted(self.whole))
    }
}
