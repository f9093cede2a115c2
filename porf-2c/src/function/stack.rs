//! The operand stack, which holds expressions that have not been evaluated yet, and the locals.
//!
//! Invariant: the expressions that are waiting, on the stack or as deferred assignments, can be evaluated in any order.
//! Whatever would break that settles the ones it conflicts with first, by assigning them to variables.

use wasmparser::ValType;

use super::Translator;
use super::expr::{Effects, Expr, Precedence};
use super::statements::Statement;
use crate::code::Sign;

/// Bounds the work per instruction, which looks at every waiting expression.
const MOST_WAITING: usize = 24;

/// Keeps lines readable, and nesting within what C compilers accept.
const LONGEST_EXPRESSION: usize = 160;

#[derive(Clone)]
pub struct Local {
    pub ty: ValType,
    /// From the name section.
    pub name: Option<String>,
    pub reads: u32,
    pub writes: u32,
    pub is_mentioned: bool,
    /// The arm of a control frame in whose remainder it is sure to have been assigned.
    assigned_in: Option<usize>,
    pub needs_zero: bool,
}

impl Local {
    pub fn new(ty: ValType) -> Self {
        Local { ty, name: None, reads: 0, writes: 0, is_mentioned: false, assigned_in: None, needs_zero: false }
    }

    pub fn c_name(&self, index: usize) -> String {
        match &self.name {
            Some(name) => name.clone(),
            None => crate::names::unnamed(index),
        }
    }
}

impl Translator<'_> {
    pub fn line(&mut self, text: String) {
        self.statements.push(Statement::Simple(text));
    }

    pub fn pop(&mut self) -> Expr {
        let value = self.stack.pop().expect("validation balances the stack");
        self.settled = self.settled.min(self.stack.len());
        value
    }

    /// Pops a value that will be tested for zero.
    pub fn pop_condition(&mut self) -> Expr {
        let value = self.pop();
        // gcc warns of a product under a narrowing cast without saying where, so no pragma covers it.
        let is_cast = value.precedence == Precedence::Cast && !value.is_settled();
        if is_cast { value.compare("!=", Expr::integer(0, ValType::I32)) } else { value }
    }

    pub fn pop_many(&mut self, count: usize) -> Vec<Expr> {
        let values = self.stack.split_off(self.stack.len() - count);
        self.settled = self.settled.min(self.stack.len());
        values
    }

    /// Pushes an expression that does nothing beyond what its operands do.
    pub fn push(&mut self, value: Expr) {
        let value = if value.text.len() > LONGEST_EXPRESSION { self.settle(value) } else { value };
        self.stack.push(value);
        if self.stack.len() - self.settled > MOST_WAITING {
            self.settle_at(self.settled);
            self.settled += 1;
        }
    }

    /// Pushes an expression whose outermost operation has these effects.
    pub fn push_effect(&mut self, mut value: Expr, effects: Effects) {
        self.settle_conflicts(effects, 0);
        value.effects = value.effects.and(effects);
        self.push(value);
    }

    /// Emits a statement that may change anything but a local.
    pub fn perform(&mut self, text: String) {
        self.settle_conflicts(Effects::WRITE, 0);
        self.line(text);
    }

    /// Like [`Self::perform`], for an expression whose value is wanted.
    pub fn perform_for_value(&mut self, value: Expr) {
        self.settle_conflicts(Effects::WRITE, 0);
        let value = self.settle(value);
        self.push(value);
    }

    pub fn discard(&mut self, value: Expr) {
        if value.effects.is_observable() {
            self.line(format!("(void){}", value.at_least(Precedence::Cast).text));
        }
    }

    pub fn temporary(&mut self, c_type: &str) -> String {
        let name = format!("t{}", self.temporaries);
        self.temporaries += 1;
        self.declare(c_type, &name);
        name
    }

    pub fn temporary_for(&mut self, ty: ValType) -> String {
        let c_type = self.uses.value_type(ty, Sign::Unsigned);
        self.temporary(c_type)
    }

    /// Evaluates it now.
    pub fn settle(&mut self, value: Expr) -> Expr {
        if value.is_settled() {
            return value;
        }
        let name = self.temporary_for(value.ty);
        self.line(format!("{name} = {}", value.text));
        Expr::settled(name, value.ty)
    }

    /// Evaluates it now unless C may put it before or after these effects.
    pub fn settle_before(&mut self, value: Expr, effects: Effects) -> Expr {
        if value.effects.conflicts_with(effects) { self.settle(value) } else { value }
    }

    fn settle_at(&mut self, at: usize) {
        self.stack[at] = self.settle(self.stack[at].clone());
    }

    /// Evaluates all that is waiting, as control flow requires.
    pub fn settle_all(&mut self) {
        for (index, value) in std::mem::take(&mut self.deferred) {
            self.assign(index, &value);
        }
        while self.settled < self.stack.len() {
            self.settle_at(self.settled);
            self.settled += 1;
        }
    }

    /// Evaluates what must come before these effects, or before a write to these locals.
    pub fn settle_conflicts(&mut self, effects: Effects, locals: u64) {
        let conflicts = |value: &Expr| value.locals & locals != 0 || value.effects.conflicts_with(effects);
        let mut at = 0;
        while at < self.deferred.len() {
            if conflicts(&self.deferred[at].1) {
                let (index, value) = self.deferred.remove(at);
                self.assign(index, &value);
            } else {
                at += 1;
            }
        }
        for at in self.settled..self.stack.len() {
            if conflicts(&self.stack[at]) {
                self.settle_at(at);
            }
        }
    }

    pub fn local_get(&mut self, index: usize) {
        if self.is_foldable(index)
            && let Some(at) = self.deferred.iter().position(|(deferred, _)| *deferred == index)
        {
            let (_, value) = self.deferred.remove(at);
            return self.push(value);
        }
        let is_assigned = self.is_assigned(index);
        let local = &mut self.locals[index];
        local.is_mentioned = true;
        local.needs_zero |= !is_assigned;
        let value = Expr { locals: local_bit(index), ..Expr::new(local.c_name(index), local.ty, Precedence::Atom) };
        self.push(value);
    }

    pub fn local_set(&mut self, index: usize) {
        let value = self.pop();
        if self.locals[index].reads == 0 {
            return self.discard(value);
        }
        self.settle_conflicts(Effects::NONE, local_bit(index));
        if !self.is_foldable(index) {
            return self.assign(index, &value);
        }
        self.deferred.push((index, value));
        if self.deferred.len() > MOST_WAITING {
            let (index, value) = self.deferred.remove(0);
            self.assign(index, &value);
        }
    }

    pub fn local_tee(&mut self, index: usize) {
        if self.locals[index].reads > 0 {
            let value = self.pop();
            self.settle_conflicts(Effects::NONE, local_bit(index));
            self.assign(index, &value);
            self.local_get(index);
        }
    }

    /// An unnamed local that is written once and read once needs no variable, if no control flow comes between.
    fn is_foldable(&self, index: usize) -> bool {
        let local = &self.locals[index];
        local.reads == 1 && local.writes == 1 && local.name.is_none()
    }

    fn is_assigned(&self, index: usize) -> bool {
        self.locals[index].assigned_in.is_some_and(|arm| self.open_arms[arm])
    }

    fn assign(&mut self, index: usize, value: &Expr) {
        if !self.is_assigned(index) {
            self.locals[index].assigned_in = Some(self.current_arm());
        }
        self.locals[index].is_mentioned = true;
        let mut text = self.locals[index].c_name(index);
        if text != value.text {
            text.push_str(" = ");
            text.push_str(&value.text);
            self.line(text);
        }
    }
}

fn local_bit(index: usize) -> u64 {
    1 << (index % 64)
}
