//! CEL's syntax: text is parsed once, into a tree in which every operator, function, macro and type is resolved.

mod ast;
mod error;
mod function;
mod lexer;
mod names;
mod parser;

pub(crate) use self::ast::{Access, Comprehension, Expr, Macro, Name};
pub(crate) use self::error::ParseError;
pub(crate) use self::function::Function;
pub(crate) use self::names::{Scope, Typed, Undefined};
pub(super) use self::parser::parse;
