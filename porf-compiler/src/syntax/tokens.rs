//! Stands between swc's lexer and its parser, to do what the parser cannot.
//!
//! It ends the input before the parser's recursion can overflow the stack, and it shows the parser the few valid forms
//! that it would refuse as forms that it accepts. `repair` then takes the stand-ins out of the tree.

use std::cell::Cell;

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_common::{BytePos, Span};
use swc_ecma_ast::{EsVersion, Ident};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, Lexer, SyntaxFlags};

use super::text::{has_separator_in_escape, skip_trivia};

/// What the parser may use of the compiler's 1 GB of stack.
const STACK_BUDGET: usize = 768 << 20;

/// A change that only the parser's complaint can show to be due, so it takes effect in the next run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edit {
    /// Shows `f() = a` as `f().<no name> = a`.
    AddMember,
    /// Inserts the semicolon that is implied when a line starts with an operator after an arrow function.
    SemicolonBefore,
    /// Keeps a line break after a top-level `await` from ending the statement.
    JoinNextLine,
    /// Shows `for (var x = 0 in a)` as `for (var x = 0;; a)`.
    SplitAtIn,
}

/// What one run of the parser is told, and what it tells.
#[derive(Default)]
pub(super) struct Adjustments {
    /// By the end of the token that each applies to.
    pub edits: FxHashMap<BytePos, Edit>,
    pub last_token: Cell<Span>,
    pub too_deep_at: Cell<Option<Span>>,
    pub has_using_loop: Cell<bool>,
    /// The end of an `in` that came after `for (var x =`, with no semicolon since.
    pub in_after_initializer: Cell<Option<BytePos>>,
}

fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// What the last tokens were, as far as it matters here.
#[derive(Clone, Copy)]
enum After {
    Other,
    Yield,
    For,
    ForParen,
    ForVar,
    ForVarName,
    ForVarInitializer,
    LineToJoin,
    ImportOrFrom,
    Specifier,
}

#[derive(Clone)]
pub(super) struct State {
    after: After,
    /// Tokens to give before the lexer's next, last first.
    queued: Vec<TokenAndSpan>,
}

#[derive(Clone)]
pub(super) struct AdjustedTokens<'a> {
    lexer: Lexer<'a>,
    adjustments: &'a Adjustments,
    stack_base: usize,
    state: State,
}

impl<'a> AdjustedTokens<'a> {
    pub fn new(lexer: Lexer<'a>, adjustments: &'a Adjustments) -> Self {
        let state = State { after: After::Other, queued: Vec::new() };
        AdjustedTokens { lexer, adjustments, stack_base: stack_position(), state }
    }

    fn adjust(&mut self, mut next: TokenAndSpan) -> TokenAndSpan {
        let Adjustments { edits, last_token, too_deep_at, .. } = self.adjustments;
        let previous = last_token.replace(next.span);
        if too_deep_at.get().is_some() || self.stack_base.abs_diff(stack_position()) > STACK_BUDGET {
            too_deep_at.set(too_deep_at.get().or(Some(next.span)));
            // The parser takes a regular expression for granted once it has asked for one.
            return if next.token == Token::Regex { next } else { TokenAndSpan { token: Token::Eof, ..next } };
        }
        if next.token.is_word() {
            next.token = self.classify_word(next);
        }
        self.follow(&mut next);
        match edits.is_empty() {
            true => next,
            false => edits.get(&next.span.hi).map_or(next, |&edit| self.apply(edit, previous, next)),
        }
    }

    fn classify_word(&mut self, word: TokenAndSpan) -> Token {
        let text = self.lexer.read_string(word.span);
        if let Some(TokenValue::Word(name)) = self.lexer.get_token_value()
            && text.contains('\\')
        {
            if !name.starts_with(Ident::is_valid_start) || has_separator_in_escape(text) {
                self.lexer.add_error(Error::new(word.span, SyntaxError::InvalidIdentChar));
            }
            // With an escape it is never a keyword. The early pass refuses it where its name is reserved.
            return Token::Ident;
        }
        let rest = || self.lexer.read_string(Span::new(word.span.hi, self.lexer.end_pos()));
        let is_plain_name = match (word.token, self.state.after) {
            (Token::Let, After::Yield) => !word.had_line_break,
            (Token::Let, _) => skip_trivia(rest()).text.starts_with("=>"),
            (Token::Using, After::ForParen) => skip_trivia(rest()).text.starts_with(';'),
            // swc takes the brace of import attributes for granted.
            (Token::With | Token::Assert, After::Specifier) => !skip_trivia(rest()).text.starts_with('{'),
            _ => false,
        };
        if is_plain_name {
            let name = self.lexer.read_atom(word.span);
            self.lexer.set_token_value(Some(TokenValue::Word(name)));
            return Token::Ident;
        }
        word.token
    }

    fn follow(&mut self, next: &mut TokenAndSpan) {
        self.state.after = match (self.state.after, next.token) {
            (After::LineToJoin, token) => {
                next.had_line_break = token == Token::Using;
                After::Other
            }
            (_, Token::For) => After::For,
            (After::For, Token::LParen) => After::ForParen,
            (After::ForParen, Token::Using | Token::Await) => {
                if self.starts_using_declaration(next.token) {
                    self.adjustments.has_using_loop.set(true);
                    next.token = Token::Const;
                }
                After::Other
            }
            (After::ForParen, Token::Var) => After::ForVar,
            (After::ForVar, _) => After::ForVarName,
            (_, Token::Semi) => {
                self.adjustments.in_after_initializer.set(None);
                After::Other
            }
            (After::ForVarInitializer, Token::In) => {
                self.adjustments.in_after_initializer.set(Some(next.span.hi));
                After::Other
            }
            (After::ForVarName, Token::Eq) | (After::ForVarInitializer, _) => After::ForVarInitializer,
            (_, Token::Yield) => After::Yield,
            (_, Token::Import | Token::From) => After::ImportOrFrom,
            (After::ImportOrFrom, Token::Str) if !next.had_line_break => After::Specifier,
            _ => After::Other,
        };
    }

    /// Whether `first` starts `using x =` or `await using x =`. If so, the lexer is left after `using`.
    fn starts_using_declaration(&mut self, first: Token) -> bool {
        let (position, errors) = (self.lexer.checkpoint_save(), self.lexer.diagnostic_checkpoint_save());
        let has_keyword = first == Token::Using || {
            let second = self.lexer.next_token();
            self.lexer.read_string(second.span) == "using"
        };
        let is_declaration = has_keyword
            && self.lexer.next_token().token.is_word()
            && matches!(self.lexer.next_token().token, Token::Eq | Token::Colon);
        self.lexer.checkpoint_load(position);
        self.lexer.diagnostic_checkpoint_load(errors);
        if is_declaration && first == Token::Await {
            self.lexer.next_token();
        }
        is_declaration
    }

    fn apply(&mut self, edit: Edit, previous: Span, next: TokenAndSpan) -> TokenAndSpan {
        let inserted = |token, span| TokenAndSpan::new(token, span, false);
        let (before, after) = (previous.shrink_to_hi(), next.span.shrink_to_hi());
        match edit {
            Edit::AddMember => self.state.queued = vec![inserted(Token::Ident, after), inserted(Token::Dot, after)],
            Edit::JoinNextLine => self.state.after = After::LineToJoin,
            Edit::SemicolonBefore => {
                self.state.queued.push(next);
                return inserted(Token::Semi, before);
            }
            Edit::SplitAtIn => {
                self.state.queued.push(inserted(Token::Semi, after));
                return inserted(Token::Semi, before);
            }
        }
        next
    }
}

macro_rules! forward {
    () => {};
    (fn $name:ident(&self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?; $($rest:tt)*) => {
        fn $name(&self $(, $argument: $type)*) $(-> $result)? {
            Tokens::$name(&self.lexer $(, $argument)*)
        }
        forward!($($rest)*);
    };
    (fn $name:ident(&mut self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?; $($rest:tt)*) => {
        fn $name(&mut self $(, $argument: $type)*) $(-> $result)? {
            Tokens::$name(&mut self.lexer $(, $argument)*)
        }
        forward!($($rest)*);
    };
}

impl<'a> Tokens for AdjustedTokens<'a> {
    type Checkpoint = (<Lexer<'a> as Tokens>::Checkpoint, State);

    fn first_token(&mut self) -> TokenAndSpan {
        let first = self.lexer.first_token();
        self.adjust(first)
    }

    fn next_token(&mut self) -> TokenAndSpan {
        if let Some(queued) = self.state.queued.pop() {
            self.lexer.set_token_value((queued.token == Token::Ident).then(|| TokenValue::Word(Atom::default())));
            return queued;
        }
        let next = self.lexer.next_token();
        self.adjust(next)
    }

    fn checkpoint_save(&self) -> Self::Checkpoint {
        (self.lexer.checkpoint_save(), self.state.clone())
    }

    fn checkpoint_load(&mut self, (position, state): Self::Checkpoint) {
        self.state = state;
        self.lexer.checkpoint_load(position);
    }

    fn try_load_lookahead(&mut self, (position, state): Self::Checkpoint) -> bool {
        self.state = state;
        self.lexer.try_load_lookahead(position)
    }

    forward! {
        fn ctx(&self) -> Context;
        fn ctx_mut(&mut self) -> &mut Context;
        fn set_ctx(&mut self, context: Context);
        fn syntax(&self) -> SyntaxFlags;
        fn target(&self) -> EsVersion;
        fn read_string(&self, span: Span) -> &str;
        fn read_atom(&self, span: Span) -> Atom;
        fn start_pos(&self) -> BytePos;
        fn end_pos(&self) -> BytePos;
        fn set_expr_allowed(&mut self, allow: bool);
        fn set_next_regexp(&mut self, start: Option<BytePos>);
        fn add_error(&mut self, error: Error);
        fn add_module_mode_error(&mut self, error: Error);
        fn take_errors(&mut self) -> Vec<Error>;
        fn take_script_module_errors(&mut self) -> Vec<Error>;
        fn has_errors(&self) -> bool;
        fn diagnostic_checkpoint_save(&self) -> (usize, usize);
        fn diagnostic_checkpoint_load(&mut self, checkpoint: (usize, usize));
        fn swap_defer_comments(&mut self, defer: bool) -> Option<bool>;
        fn token_flags(&self) -> TokenFlags;
        fn update_token_flags(&mut self, update: impl FnOnce(&mut TokenFlags));
        fn clone_token_value(&self) -> Option<TokenValue>;
        fn take_token_value(&mut self) -> Option<TokenValue>;
        fn get_token_value(&self) -> Option<&TokenValue>;
        fn set_token_value(&mut self, value: Option<TokenValue>);
        fn rescan_type_gt(&mut self, span: Span) -> TokenAndSpan;
        fn rescan_template_token(&mut self, start: BytePos, with_back_tick: bool) -> TokenAndSpan;
        fn scan_jsx_token(&mut self) -> TokenAndSpan;
        fn scan_jsx_open_el_terminal_token(&mut self) -> TokenAndSpan;
        fn scan_jsx_identifier(&mut self, start: BytePos) -> TokenAndSpan;
        fn scan_jsx_attribute_value(&mut self) -> TokenAndSpan;
        fn rescan_jsx_open_el_terminal_token(&mut self, reset: BytePos) -> TokenAndSpan;
        fn rescan_jsx_token(&mut self, reset: BytePos) -> TokenAndSpan;
    }
}
