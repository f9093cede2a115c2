//! Statements and declarations.

use porf_abi::functions::RuntimeFn;
use rustc_hash::FxHashSet;
use swc_common::Spanned;
use swc_ecma_ast::*;

use super::Lowerer;
use super::control::{Control, disposal};
use super::functions::Naming;
use super::patterns::{Binds, naming};
use crate::ir::{self, BlockId, Value};
use crate::scope::tree::{Callable, bare, declared_function, namespace};
use crate::scope::{Name, ScopeKind};

/// The value of a `case`, if it is written as a 32-bit integer.
fn integer(test: &Expr) -> Option<i32> {
    let number = match bare(test) {
        Expr::Unary(UnaryExpr { op: UnaryOp::Minus, arg, .. }) => -arg.as_lit()?.as_num()?.value,
        other => other.as_lit()?.as_num()?.value,
    };
    (f64::from(number as i32) == number).then_some(number as i32)
}

impl<'a> Lowerer<'a> {
    /// The statements of a scope that has been entered.
    pub(super) fn statements(&mut self, statements: &'a [Stmt]) {
        self.hoist(statements.iter().filter_map(declared_function));
        self.hoisted_statements(statements);
    }

    /// The statements of a scope whose functions have been made.
    pub(super) fn hoisted_statements(&mut self, statements: &'a [Stmt]) {
        self.disposing(disposal(statements), |this| statements.iter().for_each(|statement| this.statement(statement)));
    }

    /// Makes the functions that the current scope declares. Of two with one name, only the last counts.
    pub(super) fn hoist(&mut self, declarations: impl DoubleEndedIterator<Item = &'a FnDecl>) {
        let mut seen = FxHashSet::default();
        let last: Vec<_> = declarations.rev().filter(|declaration| seen.insert(&declaration.ident.sym)).collect();
        for FnDecl { ident, function, .. } in last.into_iter().rev() {
            let closure = self.closure(&Callable::function(function), Naming::Identifier(&ident.sym), true);
            let scope = self.analysis.declaration_scope(self.scope, true);
            match self.analysis.own_identifier(scope, &ident.sym).filter(|&id| !self.analysis[id].in_runtime) {
                Some(id) => self.store(id, closure),
                None => {
                    let arguments = [self.atom(&ident.sym), closure, self.flag(false)];
                    self.runtime(RuntimeFn::SetGlobal, &arguments);
                }
            }
        }
    }

    /// Where a function in a block is declared, its `var` takes its value (Annex B).
    fn assign_block_function(&mut self, name: &Ident) {
        let Some(id) = self.analysis.own_identifier(self.scope, &name.sym) else { return };
        let (value, scope) = (self.load(id), self.analysis[self.scope].var_scope);
        match self.analysis.own_identifier(scope, &name.sym).filter(|&id| !self.analysis[id].in_runtime) {
            Some(id) => self.store(id, value),
            None => {
                let name = self.atom(&name.sym);
                self.runtime(RuntimeFn::SetBlockFunction, &[name, value]);
            }
        }
    }

    /// Starts a statement whose completion value is `undefined` unless one inside it has another.
    fn reset_completion(&mut self) {
        if let Some(completion) = self.function.completion {
            let undefined = self.undefined();
            self.code.write(completion, undefined);
        }
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) {
        self.at(statement.span());
        match statement {
            Stmt::Empty(_) | Stmt::Debugger(_) => {}
            Stmt::Expr(statement) => match self.function.completion {
                Some(completion) => {
                    let value = self.expression(&statement.expr);
                    self.code.write(completion, value);
                }
                None => self.effect(&statement.expr),
            },
            Stmt::Decl(declaration) => self.declaration(declaration),
            Stmt::Block(block) => self.block(block),
            Stmt::Labeled(labeled) => self.breakable(Some(&labeled.label.sym), |this, _| this.statement(&labeled.body)),
            Stmt::Break(statement) => self.break_statement(statement.label.as_ref()),
            Stmt::Continue(statement) => self.continue_statement(statement.label.as_ref()),
            Stmt::Return(statement) => self.return_statement(statement.arg.as_deref()),
            Stmt::Throw(statement) => {
                let value = self.expression(&statement.arg);
                self.at(statement.span);
                self.code.throw(value);
            }
            compound => {
                self.reset_completion();
                self.compound(compound);
            }
        }
    }

    fn compound(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::If(statement) => self.if_statement(statement),
            Stmt::With(statement) => self.with_statement(statement),
            Stmt::Try(statement) => self.try_statement(statement),
            _ => self.breakable(None, |this, exit| match statement {
                Stmt::Switch(statement) => this.switch(statement, exit),
                Stmt::While(statement) => this.repeat(Some(&statement.test), &statement.body, exit, |_| {}),
                Stmt::DoWhile(statement) => {
                    this.repeat(None, &statement.body, exit, |this| this.require(&statement.test, true, exit));
                }
                Stmt::For(statement) => this.for_statement(statement, exit),
                Stmt::ForIn(statement) => this.for_in(statement, exit),
                Stmt::ForOf(statement) => this.for_of(statement, exit),
                _ => unreachable!("the other statements are not compound"),
            }),
        }
    }

    fn block(&mut self, block: &'a BlockStmt) {
        self.scoped(block.span, ScopeKind::Block, |this| this.statements(&block.stmts));
    }

    pub(super) fn declaration(&mut self, declaration: &'a Decl) {
        match declaration {
            Decl::Var(declaration) => self.variables(declaration),
            Decl::Fn(function) if self.analysis.is_hoisted(function.ident.span.lo.0) => {
                self.assign_block_function(&function.ident);
            }
            Decl::Class(declaration) if !declaration.declare => {
                let class = self.class(&declaration.class, Some(&declaration.ident), Naming::None);
                self.initialize(&declaration.ident, class);
            }
            Decl::Using(declaration) => {
                for declarator in &declaration.decls {
                    let value = self.initial_value(declarator);
                    self.add_resource(value, declaration.is_await);
                    self.bind(&declarator.name, Binds::Initialize, |_| value);
                }
            }
            _ => namespace(declaration).into_iter().for_each(|namespace| self.namespace_declaration(namespace)),
        }
    }

    pub(super) fn initial_value(&mut self, declarator: &'a VarDeclarator) -> Value {
        match &declarator.init {
            Some(value) => self.named(value, naming(&declarator.name)),
            None => self.undefined(),
        }
    }

    pub(super) fn variables(&mut self, declaration: &'a VarDecl) {
        let binds = Binds::of(declaration.kind);
        for declarator in declaration.decls.iter().filter(|_| !declaration.declare) {
            if declarator.init.is_some() || binds == Binds::Initialize {
                self.bind(&declarator.name, binds, |this| this.initial_value(declarator));
            }
        }
    }

    fn if_statement(&mut self, statement: &'a IfStmt) {
        let (other, end) = (self.code.new_block(), self.code.new_block());
        self.require(&statement.test, true, other);
        self.branch(&statement.cons);
        self.code.jump(end);
        self.code.switch_to(other);
        statement.alt.iter().for_each(|branch| self.branch(branch));
        self.fall_into(end);
    }

    /// A branch that is a function declaration has a block of its own (Annex B).
    fn branch(&mut self, branch: &'a Stmt) {
        if declared_function(branch).is_some() {
            self.scoped(branch.span(), ScopeKind::Block, |this| this.statements(std::slice::from_ref(branch)));
        } else {
            self.statement(branch);
        }
    }

    fn with_statement(&mut self, statement: &'a WithStmt) {
        let value = self.expression(&statement.obj);
        let object = self.runtime(RuntimeFn::ToObject, &[value]);
        self.scoped(statement.span, ScopeKind::With, |this| {
            this.provide(Name::WithObject, |_| object);
            this.statement(&statement.body);
        });
    }

    fn try_statement(&mut self, statement: &'a TryStmt) {
        let guarded = |this: &mut Self| match &statement.handler {
            Some(clause) => this.catching(|this| this.block(&statement.block), |this, error| this.catch(clause, error)),
            None => this.block(&statement.block),
        };
        let Some(finalizer) = &statement.finalizer else { return guarded(self) };
        self.with_cleanup(guarded, |this, _| {
            let saved = this.function.completion.map(|completion| (completion, this.code.read(completion)));
            this.reset_completion();
            this.block(finalizer);
            saved.into_iter().for_each(|(completion, value)| this.code.write(completion, value));
        });
    }

    fn catch(&mut self, clause: &'a CatchClause, error: Value) {
        self.reset_completion();
        self.scoped(clause.span, ScopeKind::Catch, |this| {
            clause.param.iter().for_each(|parameter| this.bind(parameter, Binds::Initialize, |_| error));
            this.block(&clause.body);
        });
    }

    fn switch(&mut self, switch: &'a SwitchStmt, exit: BlockId) {
        let value = self.expression(&switch.discriminant);
        let statements = || switch.cases.iter().flat_map(|case| &case.cons);
        self.scoped(switch.span, ScopeKind::Switch, |this| {
            this.hoist(statements().filter_map(declared_function));
            let blocks: Vec<_> = switch.cases.iter().map(|_| this.code.new_block()).collect();
            let tests =
                switch.cases.iter().zip(&blocks).filter_map(|(case, &block)| Some((case.test.as_deref()?, block)));
            let default = switch.cases.iter().position(|case| case.test.is_none()).map_or(exit, |index| blocks[index]);
            if let Some(mut cases) =
                tests.clone().map(|(test, block)| Some((integer(test)?, block))).collect::<Option<Vec<_>>>()
            {
                let mut seen = FxHashSet::default();
                cases.retain(|&(case, _)| seen.insert(case));
                this.code.switch(value, &cases, default);
            } else {
                for (test, block) in tests {
                    let test = this.expression(test);
                    let matches = this.binary(ir::BinaryOp::StrictEquals, value, test);
                    this.jump_if(matches, block);
                }
                this.code.jump(default);
            }
            for (case, &block) in switch.cases.iter().zip(&blocks) {
                this.fall_into(block);
                case.cons.iter().for_each(|statement| this.statement(statement));
            }
        });
    }

    /// A loop that runs `advance` after its body or a `continue`.
    fn repeat(&mut self, test: Option<&'a Expr>, body: &'a Stmt, exit: BlockId, advance: impl FnOnce(&mut Self)) {
        let (header, next) = (self.code.new_block(), self.code.new_block());
        self.fall_into(header);
        test.into_iter().for_each(|test| self.require(test, true, exit));
        self.function.controls.push(Control::Continue(next));
        self.statement(body);
        self.function.controls.pop();
        self.fall_into(next);
        advance(self);
        self.code.jump(header);
    }

    fn for_statement(&mut self, statement: &'a ForStmt, exit: BlockId) {
        let kind = statement.init.as_ref().and_then(|init| Some(init.as_var_decl()?.kind));
        let run = |this: &mut Self| {
            let next_iteration = |this: &mut Self| {
                if kind == Some(VarDeclKind::Let) {
                    this.copy_scope_object(this.scope);
                }
            };
            match &statement.init {
                Some(VarDeclOrExpr::VarDecl(declaration)) => this.variables(declaration),
                Some(VarDeclOrExpr::Expr(expression)) => this.effect(expression),
                None => {}
            }
            next_iteration(this);
            this.repeat(statement.test.as_deref(), &statement.body, exit, |this| {
                next_iteration(this);
                statement.update.iter().for_each(|update| this.effect(update));
            });
        };
        match kind {
            Some(VarDeclKind::Let | VarDeclKind::Const) => self.scoped(statement.span, ScopeKind::Block, run),
            _ => run(self),
        }
    }
}
