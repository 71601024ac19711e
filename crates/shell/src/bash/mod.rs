//! Bash. The grammar is brush-parser's, but the tokens that it gets are ours.
//!
//! Its own tokenizer and word parser take exponential time on unclosed brackets, overflow the stack on deep
//! substitutions, and reject a `case` inside one. Ours make one pass and count the nesting as they go.

mod tokens;
mod tree;
mod word;

use crate::{
    Gap,
    syntax::{Cursor, Node},
};

pub fn parse(line: &str, depth: usize) -> Result<Node, Gap> {
    script(&mut Cursor { rest: line, depth }, false)
}

/// Up to the end, or if `is_enclosed` through the `)` that closes it.
fn script(cursor: &mut Cursor, is_enclosed: bool) -> Result<Node, Gap> {
    let (tokens, words) = tokens::read(cursor, is_enclosed)?;
    let program = brush_parser::parse_tokens(&tokens, &Default::default()).map_err(|_| Gap::Syntax)?;
    Ok(tree::Words(words).program(&program))
}
