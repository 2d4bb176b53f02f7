//! Reads JSON as people write it: with comments, bare words, loose quotes and stray commas.
//!
//! This is a recursive-descent parser that looks one character ahead. Beyond strict JSON it takes:
//!
//! - `//`, `/* */` and `#` comments;
//! - keys and strings without quotes, in single quotes or in curly ones;
//! - `=` in place of `:`, and a comma after the last entry;
//! - the numbers that [`parse_number`] takes, such as `+2` and `0.1f`.
//!
//! It stops at the first mistake, and reports the line and column.

use crate::hash_sign::{self, Expected};
use crate::names::quoted;
use crate::number::parse_number;
use crate::problem::{Problem, ProblemKind};
use crate::value::{Data, Position, Value};
use std::ops::Range;

/// The deepest nesting of a document, and of a tree with its lookups expanded. Both are walked by
/// recursion, so this keeps a file from overflowing the stack.
pub const MAX_DEPTH: usize = 128;

/// A repeated key is looked for among only this many of the members before it, so that a huge
/// object does not take quadratic time. A key that is repeated further apart is kept twice. No
/// object of settings has that many keys. A scene's `assets` and `brains` may, but their members
/// are loaded one after another, so there too the last value replaces the earlier one.
const REPEATED_KEY_WINDOW: usize = 64;

/// Either of these may stand between a key and its value.
const KEY_SEPARATORS: [char; 2] = [':', '='];
/// The punctuation that ends a bare word. A colon does not, since a name may have a module prefix.
const WORD_DELIMITERS: &str = "{}[],\"";

const BYTE_ORDER_MARK: char = '\u{feff}';
/// It comes unseen with pasted text.
const ZERO_WIDTH_SPACE: char = '\u{200b}';
/// Old DOS editors end a file with it.
const DOS_END_OF_FILE: char = '\u{1a}';

/// The UTF-16 code units that are the first half of a pair.
const HIGH_SURROGATES: Range<u16> = 0xD800..0xDC00;

/// Reads one document.
pub fn read(text: &str) -> Result<Value, Problem> {
    read_to_depth(text, MAX_DEPTH)
}

/// Reads a document that wraps others, and so may nest a few levels deeper than they do.
pub fn read_to_depth(text: &str, max_depth: usize) -> Result<Value, Problem> {
    let rest = text.trim_start_matches(BYTE_ORDER_MARK);
    let mut reader =
        Reader { rest, at: Position { line: 1, column: 1 }, has_hash_comments: false, max_depth };
    let value = reader.read_value(0, Expected::Document)?;
    reader.skip_blanks(Expected::Punctuation)?;
    match reader.peek() {
        None => Ok(value),
        Some(_) => Err(reader.expected("the end of the text")),
    }
}

#[derive(Clone)]
struct Reader<'a> {
    /// The text that has not been read yet.
    rest: &'a str,
    /// The position of the first character of `rest`.
    at: Position,
    /// Whether a `#` comment has been met.
    has_hash_comments: bool,
    max_depth: usize,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// Consumes one character and returns it.
    fn advance(&mut self) -> Option<char> {
        let c = self.peek()?;
        self.rest = &self.rest[c.len_utf8()..];
        // A line ends with LF, CR or CR LF. The pair counts once, at its LF.
        if c == '\n' || (c == '\r' && !self.rest.starts_with('\n')) {
            self.at = Position { line: self.at.line + 1, column: 1 };
        } else {
            self.at.column += 1;
        }
        Some(c)
    }

    /// Consumes the next character if it is `wanted`, and returns whether it was.
    fn accept(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        if is_next {
            self.advance();
        }
        is_next
    }

    /// The problem of finding something other than `what` at the current position.
    fn expected(&self, what: &str) -> Problem {
        let message = match self.peek() {
            Some(c) => format!("Expected {what}, but found {}.", quoted(&c.to_string())),
            None => format!("Expected {what}, but the text ends here."),
        };
        syntax_error(message, self.at)
    }

    fn is_at_comment(&self) -> bool {
        self.rest.starts_with("//") || self.rest.starts_with("/*")
    }

    /// Skips the white space and the comments before what is `expected`.
    fn skip_blanks(&mut self, expected: Expected) -> Result<(), Problem> {
        loop {
            self.skip_space_and_line_comments();
            if self.rest.starts_with("/*") {
                self.skip_block_comment()?;
            } else if self.rest.starts_with('#') && !self.is_at_hash_word(expected) {
                self.has_hash_comments = true;
                self.skip_line();
            } else {
                return Ok(());
            }
        }
    }

    /// Skips white space and `//` comments.
    fn skip_space_and_line_comments(&mut self) {
        loop {
            if self.rest.starts_with("//") {
                self.skip_line();
            } else if self.peek().is_some_and(is_blank) {
                self.advance();
            } else {
                return;
            }
        }
    }

    /// Whether the `#` that comes next starts a word, and not a comment.
    fn is_at_hash_word(&self, expected: Expected) -> bool {
        let delimiters: &[char] = if expected == Expected::Key { &KEY_SEPARATORS } else { &[] };
        let mut ahead = self.clone();
        let word = ahead.take_word(delimiters);
        // In a text with `#` comments, a lone `#` is another, even in a line such as `# ],`.
        if word == "#" && self.has_hash_comments {
            return false;
        }
        ahead.skip_space_and_line_comments();
        hash_sign::is_word(word, ahead.rest, expected)
    }

    fn skip_line(&mut self) {
        while let Some(c) = self.advance() {
            if c == '\n' || c == '\r' {
                break;
            }
        }
    }

    fn skip_block_comment(&mut self) -> Result<(), Problem> {
        let Some((_, after_comment)) = self.rest["/*".len()..].split_once("*/") else {
            return Err(syntax_error("This comment is never closed.".into(), self.at));
        };
        // Going one character at a time keeps the line and the column right.
        while self.rest.len() > after_comment.len() {
            self.advance();
        }
        Ok(())
    }

    /// Reads any value. `depth` is the number of lists and objects that enclose it.
    fn read_value(&mut self, depth: usize, expected: Expected) -> Result<Value, Problem> {
        self.skip_blanks(expected)?;
        let at = self.at;
        let data = match self.peek() {
            Some('{' | '[') if depth == self.max_depth => {
                let message = format!("The nesting is deeper than {depth} levels.");
                return Err(Problem::new(ProblemKind::Limit, message, at));
            }
            Some('{') => self.read_map(depth + 1)?,
            Some('[') => self.read_list(depth + 1)?,
            first => match first.and_then(closing_quotes) {
                Some(quotes) => Data::Text(self.read_string(quotes)?),
                None => {
                    let word = self.read_word("a value", &[])?;
                    interpret_word(word, at)?
                }
            },
        };
        Ok(Value { data, at })
    }

    /// Moves to the next entry of the list or object whose bracket is at `opened_at`. If there is
    /// none, this consumes the closing bracket `close` and returns false.
    fn next_entry(
        &mut self,
        close: char,
        is_first: bool,
        opened_at: Position,
    ) -> Result<bool, Problem> {
        let is_separated = is_first || {
            self.skip_blanks(Expected::Punctuation)?;
            self.accept(',')
        };
        if is_separated {
            self.skip_blanks(if close == ']' { Expected::Item } else { Expected::Key })?;
        }
        if self.accept(close) {
            Ok(false)
        } else if self.rest.is_empty() {
            Err(self.expected(&format!("\"{close}\" for the bracket on line {}", opened_at.line)))
        } else if is_separated {
            Ok(true)
        } else {
            Err(self.expected(&format!("a comma or \"{close}\"")))
        }
    }

    /// Reads a list, from its opening bracket on.
    fn read_list(&mut self, depth: usize) -> Result<Data, Problem> {
        let opened_at = self.at;
        self.advance();
        let mut items = Vec::new();
        while self.next_entry(']', items.is_empty(), opened_at)? {
            items.push(self.read_value(depth, Expected::Item)?);
        }
        Ok(Data::List(items))
    }

    /// Reads an object, from its opening brace on.
    fn read_map(&mut self, depth: usize) -> Result<Data, Problem> {
        let opened_at = self.at;
        self.advance();
        let mut members: Vec<(String, Value)> = Vec::new();
        while self.next_entry('}', members.is_empty(), opened_at)? {
            let key_at = self.at;
            let key = self.read_key()?;
            let mut value = self.read_value(depth, Expected::Member)?;
            value.at = key_at;
            // Of a repeated key the last value counts, as in JavaScript.
            let mut recent = members.iter_mut().rev().take(REPEATED_KEY_WINDOW);
            match recent.find(|(name, _)| *name == key) {
                Some((_, earlier)) => *earlier = value,
                None => members.push((key, value)),
            }
        }
        Ok(Data::Map(members))
    }

    /// Reads a member's key and the separator after it.
    fn read_key(&mut self) -> Result<String, Problem> {
        let key = match self.peek().and_then(closing_quotes) {
            Some(quotes) => self.read_string(quotes)?,
            None => self.read_word("a key", &KEY_SEPARATORS)?.to_owned(),
        };
        self.skip_blanks(Expected::Punctuation)?;
        if !self.rest.starts_with(KEY_SEPARATORS) {
            return Err(self.expected(&format!("\":\" after the key {}", quoted(&key))));
        }
        self.advance();
        Ok(key)
    }

    /// Reads a word without quotes. It ends where any word does, or at one of `extra_delimiters`.
    /// `what` names it in the message if there is no word here.
    fn read_word(&mut self, what: &str, extra_delimiters: &[char]) -> Result<&'a str, Problem> {
        if self.rest.starts_with(KEY_SEPARATORS) {
            return Err(self.expected(what));
        }
        let word = self.take_word(extra_delimiters);
        if word.is_empty() {
            return Err(self.expected(what));
        }
        Ok(word)
    }

    /// Consumes the characters up to the end of a word, which may be none.
    fn take_word(&mut self, extra_delimiters: &[char]) -> &'a str {
        let start = self.rest;
        while let Some(c) = self.peek() {
            if ends_word(c) || extra_delimiters.contains(&c) || self.is_at_comment() {
                break;
            }
            self.advance();
        }
        &start[..start.len() - self.rest.len()]
    }

    /// Reads a string, from its opening quote to one of `closing_quotes` on the same line.
    fn read_string(&mut self, closing_quotes: &[char]) -> Result<String, Problem> {
        let opened_at = self.at;
        self.advance();
        let mut text = String::new();
        loop {
            text.push_str(self.take_plain_run());
            match self.advance() {
                Some(c) if closing_quotes.contains(&c) => return Ok(text),
                None | Some('\n' | '\r') => {
                    return Err(syntax_error("This string is never closed.".into(), opened_at));
                }
                Some('\\') => text.push(self.read_escape()?),
                Some(c) => text.push(c),
            }
        }
    }

    /// Consumes the ASCII characters that can neither end a string nor a line, nor begin an escape. A
    /// string may hold megabytes of them, which is too many to take one at a time.
    fn take_plain_run(&mut self) -> &'a str {
        let is_special = |byte: u8| matches!(byte, b'"' | b'\'' | b'\\' | b'\n' | b'\r' | 0x80..);
        let length = self.rest.bytes().position(is_special).unwrap_or(self.rest.len());
        let (run, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.at.column += length as u32;
        run
    }

    /// Reads what follows a backslash, and returns the character that it stands for.
    fn read_escape(&mut self) -> Result<char, Problem> {
        let escaped = match self.peek() {
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some(c @ ('"' | '\'' | '\\' | '/')) => c,
            Some('u') => return self.read_unicode_escape(),
            _ => return Err(self.expected("an escape such as \\n or \\\\")),
        };
        self.advance();
        Ok(escaped)
    }

    /// Reads `uXXXX`, and a second `\uXXXX` if the first begins a surrogate pair. A broken pair
    /// gives the replacement character.
    fn read_unicode_escape(&mut self) -> Result<char, Problem> {
        let first = self.read_code_unit()?;
        let mut second = 0;
        if HIGH_SURROGATES.contains(&first) && self.rest.starts_with("\\u") {
            self.advance();
            second = self.read_code_unit()?;
        }
        match char::decode_utf16([first, second]).next() {
            Some(Ok(c)) => Ok(c),
            _ => Ok(char::REPLACEMENT_CHARACTER),
        }
    }

    /// Reads a `u` and four hexadecimal digits.
    fn read_code_unit(&mut self) -> Result<u16, Problem> {
        self.advance();
        let mut unit = 0;
        for _ in 0..4 {
            let Some(digit) = self.peek().and_then(|c| c.to_digit(16)) else {
                return Err(self.expected("a hexadecimal digit"));
            };
            unit = unit * 16 + digit as u16;
            self.advance();
        }
        Ok(unit)
    }
}

fn syntax_error(message: String, at: Position) -> Problem {
    Problem::new(ProblemKind::Syntax, message, at)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, BYTE_ORDER_MARK | ZERO_WIDTH_SPACE | DOS_END_OF_FILE)
}

fn ends_word(c: char) -> bool {
    is_blank(c) || c.is_control() || WORD_DELIMITERS.contains(c)
}

/// The characters that end a string which starts with `opening`, or `None` if that is no quote.
/// Word processors curl their quotes, and not always the right way round.
fn closing_quotes(opening: char) -> Option<&'static [char]> {
    match opening {
        '"' => Some(&['"']),
        '\'' => Some(&['\'']),
        '“' | '”' | '„' => Some(&['”', '“']),
        '‘' | '’' => Some(&['’', '‘']),
        _ => None,
    }
}

/// What a word without quotes stands for: a keyword, a number, or else itself as text.
fn interpret_word(word: &str, at: Position) -> Result<Data, Problem> {
    match word {
        "null" => Ok(Data::Null),
        "true" => Ok(Data::Bool(true)),
        "false" => Ok(Data::Bool(false)),
        _ => match parse_number(word) {
            Some(number) if number.is_finite() => Ok(Data::Number(number)),
            Some(_) => {
                let message = format!("The number {} is too large.", quoted(word));
                Err(Problem::new(ProblemKind::Limit, message, at))
            }
            None => Ok(Data::Text(word.to_owned())),
        },
    }
}
