//! The words and symbols of the language.
//!
//! Only the words that both CMurphi and Rumur reserve are tokens of their own. Every other keyword
//! is a [`Token::Name`], which the parser reads as a keyword unless the model has declared it.

use crate::span::Span;

/// A token, and where it stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub token: Token,
    pub span: Span,
}

/// The kinds of token.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Name, Integer, Text,
    /// Something that the lexer has complained of.
    Invalid,
    EndOfFile,

    Alias, Array, Assert, Begin, By, Case, Clear, Const, Do, Else,
    Elsif, End, Enum, Error, Exists, For, Forall, Function, If, Invariant,
    IsUndefined, Of, Procedure, Put, Record, Return, Rule, Ruleset, Scalarset, Startstate,
    Switch, Then, To, Type, Undefine, Var, While,

    Fires, Becomes, DotDot, Implies, LessOrEqual, GreaterOrEqual, NotEqual, ShiftLeft,
    ShiftRight, AndAnd, OrOr, PlusEqual, MinusEqual, Equal, Less, Greater,
    Plus, Minus, Star, Slash, Percent, Not, Tilde, And,
    Or, Caret, Question, Colon, Semicolon, Comma, Dot, OpenParen,
    CloseParen, OpenBracket, CloseBracket, OpenBrace, CloseBrace,
}

use Token::*;

/// The reserved words, which ignore case.
#[rustfmt::skip]
pub(crate) const KEYWORDS: &[(&str, Token)] = &[
    ("alias", Alias), ("array", Array), ("assert", Assert), ("begin", Begin),
    ("by", By), ("case", Case), ("clear", Clear), ("const", Const),
    ("do", Do), ("else", Else), ("elsif", Elsif), ("end", End),
    ("enum", Enum), ("error", Error), ("exists", Exists), ("for", For),
    ("forall", Forall), ("function", Function), ("if", If), ("invariant", Invariant),
    ("isundefined", IsUndefined), ("of", Of), ("procedure", Procedure), ("put", Put),
    ("record", Record), ("return", Return), ("rule", Rule), ("ruleset", Ruleset),
    ("scalarset", Scalarset), ("startstate", Startstate), ("switch", Switch), ("then", Then),
    ("to", To), ("type", Type), ("undefine", Undefine), ("var", Var),
    ("while", While),
];

/// What may follow `end` in the same word, as in `endif`. Each of those is a [`Token::End`].
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "alias", "choose", "exists", "for", "forall", "function", "if", "procedure", "record", "rule",
    "ruleset", "startstate", "switch", "while",
];

/// The symbols, each before any that it starts with.
#[rustfmt::skip]
pub(super) const SYMBOLS: &[(&str, Token)] = &[
    ("..=", DotDot),
    ("==>", Fires), (":=", Becomes), ("..", DotDot), ("->", Implies), ("<=", LessOrEqual),
    (">=", GreaterOrEqual), ("!=", NotEqual), ("<<", ShiftLeft), (">>", ShiftRight), ("&&", AndAnd),
    ("||", OrOr), ("+=", PlusEqual), ("-=", MinusEqual), ("==", Equal), ("=", Equal),
    ("<", Less), (">", Greater), ("+", Plus), ("-", Minus), ("*", Star),
    ("/", Slash), ("%", Percent), ("!", Not), ("~", Tilde), ("&", And),
    ("|", Or), ("^", Caret), ("?", Question), (":", Colon), (";", Semicolon),
    (",", Comma), (".", Dot), ("(", OpenParen), (")", CloseParen), ("[", OpenBracket),
    ("]", CloseBracket), ("{", OpenBrace), ("}", CloseBrace),
    ("≔", Becomes), ("≤", LessOrEqual), ("≥", GreaterOrEqual), ("≠", NotEqual), ("¬", Not),
    ("∧", AndAnd), ("∨", OrOr), ("→", Implies), ("⇒", Fires), ("∀", Forall),
    ("∃", Exists), ("×", Star), ("÷", Slash), ("∕", Slash), ("−", Minus),
];

impl Token {
    /// The token for a word.
    pub(super) fn of_word(word: &str) -> Token {
        let is_closer = word.split_at_checked(3).is_some_and(|(end, block)| {
            end.eq_ignore_ascii_case("end") && BLOCKS.iter().any(|known| known.eq_ignore_ascii_case(block))
        });
        let keyword = KEYWORDS.iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(word));
        keyword.map_or(if is_closer { End } else { Name }, |&(_, token)| token)
    }

    /// How a message asks for this token.
    pub(crate) fn describe(self) -> String {
        match self {
            Name => "a name".to_owned(),
            Text => "a string".to_owned(),
            _ => {
                let spellings = KEYWORDS.iter().chain(SYMBOLS).filter(|&&(_, token)| token == self);
                let shortest = spellings.map(|&(text, _)| text).filter(|text| text.is_ascii()).min();
                shortest.map_or_else(|| "the end".to_owned(), |text| format!("`{text}`"))
            }
        }
    }
}
