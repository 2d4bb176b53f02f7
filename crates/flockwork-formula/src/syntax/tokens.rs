//! Splits a formula's text into numbers, names, quoted texts and symbols.

use super::MOST_CHARACTERS;
use crate::error::{Error, ErrorKind, Result};
use flockwork_reader::names::quoted;

/// A longer symbol comes before any that it starts with.
const SYMBOLS: &[&str] = &[
    "===", "!==", "**", "==", "!=", "<=", ">=", "&&", "||", "+", "-", "*", "/", "%", "<", ">", "!",
    "?", ":", "(", ")", "[", "]", ",", ".",
];

/// Characters that people bring from other languages and from typeset text, each with what to write.
const LOOKALIKES: &[(&str, &str)] = &[
    ("^", "** for a power"),
    ("=", "== to compare"),
    ("&", "&& for \"and\""),
    ("|", "|| for \"or\", or abs(x)"),
    ("−–", "a plain -"),
    ("×·", "* to multiply"),
    ("‘’“”", "plain quotes"),
    ("≤≥≠", "<=, >= or !="),
    ("²³", "** for a power"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Number(f32),
    Name,
    Quoted,
    Symbol(&'static str),
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// As it was written, with any quotes.
    pub text: &'a str,
    pub column: u32,
}

fn starts_name(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

fn continues_name(character: char) -> bool {
    starts_name(character) || character.is_ascii_digit()
}

/// Whether a formula can use this as a name: a letter or `_`, and then those or digits.
pub fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

pub fn syntax_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Syntax, message)
}

/// All the tokens of a formula. The last is [`TokenKind::End`].
pub fn split(text: &str) -> Result<Vec<Token<'_>>> {
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        let message = format!("A formula has at most {MOST_CHARACTERS} characters.");
        return Err(Error::new(ErrorKind::Limit, message).at(MOST_CHARACTERS as u32 + 1));
    }
    let mut tokens = Vec::new();
    let mut rest = text;
    let mut column = 1;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if !first.is_whitespace() {
            let (kind, text) = next_token(rest, first).map_err(|error| error.at(column))?;
            tokens.push(Token { kind, text, column });
            length = text.len();
        }
        column += rest[..length].chars().count() as u32;
        rest = &rest[length..];
    }
    tokens.push(Token { kind: TokenKind::End, text: "", column });
    Ok(tokens)
}

/// The token that `text` starts with. `first` is its first character.
fn next_token(text: &str, first: char) -> Result<(TokenKind, &str)> {
    let digits = text.strip_prefix('.').unwrap_or(text);
    if digits.starts_with(|character: char| character.is_ascii_digit()) {
        return number(text);
    }
    if starts_name(first) {
        let end = text.find(|character| !continues_name(character)).unwrap_or(text.len());
        return Ok((TokenKind::Name, &text[..end]));
    }
    if first == '\'' || first == '"' {
        let length =
            text[1..].find(first).ok_or_else(|| syntax_error("This quote is never closed."))?;
        return Ok((TokenKind::Quoted, &text[..length + 2]));
    }
    if let Some(&symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return Ok((TokenKind::Symbol(symbol), symbol));
    }
    let lookalike = LOOKALIKES.iter().find(|(characters, _)| characters.contains(first));
    let advice = lookalike.map(|(_, advice)| format!(" Write {advice}.")).unwrap_or_default();
    Err(syntax_error(format!("A formula cannot have \"{first}\".{advice}")))
}

fn number(text: &str) -> Result<(TokenKind, &str)> {
    // Letters that follow at once are taken in too, so that `2x` is one mistake and not two tokens.
    let mut previous = ' ';
    let is_past_end = |character: char| {
        let is_exponent_sign = matches!((previous, character), ('e' | 'E', '+' | '-'));
        previous = character;
        !(continues_name(character) || character == '.' || is_exponent_sign)
    };
    let word = &text[..text.find(is_past_end).unwrap_or(text.len())];
    // A number in a scene is read as an `f64` first, and one in a formula must round the same way.
    match word.parse::<f64>().map(|number| number as f32) {
        Ok(number) if number.is_finite() => Ok((TokenKind::Number(number), word)),
        Ok(_) => Err(Error::invalid(format!("{} is too large. The most is 3e38.", quoted(word)))),
        Err(_) => {
            Err(syntax_error(format!("{} is not a number. Write * to multiply.", quoted(word))))
        }
    }
}
