//! An expression, broken into lines where a person would break it.

const WIDTH: usize = 100;
const INDENT: &str = "  ";

#[derive(Clone, PartialEq)]
pub enum Code {
    Text(String),
    /// With `&&`, or else `||`.
    Join(bool, Vec<Code>),
    /// One after the other.
    Chain(Vec<Code>),
    /// On lines of its own, if it does not fit where it is.
    Inside(Box<Code>),
    /// On a new line, if the chain that it is in does not fit on one.
    Step(Box<Code>),
}

impl From<String> for Code {
    fn from(text: String) -> Code {
        Code::Text(text)
    }
}

impl Code {
    pub fn join(is_all: bool, parts: impl IntoIterator<Item = Code>) -> Code {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Code::Join(own, parts) if own == is_all => flat.extend(parts),
                part => flat.push(part),
            }
        }
        match flat.len() {
            1 => flat.remove(0),
            _ => Code::Join(is_all, flat),
        }
    }

    fn chain(self, next: Code) -> Code {
        let links = [self, next].into_iter().flat_map(|code| match code {
            Code::Chain(links) => links,
            code => vec![code],
        });
        Code::Chain(links.collect())
    }

    pub fn then(self, text: impl Into<String>) -> Code {
        self.chain(Code::Text(text.into()))
    }

    pub fn after(self, text: impl Into<String>) -> Code {
        Code::Text(text.into()).chain(self)
    }

    pub fn around(self, text: &str, other: Code) -> Code {
        self.then(text).chain(other)
    }

    /// A macro on a list, such as `exists`.
    pub fn each(self, name: &str, variable: &str, body: Code) -> Code {
        self.around(
            &format!(".{name}({variable},"),
            Code::Inside(Box::new(body)),
        )
        .then(")")
    }

    /// The same, for one of several in a row.
    pub fn step(self, name: &str, variable: &str, body: Code) -> Code {
        self.chain(Code::Step(Box::new(
            Code::Text(String::new()).each(name, variable, body),
        )))
    }

    pub fn lines(&self, indent: usize) -> Vec<String> {
        let mut text = String::new();
        self.write(&mut text, Some((0, WIDTH - indent)));
        text.lines().map(String::from).collect()
    }

    pub fn flat(&self) -> String {
        let mut text = String::new();
        self.write(&mut text, None);
        text
    }

    /// `room` is how deep the line is indented, and how long it may be. None keeps to one line.
    fn write(&self, text: &mut String, room: Option<(usize, usize)>) {
        let column = text.len() - text.rfind('\n').map_or(0, |at| at + 1);
        let room = room.filter(|(_, width)| column + self.flat().len() > *width);
        let deeper = room.map(|(depth, width)| (depth + 1, width));
        let space = |room: Option<(usize, usize)>| match room {
            Some((depth, _)) => format!("\n{}", INDENT.repeat(depth)),
            None => " ".into(),
        };
        match self {
            Code::Text(own) => *text += own,
            Code::Chain(links) => {
                for link in links {
                    let is_broken = matches!(link, Code::Step(_)) && room.is_some();
                    *text += &if is_broken {
                        space(deeper)
                    } else {
                        String::new()
                    };
                    link.write(text, if is_broken { deeper } else { room });
                }
            }
            Code::Step(step) => step.write(text, room),
            Code::Inside(body) => {
                *text += &space(deeper);
                body.write(text, deeper);
            }
            Code::Join(is_all, parts) if parts.is_empty() => *text += &is_all.to_string(),
            Code::Join(is_all, parts) => {
                for (at, part) in parts.iter().enumerate() {
                    if at > 0 {
                        *text += &(space(room) + if *is_all { "&& " } else { "|| " });
                    }
                    match part {
                        Code::Join(..) => part.clone().after("(").then(")").write(text, deeper),
                        _ => part.write(text, room),
                    }
                }
            }
        }
    }
}
