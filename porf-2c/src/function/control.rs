//! Blocks, loops and branches.

use std::collections::BTreeMap;

use wasmparser::{BlockType, BrTable, ValType};

use super::Translator;
use super::expr::Expr;
use super::statements::{Label, Statement};
use crate::Error;
use crate::code::Sign;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Block,
    Loop,
    If,
    Else,
}

pub struct Frame {
    kind: Kind,
    label: Label,
    /// The height of the stack below the frame's own values.
    height: usize,
    /// The types that a branch to this frame carries.
    carried: Vec<ValType>,
    /// Receive those values. They are made when first needed.
    variables: Vec<String>,
    /// What an `if` gives to each arm.
    parameters: Vec<Expr>,
    branches: usize,
    /// The statement that opens a loop, or a block's `br_if 0`.
    statement: Option<usize>,
    first_arm_ends: bool,
    arm: usize,
}

impl Translator<'_> {
    pub fn current_arm(&self) -> usize {
        self.frames.last().expect("the function's frame is open").arm
    }

    fn new_arm(&mut self) -> usize {
        self.open_arms.push(true);
        self.open_arms.len() - 1
    }

    fn new_label(&mut self) -> Label {
        self.labels += 1;
        self.labels - 1
    }

    pub fn push_frame(&mut self, kind: Kind, parameter_count: usize, carried: Vec<ValType>) {
        let height = self.stack.len() - parameter_count;
        let frame = Frame {
            kind,
            label: self.new_label(),
            height,
            carried,
            variables: Vec::new(),
            parameters: if kind == Kind::If { self.stack[height..].to_vec() } else { Vec::new() },
            branches: 0,
            statement: None,
            first_arm_ends: false,
            arm: self.new_arm(),
        };
        self.frames.push(frame);
    }

    pub fn open(&mut self, kind: Kind, ty: BlockType) {
        let (parameters, results) = match &ty {
            BlockType::Empty => (&[][..], &[][..]),
            BlockType::Type(result) => (&[][..], std::slice::from_ref(result)),
            BlockType::FuncType(index) => {
                let ty = &self.context.module.types[*index as usize];
                (ty.params(), ty.results())
            }
        };
        let condition = (kind == Kind::If).then(|| self.pop_condition());
        self.settle_all();
        self.push_frame(kind, parameters.len(), if kind == Kind::Loop { parameters } else { results }.to_vec());
        if let Some(condition) = condition {
            self.statements.push(Statement::If(condition));
        }
        if kind == Kind::Loop {
            let at = self.frames.len() - 1;
            let values = self.pop_many(parameters.len());
            self.hand_over(at, &values);
            self.frames[at].statement = Some(self.statements.len());
            self.statements.push(Statement::Nothing);
            // Copies, so that a branch back can assign the variables one by one.
            for (name, ty) in self.frames[at].variables.clone().into_iter().zip(parameters) {
                let copy = self.settle(Expr::new(name, *ty, super::expr::Precedence::Atom));
                self.push(copy);
            }
        }
    }

    /// Assigns values to the variables of a frame.
    fn hand_over(&mut self, frame: usize, values: &[Expr]) {
        for (at, value) in values.iter().enumerate() {
            if self.frames[frame].variables.len() == at {
                let name = self.temporary_for(value.ty);
                self.frames[frame].variables.push(name);
            }
            self.line(format!("{} = {}", self.frames[frame].variables[at], value.text));
        }
    }

    /// Leaves the results of the innermost frame in its variables, and says whether its end can be reached.
    fn finish_arm(&mut self) -> bool {
        let at = self.frames.len() - 1;
        if self.reachable {
            let values = self.pop_many(self.frames[at].carried.len());
            self.settle_all();
            self.hand_over(at, &values);
        }
        self.pop_many(self.stack.len() - self.frames[at].height);
        self.reachable
    }

    pub fn begin_else(&mut self) {
        let first_arm_ends = self.finish_arm();
        let arm = self.new_arm();
        let frame = self.frames.last_mut().expect("an `if` is open");
        self.open_arms[frame.arm] = false;
        (frame.kind, frame.arm, frame.first_arm_ends) = (Kind::Else, arm, first_arm_ends);
        self.stack.append(&mut frame.parameters);
        self.settled = self.stack.len();
        self.statements.push(Statement::Else);
        self.reachable = true;
    }

    pub fn end(&mut self) {
        let at = self.frames.len() - 1;
        let Frame { kind, label, branches, statement, height, .. } = self.frames[at];
        match kind {
            Kind::Function if self.reachable && !self.frames[at].carried.is_empty() => self.branch(0),
            // gcc wants to see a `return` even in a function that never ends.
            Kind::Function if branches == 0 && !self.frames[at].carried.is_empty() => {
                let ty = self.uses.result_type(&self.frames[at].carried, Sign::Unsigned);
                self.line(format!("return ({ty}){{0}}"));
            }
            Kind::Function => self.settle_all(),
            Kind::Block | Kind::Loop if branches == 0 => {}
            Kind::Loop => {
                self.statements[statement.expect("a loop has a head")] = Statement::Loop(label);
                let exit = self.new_label();
                if self.reachable {
                    self.settle_all();
                    self.statements.push(Statement::Goto(exit));
                }
                self.statements.extend([Statement::EndLoop, Statement::Label(exit)]);
            }
            Kind::Block | Kind::If | Kind::Else => return self.end_at_join(),
        }
        if !self.reachable {
            self.pop_many(self.stack.len() - height);
        }
        self.close_frame();
    }

    /// Ends a frame where several paths meet.
    fn end_at_join(&mut self) {
        if self.frames.last().is_some_and(|frame| frame.kind == Kind::If && !frame.carried.is_empty()) {
            self.begin_else();
        }
        let ends = self.finish_arm();
        let frame = self.close_frame();
        if frame.kind != Kind::Block {
            self.statements.push(Statement::EndIf);
        } else if let (1, Some(at)) = (frame.branches, frame.statement)
            && let Statement::IfGoto(condition, _) = std::mem::replace(&mut self.statements[at], Statement::Nothing)
        {
            self.statements[at] = Statement::Unless(condition);
            self.statements.push(Statement::EndIf);
        }
        self.statements.push(Statement::Label(frame.label));
        self.reachable = ends || frame.first_arm_ends || frame.kind == Kind::If || frame.branches > 0;
        for (name, ty) in frame.variables.into_iter().zip(frame.carried) {
            self.push(Expr::settled(name, ty));
        }
    }

    fn close_frame(&mut self) -> Frame {
        let frame = self.frames.pop().expect("validation balances frames");
        self.open_arms[frame.arm] = false;
        frame
    }

    fn target(&self, depth: u32) -> usize {
        self.frames.len() - 1 - depth as usize
    }

    fn jump(&mut self, frame: usize, values: &[Expr]) {
        self.frames[frame].branches += 1;
        if frame > 0 {
            self.hand_over(frame, values);
            return self.statements.push(Statement::Goto(self.frames[frame].label));
        }
        let text = match values {
            [] => "return".to_owned(),
            [value] => format!("return {}", value.text),
            _ => {
                let ty = self.uses.result_type(&self.frames[0].carried, Sign::Unsigned);
                let fields: Vec<_> = values.iter().map(|value| value.text.as_str()).collect();
                format!("return ({ty}){{{}}}", fields.join(", "))
            }
        };
        self.line(text);
    }

    /// Jumps with values that stay on the stack for the other paths.
    fn jump_with_copies(&mut self, frame: usize) {
        let values = self.stack[self.stack.len() - self.frames[frame].carried.len()..].to_vec();
        self.jump(frame, &values);
    }

    pub fn branch(&mut self, depth: u32) {
        let frame = self.target(depth);
        let values = self.pop_many(self.frames[frame].carried.len());
        self.settle_all();
        self.jump(frame, &values);
        self.reachable = false;
    }

    pub fn branch_if(&mut self, depth: u32) {
        let condition = self.pop_condition();
        self.settle_all();
        let at = self.target(depth);
        let frame = &mut self.frames[at];
        if at > 0 && frame.carried.is_empty() {
            frame.branches += 1;
            if depth == 0 && frame.kind == Kind::Block {
                frame.statement = Some(self.statements.len());
            }
            self.statements.push(Statement::IfGoto(condition, frame.label));
        } else {
            self.statements.push(Statement::If(condition));
            self.jump_with_copies(at);
            self.statements.push(Statement::EndIf);
        }
    }

    pub fn branch_table(&mut self, table: &BrTable) -> Result<(), Error> {
        let index = self.pop().with_sign(Sign::Unsigned);
        self.settle_all();
        let mut cases = BTreeMap::<u32, String>::new();
        for (case, depth) in table.targets().enumerate() {
            let depth = depth?;
            if depth != table.default() {
                *cases.entry(depth).or_default() += &format!("case {case}: ");
            }
        }
        self.statements.push(Statement::Switch(index.text));
        for (depth, labels) in cases.into_iter().chain([(table.default(), "default: ".to_owned())]) {
            self.statements.push(Statement::Case(labels));
            self.jump_with_copies(self.target(depth));
        }
        self.statements.push(Statement::EndSwitch);
        self.reachable = false;
        Ok(())
    }

    pub fn trap_unreachable(&mut self) {
        self.settle_all();
        let helper = self.uses.helper(if self.context.hints.trusted { "UNREACHABLE" } else { "TRAP_UNREACHABLE" });
        self.line(format!("{helper}()"));
        self.reachable = false;
    }
}
