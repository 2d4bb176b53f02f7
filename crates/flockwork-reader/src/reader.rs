//! Reads JSON as people write it: with comments, bare words, loose quotes and stray commas.

use crate::names::quoted;
use crate::number::parse_number;
use crate::{Data, MAX_DEPTH, Position, Problem, ProblemKind, Value};

type Outcome<T> = Result<T, Problem>;

/// Reads one document.
pub fn read(text: &str) -> Outcome<Value> {
    let rest = text.trim_start_matches('\u{feff}');
    let mut reader = Reader { rest, at: Position { line: 1, column: 1 } };
    let value = reader.value(0)?;
    reader.skip_blanks()?;
    match reader.peek() {
        None => Ok(value),
        Some(_) => Err(reader.expected("the end of the text")),
    }
}

struct Reader<'a> {
    rest: &'a str,
    at: Position,
}

fn syntax(message: String, at: Position) -> Problem {
    Problem::new(ProblemKind::Syntax, message, at)
}

fn is_blank(c: char) -> bool {
    // Zero-width spaces come with pasted text, and old DOS editors end a file with 0x1A.
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// The characters that end a string opened by `c`. Word processors curl their quotes.
fn closing_quotes(c: char) -> Option<&'static [char]> {
    match c {
        '"' => Some(&['"']),
        '\'' => Some(&['\'']),
        '“' | '”' | '„' => Some(&['”', '“']),
        '‘' | '’' => Some(&['’', '‘']),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.peek()?;
        self.rest = &self.rest[c.len_utf8()..];
        if c == '\n' || (c == '\r' && !self.rest.starts_with('\n')) {
            self.at = Position { line: self.at.line + 1, column: 1 };
        } else {
            self.at.column += 1;
        }
        Some(c)
    }

    fn eat(&mut self, c: char) -> bool {
        self.peek() == Some(c) && self.next().is_some()
    }

    fn expected(&self, what: &str) -> Problem {
        let message = match self.peek() {
            Some(c) => format!("Expected {what}, but found {}.", quoted(&c.to_string())),
            None => format!("Expected {what}, but the text ends here."),
        };
        syntax(message, self.at)
    }

    fn at_comment(&self) -> bool {
        self.rest.starts_with("//") || self.rest.starts_with("/*")
    }

    fn skip_blanks(&mut self) -> Outcome<()> {
        loop {
            if self.rest.starts_with("//") {
                while self.next().is_some_and(|c| c != '\n' && c != '\r') {}
            } else if let Some(inside) = self.rest.strip_prefix("/*") {
                let unclosed = || syntax("This comment is never closed.".into(), self.at);
                let after = inside.len() - inside.find("*/").ok_or_else(unclosed)? - 2;
                while self.rest.len() > after {
                    self.next();
                }
            } else if self.peek().is_some_and(is_blank) {
                self.next();
            } else {
                return Ok(());
            }
        }
    }

    fn value(&mut self, depth: usize) -> Outcome<Value> {
        self.skip_blanks()?;
        let at = self.at;
        let data = match self.peek() {
            Some('{' | '[') if depth == MAX_DEPTH => {
                let message = format!("The nesting is deeper than {MAX_DEPTH} levels.");
                return Err(Problem::new(ProblemKind::Limit, message, at));
            }
            Some('{') => self.map(depth + 1)?,
            Some('[') => self.list(depth + 1)?,
            first => match first.and_then(closing_quotes) {
                Some(quotes) => Data::Text(self.string(quotes)?),
                None => bare_value(self.word("a value", "")?, at)?,
            },
        };
        Ok(Value { data, at })
    }

    /// Moves to the next entry of a list or an object. False at its end.
    fn has_entry(&mut self, close: char, is_first: bool, opened: Position) -> Outcome<bool> {
        self.skip_blanks()?;
        let is_separated = is_first || self.eat(',');
        self.skip_blanks()?;
        if self.eat(close) {
            Ok(false)
        } else if self.rest.is_empty() {
            Err(self.expected(&format!("\"{close}\" for the bracket on line {}", opened.line)))
        } else if is_separated {
            Ok(true)
        } else {
            Err(self.expected(&format!("a comma or \"{close}\"")))
        }
    }

    fn list(&mut self, depth: usize) -> Outcome<Data> {
        let opened = self.at;
        self.next();
        let mut items = Vec::new();
        while self.has_entry(']', items.is_empty(), opened)? {
            items.push(self.value(depth)?);
        }
        Ok(Data::List(items))
    }

    fn map(&mut self, depth: usize) -> Outcome<Data> {
        let opened = self.at;
        self.next();
        let mut members: Vec<(String, Value)> = Vec::new();
        while self.has_entry('}', members.is_empty(), opened)? {
            let at = self.at;
            let key = match self.peek().and_then(closing_quotes) {
                Some(quotes) => self.string(quotes)?,
                None => self.word("a key", ":=")?.to_owned(),
            };
            self.skip_blanks()?;
            if !self.eat(':') && !self.eat('=') {
                return Err(self.expected(&format!("\":\" after the key {}", quoted(&key))));
            }
            let value = Value { at, ..self.value(depth)? };
            // Of a repeated key the last value counts, as in JavaScript. Only tables are longer than
            // this search, and they are applied in order, which comes to the same.
            match members.iter_mut().rev().take(64).find(|member| member.0 == key) {
                Some(member) => member.1 = value,
                None => members.push((key, value)),
            }
        }
        Ok(Data::Map(members))
    }

    fn word(&mut self, what: &str, stops: &str) -> Outcome<&'a str> {
        let start = self.rest;
        if self.rest.starts_with([':', '=']) {
            return Err(self.expected(what));
        }
        let ends = |c| is_blank(c) || char::is_control(c) || "{}[],\"".contains(c);
        while self.peek().is_some_and(|c| !ends(c) && !stops.contains(c)) && !self.at_comment() {
            self.next();
        }
        match &start[..start.len() - self.rest.len()] {
            "" => Err(self.expected(what)),
            word => Ok(word),
        }
    }

    fn string(&mut self, quotes: &[char]) -> Outcome<String> {
        let opened = self.at;
        self.next();
        let mut text = String::new();
        loop {
            match self.next() {
                Some(c) if quotes.contains(&c) => return Ok(text),
                None | Some('\n' | '\r') => {
                    return Err(syntax("This string is never closed.".into(), opened));
                }
                Some('\\') => text.push(self.escape()?),
                Some(c) => text.push(c),
            }
        }
    }

    fn escape(&mut self) -> Outcome<char> {
        let plain = match self.peek() {
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some(c @ ('"' | '\'' | '\\' | '/')) => c,
            Some('u') => return self.code_point(),
            _ => return Err(self.expected("an escape such as \\n or \\\\")),
        };
        self.next();
        Ok(plain)
    }

    fn code_point(&mut self) -> Outcome<char> {
        let mut units = [self.code_unit()?, 0];
        if (0xD800..0xDC00).contains(&units[0]) && self.rest.starts_with("\\u") {
            self.next();
            units[1] = self.code_unit()?;
        }
        Ok(char::decode_utf16(units).next().and_then(Result::ok).unwrap_or('\u{fffd}'))
    }

    fn code_unit(&mut self) -> Outcome<u16> {
        self.next();
        let mut unit = 0;
        for _ in 0..4 {
            let digit = self.peek().and_then(|c| c.to_digit(16));
            unit = unit * 16 + digit.ok_or_else(|| self.expected("a hexadecimal digit"))? as u16;
            self.next();
        }
        Ok(unit)
    }
}

fn bare_value(word: &str, at: Position) -> Outcome<Data> {
    Ok(match (word, parse_number(word)) {
        ("null", _) => Data::Null,
        ("true", _) => Data::Bool(true),
        ("false", _) => Data::Bool(false),
        (_, Some(number)) if number.is_finite() => Data::Number(number),
        (_, Some(_)) => {
            let message = format!("The number {} is too large.", quoted(word));
            return Err(Problem::new(ProblemKind::Limit, message, at));
        }
        _ => Data::Text(word.to_owned()),
    })
}
