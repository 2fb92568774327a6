//! Cuts CEL text into tokens. This is the one file that spells the operators.

use super::ast::Span;
use super::error::{ErrorKind, ParseError};
use super::function::Function;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token<'t> {
    Word(&'t str),
    /// A field's name in backticks.
    QuotedName(&'t str),
    /// Without its sign.
    Int(u64),
    Uint(u64),
    Double(f64),
    Text(String),
    Bytes(Vec<u8>),
    /// An operator with two operands, both of which it evaluates.
    Infix(Function),
    And,
    Or,
    Not,
    /// A bracket or a separator.
    Symbol(char),
    End,
}

/// Each comes before any shorter one that it starts with.
const OPERATORS: [(&str, Token); 14] = [
    ("&&", Token::And),
    ("||", Token::Or),
    ("==", Token::Infix(Function::Equal)),
    ("!=", Token::Infix(Function::NotEqual)),
    ("<=", Token::Infix(Function::AtMost)),
    (">=", Token::Infix(Function::AtLeast)),
    ("<", Token::Infix(Function::Less)),
    (">", Token::Infix(Function::Greater)),
    ("+", Token::Infix(Function::Plus)),
    ("-", Token::Infix(Function::Minus)),
    ("*", Token::Infix(Function::Times)),
    ("/", Token::Infix(Function::Divide)),
    ("%", Token::Infix(Function::Remainder)),
    ("!", Token::Not),
];

/// The last token is `End`.
pub(super) fn tokens(text: &str) -> Result<Vec<(Token<'_>, Span)>, ParseError> {
    let mut lexer = Lexer { rest: text, span: Span { line: 1, column: 1 } };
    let mut tokens = Vec::new();
    while tokens.last().is_none_or(|(last, _)| *last != Token::End) {
        lexer.skip_blanks_and_comments();
        let span = lexer.span;
        tokens.push((lexer.token().map_err(|kind| ParseError { kind, span })?, span));
    }
    Ok(tokens)
}

struct Lexer<'t> {
    rest: &'t str,
    span: Span,
}

impl<'t> Lexer<'t> {
    fn take(&mut self, bytes: usize) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        for character in taken.chars() {
            self.span = match character {
                '\n' => Span { line: self.span.line + 1, column: 1 },
                _ => Span { column: self.span.column + 1, ..self.span },
            };
        }
        taken
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'t str {
        self.take(self.rest.find(|character| !is_wanted(character)).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.starts_with(prefix) && !self.take(prefix.len()).is_empty()
    }

    fn skip_blanks_and_comments(&mut self) {
        self.take_while(|character| character.is_ascii_whitespace());
        while self.eat("//") {
            self.take_while(|character| character != '\n');
            self.take_while(|character| character.is_ascii_whitespace());
        }
    }

    fn token(&mut self) -> Result<Token<'t>, ErrorKind> {
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        match first {
            '0'..='9' => self.number(),
            '.' if digits_at(self.rest, 1) > 0 => self.number(),
            '(' | ')' | '[' | ']' | '{' | '}' | '.' | ',' | '?' | ':' => {
                self.take(1);
                Ok(Token::Symbol(first))
            }
            '\'' | '"' => self.string(""),
            '`' => {
                self.take(1);
                let name =
                    self.take_while(|character| character.is_ascii_alphanumeric() || "_.-/ ".contains(character));
                if self.eat("`") { Ok(Token::QuotedName(name)) } else { Err(ErrorKind::ExpectedSymbol('`')) }
            }
            'a'..='z' | 'A'..='Z' | '_' => self.word(),
            _ => {
                let operator = OPERATORS.into_iter().find(|(spelling, _)| self.eat(spelling));
                operator.map(|(_, token)| token).ok_or(ErrorKind::StrayCharacter(first))
            }
        }
    }

    fn word(&mut self) -> Result<Token<'t>, ErrorKind> {
        let word = self.take_while(|character| character.is_ascii_alphanumeric() || character == '_');
        let string_prefix = ["r", "b", "br", "rb"].into_iter().find(|prefix| prefix.eq_ignore_ascii_case(word));
        match string_prefix {
            Some(prefix) if self.rest.starts_with(['\'', '"']) => self.string(prefix),
            _ if word == "in" => Ok(Token::Infix(Function::In)),
            _ => Ok(Token::Word(word)),
        }
    }

    fn number(&mut self) -> Result<Token<'t>, ErrorKind> {
        let is_hex = self.rest.strip_prefix("0x").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_hexdigit()));
        let whole_part = digits_at(self.rest, 0);
        let whole = match double_length(self.rest, whole_part) {
            _ if is_hex => {
                self.take(2);
                u64::from_str_radix(self.take_while(|digit| digit.is_ascii_hexdigit()), 16)
            }
            length if length > whole_part => {
                let number = self.take(length).parse().ok().filter(|number: &f64| number.is_finite());
                return number.map(Token::Double).ok_or(ErrorKind::NumberOutOfRange);
            }
            _ => self.take(whole_part).parse(),
        };
        let whole = whole.map_err(|_| ErrorKind::NumberOutOfRange)?;
        Ok(if self.eat("u") || self.eat("U") { Token::Uint(whole) } else { Token::Int(whole) })
    }

    fn string(&mut self, prefix: &str) -> Result<Token<'t>, ErrorKind> {
        let (is_raw, is_bytes) = (prefix.contains('r'), prefix.contains('b'));
        let is_triple = self.rest.starts_with("'''") || self.rest.starts_with("\"\"\"");
        let quote = self.take(if is_triple { 3 } else { 1 });
        let mut bytes = Vec::new();
        while !self.eat(quote) {
            let character = self.rest.chars().next().filter(|next| is_triple || !"\r\n".contains(*next));
            let written = self.take(character.ok_or(ErrorKind::UnclosedString)?.len_utf8());
            match written {
                "\\" if !is_raw => self.escape(is_bytes, &mut bytes).ok_or(ErrorKind::BadEscape)?,
                // Every kind of line end stands for a newline.
                "\r" if self.rest.starts_with('\n') => {}
                "\r" => bytes.push(b'\n'),
                _ => bytes.extend(written.as_bytes()),
            }
        }
        Ok(if is_bytes { Token::Bytes(bytes) } else { Token::Text(String::from_utf8_lossy(&bytes).into_owned()) })
    }

    /// Reads what follows a backslash.
    fn escape(&mut self, is_bytes: bool, into: &mut Vec<u8>) -> Option<()> {
        const SIMPLE: (&str, &[u8]) = ("abfnrtv\\\"'?`", b"\x07\x08\x0C\n\r\t\x0B\\\"'?`");
        let (skipped, length, radix) = match self.rest.chars().next()? {
            'x' | 'X' => (1, 2, 16),
            'u' if !is_bytes => (1, 4, 16),
            'U' if !is_bytes => (1, 8, 16),
            '0'..='3' => (0, 3, 8),
            letter => {
                into.push(SIMPLE.1[SIMPLE.0.find(letter)?]);
                self.take(1);
                return Some(());
            }
        };
        let digits = self.rest.get(skipped..skipped + length).filter(|digits| !digits.starts_with('+'))?;
        let code = u32::from_str_radix(digits, radix).ok()?;
        self.take(skipped + length);
        match is_bytes {
            true => into.push(code.try_into().ok()?),
            false => into.extend(char::from_u32(code)?.to_string().as_bytes()),
        }
        Some(())
    }
}

fn digits_at(text: &str, start: usize) -> usize {
    text.bytes().skip(start).take_while(u8::is_ascii_digit).count()
}

/// The length of a number with its fraction and its exponent, if it has them.
fn double_length(text: &str, whole_part: usize) -> usize {
    let mut length = whole_part;
    if text[length..].starts_with('.') && digits_at(text, length + 1) > 0 {
        length += 1 + digits_at(text, length + 1);
    }
    if let Some(exponent) = text[length..].strip_prefix(['e', 'E']) {
        let sign = usize::from(exponent.starts_with(['+', '-']));
        if digits_at(exponent, sign) > 0 {
            length += 1 + sign + digits_at(exponent, sign);
        }
    }
    length
}
