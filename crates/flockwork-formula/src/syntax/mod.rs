//! Reads a formula's text into a tree. The syntax is that of JavaScript's expressions.

pub mod parser;
pub mod tokens;

use crate::error::{Error, ErrorKind};

/// The most characters in the text of one formula.
pub const MOST_CHARACTERS: usize = 10_000;
/// The most terms in a formula with its defines put in. Each number, name, operator and call is one.
pub const MOST_TERMS: usize = 10_000;
/// How deep those terms may nest. Reading and compiling recurse, so this bounds their stack.
pub const MOST_DEPTH: usize = 200;

pub fn too_deep() -> Error {
    let message = format!(
        "A formula nests at most {MOST_DEPTH} deep, with its defines put in. Each operator of a chain such as a + b + c is one level."
    );
    Error::new(ErrorKind::Limit, message)
}

pub fn too_large() -> Error {
    let message = format!("A formula has at most {MOST_TERMS} terms, with its defines put in.");
    Error::new(ErrorKind::Limit, message)
}

/// A formula as it was written. Each term comes after its operands, so the last is the whole.
pub struct Tree {
    pub terms: Vec<Term>,
}

pub struct Term {
    pub kind: TermKind,
    /// Indexes into the tree's terms.
    pub operands: Vec<usize>,
    /// Where it is in the text, from 1. An operation is at its operator.
    pub column: u32,
}

pub enum TermKind {
    Number(f32),
    /// Text in quotes, such as a label.
    Quoted(String),
    Name(String),
    /// `operand.name`
    Field(String),
    /// `name(operands)`
    Call(String),
    /// `[x, y]`
    Vector,
    /// `-a`, `+a` or `!a`
    Prefix(&'static str),
    /// `a + b` and the like.
    Infix(&'static str),
    /// `test ? a : b`
    Conditional,
}

impl Tree {
    pub fn root(&self) -> &Term {
        self.terms.last().expect("a formula that has been read has a term")
    }

    pub fn operand(&self, term: &Term, index: usize) -> &Term {
        &self.terms[term.operands[index]]
    }
}
