//! Parses CEL by recursive descent, and resolves each macro, function and type as it goes.

use serde_json::Value as Json;

use super::ast::{Access, Comprehension, Expr, Macro, Name, Span};
use super::error::{ErrorKind, MAX_DEPTH, MAX_LENGTH, ParseError};
use super::function::Function;
use super::lexer::{Token, tokens};

/// These may name a field, but no variable.
const RESERVED_WORDS: [&str; 17] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "namespace",
    "package",
    "return",
    "var",
    "void",
    "while",
];

const TYPES: [&str; 17] = [
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "optional_type",
    "string",
    "type",
    "uint",
    "google.protobuf.Duration",
    "google.protobuf.Timestamp",
    "kubernetes.Quantity",
    "kubernetes.URL",
    "net.CIDR",
    "net.IP",
];

/// The operators with two operands, from those that bind least to those that bind most.
const PRECEDENCE: [&[Function]; 3] = {
    use Function::*;
    [&[Equal, NotEqual, Less, AtMost, Greater, AtLeast, In], &[Plus, Minus], &[Times, Divide, Remainder]]
};

type Parsed<T = Expr> = Result<T, ParseError>;

pub(in crate::cel) fn parse(text: &str) -> Parsed {
    if text.len() > MAX_LENGTH && text.chars().count() > MAX_LENGTH {
        return Err(ParseError { kind: ErrorKind::TooLong, span: Span::default() });
    }
    let mut parser = Parser { tokens: tokens(text)?, position: 0, depth: 0, declared: Vec::new() };
    let expr = parser.expression()?;
    if *parser.peek(0) == Token::End { Ok(expr) } else { parser.fail(ErrorKind::Expected("an operator or the end")) }
}

struct Parser<'t> {
    tokens: Vec<(Token<'t>, Span)>,
    position: usize,
    depth: usize,
    /// The variables of the macros around this place. They hide types of the same name.
    declared: Vec<&'t str>,
}

impl<'t> Parser<'t> {
    fn peek(&self, ahead: usize) -> &Token<'t> {
        self.tokens.get(self.position + ahead).map_or(&Token::End, |(token, _)| token)
    }

    fn span(&self) -> Span {
        self.tokens[self.position].1
    }

    fn fail<T>(&self, kind: ErrorKind) -> Parsed<T> {
        Err(ParseError { kind, span: self.span() })
    }

    fn eat(&mut self, token: &Token) -> bool {
        let is_next = self.peek(0) == token;
        self.position += usize::from(is_next);
        is_next
    }

    fn eat_symbol(&mut self, symbol: char) -> bool {
        self.eat(&Token::Symbol(symbol))
    }

    fn expect(&mut self, symbol: char) -> Parsed<()> {
        if self.eat_symbol(symbol) { Ok(()) } else { self.fail(ErrorKind::ExpectedSymbol(symbol)) }
    }

    fn name(&mut self) -> Parsed<Name> {
        let (Token::Word(text) | Token::QuotedName(text)) = *self.peek(0) else {
            return self.fail(ErrorKind::Expected("a name"));
        };
        let name = Name { text: text.to_owned(), span: self.span() };
        self.position += 1;
        Ok(name)
    }

    /// A chain such as `a + b + c` or `a.b.c` makes the tree deep without any recursion here.
    fn within_depth(&self, expr: Expr) -> Parsed {
        fn height(expr: &Expr) -> usize {
            1 + expr.parts().map(height).max().unwrap_or(0)
        }
        if self.depth + height(&expr) > MAX_DEPTH { self.fail(ErrorKind::TooDeep) } else { Ok(expr) }
    }

    fn expression(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return self.fail(ErrorKind::TooDeep);
        }
        let mut expr = self.disjunction()?;
        if self.eat_symbol('?') {
            let then = self.disjunction()?;
            self.expect(':')?;
            expr = Expr::Conditional(Box::new([expr, then, self.expression()?]));
        }
        self.depth -= 1;
        Ok(expr)
    }

    fn disjunction(&mut self) -> Parsed {
        self.joined(&Token::Or, Expr::Or, |parser| parser.joined(&Token::And, Expr::And, |parser| parser.infix(0)))
    }

    fn joined(&mut self, operator: &Token, join: fn(Vec<Expr>) -> Expr, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut operands = vec![operand(self)?];
        while self.eat(operator) {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 { operands.swap_remove(0) } else { join(operands) })
    }

    fn infix(&mut self, level: usize) -> Parsed {
        let Some(operators) = PRECEDENCE.get(level) else { return self.unary() };
        let mut left = self.infix(level + 1)?;
        while let Token::Infix(operator) = *self.peek(0)
            && operators.contains(&operator)
        {
            self.position += 1;
            let right = self.infix(level + 1)?;
            left = self.within_depth(left.call(operator, [right]))?;
        }
        Ok(left)
    }

    /// As on the server, two of the same sign cancel each other, whatever their operand is.
    fn unary(&mut self) -> Parsed {
        let sign = match self.peek(0) {
            sign @ (Token::Not | Token::Infix(Function::Minus)) => sign.clone(),
            _ => return self.member(),
        };
        let mut count = 0;
        while !self.is_at_negative_number() && self.eat(&sign) {
            count += 1;
        }
        Ok(match self.member()? {
            operand if count % 2 == 0 => operand,
            operand if sign == Token::Not => Expr::Not(Box::new(operand)),
            operand => operand.call(Function::Negate, []),
        })
    }

    fn is_at_negative_number(&self) -> bool {
        matches!((self.peek(0), self.peek(1)), (Token::Infix(Function::Minus), Token::Int(_) | Token::Double(_)))
    }

    fn member(&mut self) -> Parsed {
        let mut expr = self.primary()?;
        loop {
            expr = if self.eat_symbol('.') {
                self.selection(expr)?
            } else if self.eat_symbol('[') {
                let function = if self.eat_symbol('?') { Function::OptionalIndex } else { Function::Index };
                let index = self.expression()?;
                self.expect(']')?;
                expr.call(function, [index])
            } else if expr.dotted_name().is_some() && self.eat_symbol('{') {
                Expr::Unknown(vec![Expr::Map(self.separated('}', Self::message_field)?)])
            } else {
                return Ok(expr);
            };
            expr = self.within_depth(expr)?;
        }
    }

    /// Reads what follows a dot.
    fn selection(&mut self, owner: Expr) -> Parsed {
        if self.eat_symbol('?') {
            return Ok(Expr::Select(Box::new(owner), self.name()?, Access::Optional));
        }
        let name = self.name()?;
        match self.eat_symbol('(') {
            true => self.method(owner, name),
            false => Ok(self.as_type(Expr::Select(Box::new(owner), name, Access::Read))),
        }
    }

    fn as_type(&self, expr: Expr) -> Expr {
        let is_hidden = |name: &str| name.split('.').next().is_some_and(|first| self.declared.contains(&first));
        let name = expr.dotted_name().and_then(|name| TYPES.into_iter().find(|known| *known == name));
        name.filter(|name| !is_hidden(name)).map_or(expr, Expr::Type)
    }

    /// Reads what follows `receiver.name(`.
    fn method(&mut self, receiver: Expr, name: Name) -> Parsed {
        if let Some(kind) = macro_named(&name).filter(|kind| *kind != Macro::Bind || receiver.is_variable("cel")) {
            return self.comprehension(kind, &name, receiver);
        }
        let mut args = self.arguments()?;
        if let Expr::Variable(library) = &receiver {
            let qualified = Name { text: format!("{library}.{name}"), span: library.span };
            let is_library = Function::is_library(library) && !self.declared.contains(&&**library);
            if is_library || Function::named(&qualified).is_some() {
                return Ok(call(qualified, args));
            }
        }
        args.insert(0, receiver);
        Ok(call(name, args))
    }

    /// Reads a macro's arguments, such as `key, value, filter, body)`.
    fn comprehension(&mut self, kind: Macro, name: &str, receiver: Expr) -> Parsed {
        let outer = self.declared.len();
        let (mut key, mut variable) = (None, self.declaration()?);
        let is_at_second_variable = matches!((self.peek(0), self.peek(1)), (Token::Word(_), Token::Symbol(',')));
        let may_have_two = matches!(kind, Macro::All | Macro::Exists | Macro::ExistsOne) && is_at_second_variable;
        if may_have_two || name.starts_with("transform") {
            key = Some(std::mem::replace(&mut variable, self.declaration()?));
        }
        let (mut filter, mut body) = (None, self.expression()?);
        let may_have_filter = matches!(kind, Macro::Map | Macro::TransformMap | Macro::TransformMapEntry | Macro::Bind);
        if may_have_filter && self.eat_symbol(',') {
            filter = Some(std::mem::replace(&mut body, self.expression()?));
        }
        self.expect(')')?;
        self.declared.truncate(outer);
        let range = match (kind, &key, filter.take()) {
            (Macro::Bind, _, Some(value)) => value,
            (Macro::Map, None, Some(test)) => receiver.over(Macro::Filter, &variable, test),
            (.., written) => {
                filter = written;
                receiver
            }
        };
        Ok(Expr::Comprehension(Box::new(Comprehension { kind, range, key, variable, filter, body })))
    }

    /// Reads a macro's variable, and the comma after it.
    fn declaration(&mut self) -> Parsed<Name> {
        let Token::Word(word) = *self.peek(0) else { return self.fail(ErrorKind::Expected("a variable's name")) };
        let name = self.identifier()?;
        self.expect(',')?;
        self.declared.push(word);
        Ok(name)
    }

    fn identifier(&mut self) -> Parsed<Name> {
        match *self.peek(0) {
            Token::Word(word) if RESERVED_WORDS.contains(&word) => self.fail(ErrorKind::ReservedWord(word.to_owned())),
            Token::Word(_) => self.name(),
            _ => self.fail(ErrorKind::Expected("a value")),
        }
    }

    fn primary(&mut self) -> Parsed {
        if let Some(literal) = self.literal()? {
            return Ok(literal);
        }
        if self.eat_symbol('(') {
            let inner = self.expression()?;
            return self.expect(')').map(|()| inner);
        }
        if self.eat_symbol('[') {
            return self.separated(']', Self::list_item).map(Expr::List);
        }
        if self.eat_symbol('{') {
            return self.separated('}', Self::map_entry).map(Expr::Map);
        }
        // A leading dot names the root namespace, which is the only one.
        self.eat_symbol('.');
        let name = self.identifier()?;
        if !self.eat_symbol('(') {
            return Ok(self.as_type(Expr::Variable(name)));
        }
        let mut args = self.arguments()?;
        match (&*name, &mut args[..]) {
            ("has", [Expr::Select(_, _, access @ Access::Read)]) => {
                *access = Access::Has;
                Ok(args.swap_remove(0))
            }
            ("has", _) => Err(ParseError { kind: ErrorKind::Expected("a field, as in has(a.b)"), span: name.span }),
            _ => Ok(call(name, args)),
        }
    }

    fn literal(&mut self) -> Parsed<Option<Expr>> {
        let is_negative = self.is_at_negative_number();
        self.position += usize::from(is_negative);
        let literal = match self.peek(0) {
            Token::Int(digits) => match i64::try_from(i128::from(*digits) * if is_negative { -1 } else { 1 }) {
                Ok(number) => Expr::literal(number),
                Err(_) => return self.fail(ErrorKind::NumberOutOfRange),
            },
            Token::Double(number) => Expr::literal(if is_negative { -number } else { *number }),
            // JSON has no unsigned type.
            Token::Uint(number) => Expr::literal(*number).call(Function::Uint, []),
            Token::Text(text) => Expr::literal(text.as_str()),
            Token::Bytes(bytes) => Expr::Bytes(bytes.clone()),
            Token::Word("true") => Expr::TRUE,
            Token::Word("false") => Expr::FALSE,
            Token::Word("null") => Expr::Literal(Json::Null),
            _ => return Ok(None),
        };
        self.position += 1;
        Ok(Some(literal))
    }

    /// Reads up to the closing bracket. Unlike a list, a call may not end in a comma.
    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut args = Vec::new();
        while !self.eat_symbol(')') {
            if !args.is_empty() && !self.eat_symbol(',') {
                return self.fail(ErrorKind::ExpectedSymbol(')'));
            }
            args.push(self.expression()?);
        }
        Ok(args)
    }

    fn separated<T>(&mut self, closing: char, element: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        while ![Token::Symbol(closing), Token::Symbol(',')].contains(self.peek(0)) {
            elements.push(element(self)?);
            if !self.eat_symbol(',') {
                break;
            }
        }
        // The server also takes `[,]`.
        if elements.is_empty() {
            self.eat_symbol(',');
        }
        self.expect(closing).map(|()| elements)
    }

    fn list_item(&mut self) -> Parsed {
        let is_optional = self.eat_symbol('?');
        self.element(is_optional)
    }

    fn map_entry(&mut self) -> Parsed<[Expr; 2]> {
        let (is_optional, key) = (self.eat_symbol('?'), self.expression()?);
        self.expect(':')?;
        Ok([key, self.element(is_optional)?])
    }

    fn message_field(&mut self) -> Result<[Expr; 2], ParseError> {
        self.eat_symbol('?');
        let name = self.name()?;
        self.expect(':')?;
        Ok([Expr::literal(&*name), self.expression()?])
    }

    fn element(&mut self, is_optional: bool) -> Parsed {
        self.expression().map(|value| if is_optional { Expr::OptionalElement(Box::new(value)) } else { value })
    }
}

fn call(name: Name, args: Vec<Expr>) -> Expr {
    match Function::named(&name) {
        Some(function) => Expr::Call(function, args),
        None => Expr::UndefinedCall(name, args),
    }
}

fn macro_named(name: &str) -> Option<Macro> {
    Some(match name {
        "all" => Macro::All,
        "exists" => Macro::Exists,
        "exists_one" | "existsOne" => Macro::ExistsOne,
        "filter" => Macro::Filter,
        "map" | "transformList" => Macro::Map,
        "sortBy" => Macro::SortBy,
        "transformMap" => Macro::TransformMap,
        "transformMapEntry" => Macro::TransformMapEntry,
        "optMap" => Macro::OptMap,
        "optFlatMap" => Macro::OptFlatMap,
        "bind" => Macro::Bind,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::on_large_stacks;

    #[test]
    fn two_spellings_of_one_expression_give_one_tree() {
        for (first, second) in [
            ("1 + 2 * 3 < 4 == a || b && !c", "(((1 + (2 * 3)) < 4) == a) || (b && (!c))"),
            ("a ? b : c ? d : e", "a ? b : (c ? d : e)"),
            ("size(a) - -1 // a comment", "a.size() - (-1)"),
            (r#"['\x41\101\u0041\n', r'\n', """a"b""", 0x10, .5e1,]"#, r#"["AAA\n", '\\n', 'a"b', 16, 5.0]"#),
            ("a.map(x, x.b, x.c)", "a.filter(x, x.b).map(x, x.c)"),
            ("!!.a.`b`", "a.b"),
        ] {
            assert_eq!(parse(first).unwrap(), parse(second).unwrap());
        }
    }

    #[test]
    fn a_syntax_error_has_its_place_and_is_no_limit() {
        for (text, message) in [
            ("object.spec nested", "column 13: expected an operator or the end"),
            ("a &&\n  b = 1", "its line 2, column 5: `=` has no meaning here"),
            ("has(a)", "column 1: expected a field, as in has(a.b)"),
            ("a.all(1, true)", "column 7: expected a variable's name"),
            ("size(a,)", "column 8: expected a value"),
            ("namespace == 'a'", "column 1: `namespace` is a reserved word"),
            (r"'\d'", "column 1: this string has an unknown escape"),
            ("a == 'b", "column 6: this string is never closed"),
            ("9223372036854775808", "column 1: this number is out of range"),
        ] {
            let error = parse(text).unwrap_err();
            assert_eq!((error.to_string(), error.is_past_a_limit()), (format!("not valid CEL at {message}"), false));
        }
    }

    #[test]
    fn the_limits_lie_beyond_the_servers() {
        on_large_stacks(|| {
            for nested in [|depth| "a ? b : ".repeat(depth) + "c", |depth| "a + ".repeat(depth) + "b"] {
                assert!(parse(&nested(250)).is_ok() && parse(&nested(5000)).unwrap_err().is_past_a_limit());
            }
            assert!(parse(&"a || ".repeat(30_000)).unwrap_err().is_past_a_limit());
        });
    }
}
