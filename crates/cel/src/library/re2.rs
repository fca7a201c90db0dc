//! Rewrites a pattern in Go's syntax for Rust's engine, and refuses what Go refuses.
//!
//! The two look alike, but Go's `\d`, `\w`, `\s` and `\b` know only ASCII, a stray `{` is a
//! character, `\Q…\E` quotes, and `&&`, `--` and `[` mean nothing inside a class.

use regex_automata::util::syntax;

use crate::digits::is_digits;

pub const HINT: &str =
    "Patterns are in Go's RE2 syntax, which has no lookaround and no backreferences.";
const MOST_REPEATS: u32 = 1_000;
const BAD_RANGE: &str = "invalid character class range";

/// Go's name for the mistake, and the part of the pattern that it quotes.
type Mistake<'a> = (&'static str, &'a str);

pub fn translate(pattern: &str) -> Result<String, Mistake<'_>> {
    let mut reader = Reader {
        rest: pattern,
        out: String::new(),
    };
    let (mut depth, mut has_operand, mut last_repeat) = (0, false, None);
    while !reader.rest.is_empty() {
        let start = reader.rest;
        if let Some(repeat) = reader.repeat()? {
            if let Some(earlier) = last_repeat {
                return Err(("invalid nested repetition operator", reader.since(earlier)));
            }
            if !has_operand {
                return Err(("missing argument to repetition operator", repeat));
            }
            reader.out += repeat;
            last_repeat = Some(start);
            continue;
        }
        (has_operand, last_repeat) = (true, None);
        match reader.next() {
            Some('(') => {
                depth += usize::from(reader.group(start)?);
                has_operand = false;
            }
            Some(')') => {
                depth = depth.checked_sub(1).ok_or(("unexpected )", pattern))?;
                reader.out.push(')');
            }
            Some('[') => reader.class(start)?,
            Some('\\') => reader.escape(start)?,
            Some(c @ ('|' | '.' | '^' | '$')) => {
                reader.out.push(c);
                has_operand = c != '|';
            }
            other => reader.out.extend(other.map(literal)),
        }
    }
    if depth > 0 {
        Err(("missing closing )", pattern))
    } else {
        Ok(reader.out)
    }
}

fn literal(c: char) -> String {
    format!("\\x{{{:x}}}", u32::from(c))
}

struct Reader<'a> {
    rest: &'a str,
    out: String,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn until(&mut self, end: &str) -> Option<&'a str> {
        let before;
        (before, self.rest) = self.rest.split_once(end)?;
        Some(before)
    }

    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    fn repeat(&mut self) -> Result<Option<&'a str>, Mistake<'a>> {
        let start = self.rest;
        let mut is_valid = true;
        if !(self.take("*") || self.take("+") || self.take("?")) {
            let Some((counts, rest)) = start
                .strip_prefix('{')
                .and_then(|rest| rest.split_once('}'))
            else {
                return Ok(None);
            };
            let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
            let count = |text: &str| {
                let is_count = is_digits(text) && (text == "0" || !text.starts_with('0'));
                is_count.then(|| text.parse().unwrap_or(u32::MAX))
            };
            let (Some(least), Some(most)) = (
                count(least),
                count(if most.is_empty() { least } else { most }),
            ) else {
                return Ok(None);
            };
            is_valid = least <= most && most <= MOST_REPEATS;
            self.rest = rest;
        }
        if !is_valid {
            return Err(("invalid repeat count", self.since(start)));
        }
        self.take("?");
        Ok(Some(self.since(start)))
    }

    /// Whether a group opens, rather than flags being set. Nothing needs to be captured.
    fn group(&mut self, start: &'a str) -> Result<bool, Mistake<'a>> {
        if self.take("?P<") || self.take("?<") {
            let name = self.until(">").ok_or(("invalid named capture", start))?;
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                return Err(("invalid named capture", self.since(start)));
            }
        } else if self.take("?") {
            return self.flags(start);
        }
        self.out += "(?:";
        Ok(true)
    }

    fn flags(&mut self, start: &'a str) -> Result<bool, Mistake<'a>> {
        let (mut on, mut off, mut is_clearing) = (String::new(), String::new(), false);
        loop {
            match self.next() {
                Some(flag @ ('i' | 'm' | 's' | 'U')) => {
                    on.retain(|c| c != flag);
                    off.retain(|c| c != flag);
                    if is_clearing {
                        off.push(flag)
                    } else {
                        on.push(flag)
                    }
                }
                Some('-') if !is_clearing => is_clearing = true,
                Some(end @ (':' | ')')) if !(is_clearing && off.is_empty()) => {
                    // `u` is on already. It keeps the list from being empty.
                    self.out += &format!("(?u{on}{}{off}{end}", if is_clearing { "-" } else { "" });
                    return Ok(end == ':');
                }
                _ => return Err(("invalid or unsupported Perl syntax", self.since(start))),
            }
        }
    }

    fn escape(&mut self, start: &'a str) -> Result<(), Mistake<'a>> {
        let anchors = [
            ("A", r"\A"),
            ("z", r"\z"),
            ("b", r"(?-u:\b)"),
            ("B", r"(?-u:\B)"),
        ];
        let text =
            if let Some((_, anchor)) = anchors.into_iter().find(|(letter, _)| self.take(letter)) {
                anchor.into()
            } else if self.take("Q") {
                let quoted = self
                    .until("\\E")
                    .unwrap_or_else(|| std::mem::take(&mut self.rest));
                quoted.chars().map(literal).collect()
            } else if let Some(class) = self.class_escape(start)? {
                class
            } else {
                literal(self.character_escape(start)?)
            };
        self.out += &text;
        Ok(())
    }

    fn class_escape(&mut self, start: &'a str) -> Result<Option<String>, Mistake<'a>> {
        let Some(letter) = self.rest.chars().next().filter(|c| "dDsSwWpP".contains(*c)) else {
            return Ok(None);
        };
        self.next();
        let mut is_negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".into(),
            's' => r"\t\n\f\r\x20".into(),
            'w' => "0-9A-Za-z_".into(),
            _ => {
                let name = match self.take("{") {
                    true => self.until("}").ok_or((BAD_RANGE, start))?.to_owned(),
                    false => String::from_iter(self.next()),
                };
                is_negated ^= name.starts_with('^');
                let name = name.strip_prefix('^').unwrap_or(&name);
                // Go has only categories and scripts, whichever other tables are linked here.
                let mut classes = ["gc", "sc"]
                    .map(|of| format!("\\p{{{of}={name}}}"))
                    .into_iter();
                let class = classes.find(|class| syntax::parse(class).is_ok());
                class.ok_or((BAD_RANGE, self.since(start)))?
            }
        };
        Ok(Some(format!(
            "[{}{members}]",
            if is_negated { "^" } else { "" }
        )))
    }

    fn character_escape(&mut self, start: &'a str) -> Result<char, Mistake<'a>> {
        let is_octal = |c: char| c.is_digit(8);
        let hex = |digits: &str| {
            u32::from_str_radix(digits, 16)
                .ok()
                .filter(|_| !digits.starts_with('+'))
        };
        let code = match self
            .next()
            .ok_or(("trailing backslash at end of expression", ""))?
        {
            first @ '0'..='7' if first == '0' || self.rest.starts_with(is_octal) => {
                let more = self
                    .rest
                    .chars()
                    .take(2)
                    .take_while(|c| is_octal(*c))
                    .count();
                self.rest = &self.rest[more..];
                u32::from_str_radix(&self.since(start)[1..], 8).ok()
            }
            'x' if self.take("{") => self.until("}").and_then(hex),
            'x' => self
                .next()
                .zip(self.next())
                .and_then(|(a, b)| hex(&String::from_iter([a, b]))),
            c if c.is_ascii() && !c.is_ascii_alphanumeric() => Some(c.into()),
            c => "a_tnvfr".find(c).map(|position| position as u32 + 7),
        };
        code.and_then(char::from_u32)
            .ok_or(("invalid escape sequence", self.since(start)))
    }

    fn class(&mut self, start: &'a str) -> Result<(), Mistake<'a>> {
        let mut class = String::from(if self.take("^") { "[^" } else { "[" });
        loop {
            class += &self.class_member(start)?;
            if self.take("]") {
                self.out += &(class + "]");
                return Ok(());
            }
        }
    }

    fn class_member(&mut self, class: &'a str) -> Result<String, Mistake<'a>> {
        const POSIX: &str =
            "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
        let start = self.rest;
        if self.take("[:")
            && let Some(name) = self.until(":]")
        {
            let is_known = POSIX
                .split(' ')
                .any(|known| known == name.strip_prefix('^').unwrap_or(name));
            return if is_known {
                Ok(self.since(start).into())
            } else {
                Err((BAD_RANGE, self.since(start)))
            };
        }
        self.rest = start;
        if self.take("\\")
            && let Some(escaped) = self.class_escape(start)?
        {
            return Ok(escaped);
        }
        self.rest = start;
        let low = self.class_character(class)?;
        let is_range = self.rest.len() > 1 && !self.rest.starts_with("-]") && self.take("-");
        let high = if is_range {
            self.class_character(class)?
        } else {
            low
        };
        if high < low {
            return Err((BAD_RANGE, self.since(start)));
        }
        Ok(literal(low) + "-" + &literal(high))
    }

    fn class_character(&mut self, class: &'a str) -> Result<char, Mistake<'a>> {
        let start = self.rest;
        match self.next().ok_or(("missing closing ]", class))? {
            '\\' => self.character_escape(start),
            c => Ok(c),
        }
    }
}
