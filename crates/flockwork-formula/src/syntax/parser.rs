//! Builds the tree of a formula from its tokens, by precedence climbing.

use super::tokens::{self, Token, TokenKind, syntax_error};
use super::{MOST_DEPTH, Term, TermKind, Tree, too_deep};
use crate::error::{Error, Result};
use flockwork_reader::names::quoted;

/// The operators that stand between their operands, from the loosest binding to the tightest.
const INFIX_OPERATORS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["==", "!=", "===", "!=="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Refuses a text that is no formula, whatever its names may mean.
pub fn check_syntax(text: &str) -> Result<()> {
    parse(text).map(drop)
}

pub fn parse(text: &str) -> Result<Tree> {
    let mut parser = Parser { tokens: tokens::split(text)?, next: 0, terms: Vec::new(), depth: 0 };
    parser.conditional()?;
    if parser.peek().kind != TokenKind::End {
        return Err(parser.expected("an operator"));
    }
    Ok(Tree { terms: parser.terms })
}

/// Each method that reads a term returns its index in `terms`.
struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    terms: Vec<Term>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    /// Passes the next token if it is this symbol.
    fn accept(&mut self, symbol: &'static str) -> bool {
        let is_next = self.peek().kind == TokenKind::Symbol(symbol);
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, symbol: &'static str) -> Result<()> {
        if self.accept(symbol) { Ok(()) } else { Err(self.expected(&quoted(symbol))) }
    }

    fn expected(&self, what: &str) -> Error {
        let Token { kind, text, column } = self.peek();
        let message = match (kind, text) {
            (TokenKind::End, _) => format!("Expected {what}, but the formula ends."),
            (_, "and" | "or") => format!("Expected {what}, not \"{text}\". Write && or ||."),
            _ => format!("Expected {what}, not {}.", quoted(text)),
        };
        syntax_error(message).at(column)
    }

    fn push(&mut self, kind: TermKind, operands: Vec<usize>, column: u32) -> usize {
        self.terms.push(Term { kind, operands, column });
        self.terms.len() - 1
    }

    /// Reads something that lies a level further in.
    fn nested(&mut self, read: fn(&mut Self) -> Result<usize>) -> Result<usize> {
        if self.depth == MOST_DEPTH {
            return Err(too_deep().at(self.peek().column));
        }
        self.depth += 1;
        let term = read(self)?;
        self.depth -= 1;
        Ok(term)
    }

    fn conditional(&mut self) -> Result<usize> {
        let test = self.infix(0)?;
        let column = self.peek().column;
        if !self.accept("?") {
            return Ok(test);
        }
        let if_true = self.nested(Self::conditional)?;
        self.expect(":")?;
        let if_false = self.nested(Self::conditional)?;
        Ok(self.push(TermKind::Conditional, vec![test, if_true, if_false], column))
    }

    /// Reads operands that are joined by operators of this precedence or a tighter one.
    fn infix(&mut self, loosest: usize) -> Result<usize> {
        let mut left = self.prefix()?;
        while let Token { kind: TokenKind::Symbol(operator), column, .. } = self.peek()
            && let Some(precedence) = INFIX_OPERATORS.iter().position(|row| row.contains(&operator))
            && precedence >= loosest
        {
            self.next += 1;
            let right = self.infix(precedence + 1)?;
            left = self.push(TermKind::Infix(operator), vec![left, right], column);
        }
        Ok(left)
    }

    /// A power binds more tightly than a sign before it, so `-a ** b` is `-(a ** b)`.
    fn prefix(&mut self) -> Result<usize> {
        let Token { kind, column, .. } = self.peek();
        if let TokenKind::Symbol(operator @ ("-" | "+" | "!")) = kind {
            self.next += 1;
            let operand = self.nested(Self::prefix)?;
            return Ok(self.push(TermKind::Prefix(operator), vec![operand], column));
        }
        let base = self.with_fields()?;
        let column = self.peek().column;
        if !self.accept("**") {
            return Ok(base);
        }
        let exponent = self.nested(Self::prefix)?;
        Ok(self.push(TermKind::Infix("**"), vec![base, exponent], column))
    }

    fn with_fields(&mut self) -> Result<usize> {
        let mut term = self.primary()?;
        while self.accept(".") {
            let Token { kind: TokenKind::Name, text, column } = self.peek() else {
                return Err(self.expected("a name"));
            };
            self.next += 1;
            if self.accept("(") {
                let message = format!("A function has nothing before it. Write {text}(…).");
                return Err(syntax_error(message).at(self.terms[term].column));
            }
            term = self.push(TermKind::Field(text.to_owned()), vec![term], column);
        }
        Ok(term)
    }

    fn primary(&mut self) -> Result<usize> {
        let Token { kind, text, column } = self.peek();
        if self.accept("(") {
            let inner = self.nested(Self::conditional)?;
            self.expect(")")?;
            return Ok(inner);
        }
        if self.accept("[") {
            let components = self.list("]")?;
            return Ok(self.push(TermKind::Vector, components, column));
        }
        let kind = match kind {
            TokenKind::Number(number) => TermKind::Number(number),
            TokenKind::Quoted => TermKind::Quoted(text[1..text.len() - 1].to_owned()),
            TokenKind::Name => TermKind::Name(text.to_owned()),
            TokenKind::Symbol(_) | TokenKind::End => return Err(self.expected("a value")),
        };
        self.next += 1;
        if matches!(kind, TermKind::Name(_)) && self.accept("(") {
            let arguments = self.list(")")?;
            return Ok(self.push(TermKind::Call(text.to_owned()), arguments, column));
        }
        Ok(self.push(kind, Vec::new(), column))
    }

    /// Reads terms with commas between them, and the bracket that closes them.
    fn list(&mut self, close: &'static str) -> Result<Vec<usize>> {
        let mut items = Vec::new();
        while !self.accept(close) {
            items.push(self.nested(Self::conditional)?);
            if !self.accept(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }
}
