//! Translates one function, in one pass over its instructions.

mod call;
mod control;
mod expr;
mod memory;
mod numeric;
mod stack;
mod state;
mod statements;

use wasmparser::{Operator, ValType};

use self::control::{Frame, Kind};
pub use self::expr::Expr;
use self::stack::Local;
use self::statements::Statement;
use crate::code::{Code, Sign, Uses, function_name};
use crate::hints::SourceLine;
use crate::module::Source;
use crate::names::Scope;
use crate::{Context, Error, literal};

const DECLARATION_WIDTH: usize = 100;

struct Translator<'a> {
    context: Context<'a>,
    uses: Uses,
    statements: Vec<Statement>,
    /// For each C type, the lines of variables to declare.
    declarations: Vec<(String, Vec<String>)>,
    locals: Vec<Local>,
    temporaries: usize,
    labels: usize,

    stack: Vec<Expr>,
    /// The stack is settled below this height.
    settled: usize,
    /// Assignments to locals that may yet be folded into their only use.
    deferred: Vec<(usize, Expr)>,

    frames: Vec<Frame>,
    /// For each arm of each frame so far, whether the current instruction is inside it.
    open_arms: Vec<bool>,
    reachable: bool,

    /// Whether it accesses memory 0 of an instance.
    uses_memory: bool,
    /// The statements that follow calls.
    resumptions: Vec<usize>,
}

/// The definition of a function, without its linkage. An import gets one that passes the call on.
pub fn translate(context: Context, index: u32) -> Result<Code, Error> {
    let ty = context.module.function_type(index);
    let mut locals: Vec<Local> = ty.params().iter().copied().map(Local::new).collect();
    let mut operators = Vec::new();
    if let Source::Body(body) = &context.module.functions[index as usize].source {
        for group in body.get_locals_reader()? {
            let (count, ty) = group?;
            locals.resize(locals.len() + count as usize, Local::new(ty));
        }
        let mut reader = body.get_operators_reader()?;
        while !reader.eof() {
            operators.push(reader.read()?);
        }
    } else {
        operators.extend((0..locals.len() as u32).map(|local_index| Operator::LocalGet { local_index }));
        operators.extend([Operator::Call { function_index: index }, Operator::End]);
    }
    for operator in &operators {
        match *operator {
            Operator::LocalGet { local_index } => locals[local_index as usize].reads += 1,
            Operator::LocalSet { local_index } | Operator::LocalTee { local_index } => {
                locals[local_index as usize].writes += 1;
            }
            _ => {}
        }
    }
    let mut scope = Scope::default();
    for entry in context.module.local_names.get(&index).cloned().into_iter().flatten().map_while(Result::ok) {
        if let Some(local) = locals.get_mut(entry.index as usize) {
            local.name = Some(context.names.declare(entry.name, &mut scope));
        }
    }

    let mut translator = Translator {
        context,
        uses: Uses::default(),
        statements: Vec::new(),
        declarations: Vec::new(),
        locals,
        temporaries: 0,
        labels: 0,
        stack: Vec::new(),
        settled: 0,
        deferred: Vec::new(),
        frames: Vec::new(),
        open_arms: Vec::new(),
        reachable: true,
        uses_memory: false,
        resumptions: Vec::new(),
    };
    translator.push_frame(Kind::Function, 0, ty.results().to_vec());
    translator.run(index, &operators)?;
    Ok(translator.finish(index))
}

pub fn line_directive(context: Context, origin: &SourceLine) -> String {
    format!("#line {} {}\n", origin.line, literal::string(context.hints.files[origin.file].as_bytes()))
}

impl Translator<'_> {
    fn run(&mut self, function: u32, operators: &[Operator]) -> Result<(), Error> {
        let hints = self.context.hints;
        let mut lines = &hints.functions[function as usize].lines[..];
        // Frames that were opened in unreachable code.
        let mut skipped = 0;
        for (at, operator) in operators.iter().enumerate() {
            while let [origin, rest @ ..] = lines
                && origin.instruction <= at
            {
                self.statements.push(Statement::Origin(line_directive(self.context, origin)));
                lines = rest;
            }
            match operator {
                _ if self.reachable => self.instruction(operator)?,
                Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => skipped += 1,
                Operator::End if skipped > 0 => skipped -= 1,
                Operator::End | Operator::Else if skipped == 0 => self.instruction(operator)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn instruction(&mut self, operator: &Operator) -> Result<(), Error> {
        let module = self.context.module;
        match *operator {
            Operator::Nop => {}
            Operator::Unreachable => self.trap_unreachable(),
            Operator::Block { blockty } => self.open(Kind::Block, blockty),
            Operator::Loop { blockty } => self.open(Kind::Loop, blockty),
            Operator::If { blockty } => self.open(Kind::If, blockty),
            Operator::Else => self.begin_else(),
            Operator::End => self.end(),
            Operator::Br { relative_depth } => self.branch(relative_depth),
            Operator::BrIf { relative_depth } => self.branch_if(relative_depth),
            Operator::BrTable { ref targets } => self.branch_table(targets)?,
            Operator::Return => self.branch(self.frames.len() as u32 - 1),
            Operator::Call { function_index } => self.call(function_index),
            Operator::CallIndirect { type_index, table_index } => {
                self.call_indirect(&module.types[type_index as usize], table_index)
            }
            Operator::Drop => {
                let value = self.pop();
                self.discard(value);
            }
            Operator::LocalGet { local_index } => self.local_get(local_index as usize),
            Operator::LocalSet { local_index } => self.local_set(local_index as usize),
            Operator::LocalTee { local_index } => self.local_tee(local_index as usize),
            Operator::GlobalGet { .. }
            | Operator::GlobalSet { .. }
            | Operator::RefFunc { .. }
            | Operator::MemorySize { .. }
            | Operator::MemoryGrow { .. }
            | Operator::MemoryFill { .. }
            | Operator::MemoryCopy { .. }
            | Operator::MemoryInit { .. }
            | Operator::DataDrop { .. }
            | Operator::TableGet { .. }
            | Operator::TableSet { .. }
            | Operator::TableSize { .. }
            | Operator::TableGrow { .. }
            | Operator::TableFill { .. }
            | Operator::TableCopy { .. }
            | Operator::TableInit { .. }
            | Operator::ElemDrop { .. } => self.state(operator)?,
            _ if self.access(operator) => {}
            _ => self.numeric(operator),
        }
        Ok(())
    }

    fn declare(&mut self, c_type: &str, declarator: &str) {
        let at = self.declarations.iter().position(|(known, _)| known == c_type).unwrap_or_else(|| {
            self.declarations.push((c_type.to_owned(), Vec::new()));
            self.declarations.len() - 1
        });
        let lines = &mut self.declarations[at].1;
        match lines.last_mut() {
            Some(line) if line.len() < DECLARATION_WIDTH => line.extend([", ", declarator]),
            _ => lines.push(declarator.to_owned()),
        }
    }

    fn finish(mut self, index: u32) -> Code {
        let ty = self.context.module.function_type(index);
        let result = self.uses.result_type(ty.results(), Sign::Unsigned);
        let (first_type, first_name) = self.context.first_parameter();
        let mut text = format!("{result} {}({first_type} {first_name}", function_name(index));
        for (at, local) in std::mem::take(&mut self.locals).iter().enumerate() {
            if at < ty.params().len() {
                text += &format!(", {} {}", self.uses.value_type(local.ty, Sign::Unsigned), local.c_name(at));
            } else if local.is_mentioned {
                let c_type = self.uses.value_type(local.ty, Sign::Unsigned);
                let zero = if local.ty == ValType::V128 { " = {0}" } else { " = 0" };
                self.declare(c_type, &(local.c_name(at) + if local.needs_zero { zero } else { "" }));
            }
        }
        text += ") {\n";
        for (c_type, lines) in &self.declarations {
            lines.iter().for_each(|line| text.extend(["  ", c_type, " ", line, ";\n"]));
        }
        text += &self.prologue();
        statements::print(self.statements, self.labels, &mut text);
        text += "}\n\n";
        Code { text, uses: self.uses }
    }
}
