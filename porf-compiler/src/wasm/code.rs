//! The body of one Wasm function while it is written: instructions, locals, labels, and calls that are resolved later.

use porf_abi::functions::RuntimeFn;
use wasm_encoder::{BlockType, Encode, Instruction, MemArg, MemArgTarget, ValType};

use super::helpers::Helper;
use crate::ir::{FunctionId, VariantId, WasmBlockId};
use crate::source::Span;

/// The memory of the instance's cells.
pub const HEAP: u32 = 0;
/// The 64-bit memory that holds the contents of buffers, and within which the heap lies.
pub const BUFFERS: u32 = 1;
/// The index of the type that [`porf_abi::call`] describes.
pub const JS_FUNCTION_TYPE: u32 = 0;

/// A function of the module. Imports sort first, as Wasm numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Callee {
    Runtime(RuntimeFn),
    Unlikely,
    StackAddress,
    MemoryAddress,
    VolatileLoad,
    Variant(VariantId),
    /// A variant that has no effects, with every failure reported instead of handled.
    Pure(VariantId),
    /// Tries a function's variants, and then its generic code.
    Dispatch(FunctionId),
    Generic(FunctionId),
    /// A piece of a huge generic function, and the loop that runs its pieces.
    Part(FunctionId, u32),
    RunParts(FunctionId),
    /// A block of inline Wasm. One with a loop is compiled apart, since its caller may be optimised less.
    Wasm {
        block: WasmBlockId,
        has_loop: bool,
    },
    /// For a regular expression.
    Matcher(u32),
    Export(u32),
    Run,
    CallTable,
    Helper(Helper),
    InlineHelper(Helper),
}

#[derive(Clone, Copy)]
pub enum Reference {
    Call(Callee),
    /// An `i32` address in the program's data.
    Address(u32),
    /// An `i64` that has such an address in one half, from bit `shift` on, and `rest` in the other.
    Packed {
        address: u32,
        shift: u32,
        rest: u32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Local(u32);

#[derive(Clone, Copy)]
pub struct Label(u32);

pub struct Code {
    pub parameters: Vec<ValType>,
    pub results: Vec<ValType>,
    pub local_names: Vec<(u32, String)>,
    /// The instructions that cannot be encoded yet, and where they belong in `bytes`.
    references: Vec<(usize, Reference)>,
    /// Whether what is written from now on rarely runs, so that helpers are called rather than inlined.
    pub cold: bool,
    /// Where the code comes from, from the instruction with each number on.
    pub origins: Vec<(u32, Span)>,
    count: u32,
    locals: Vec<ValType>,
    bytes: Vec<u8>,
    depth: u32,
}

pub fn memory_argument(memory_index: u32, offset: u32, size: u32) -> MemArg {
    MemArg { offset: offset.into(), align: size.ilog2(), target: MemArgTarget::Memory(memory_index), ordering: None }
}

macro_rules! heap_accesses {
    ($($name:ident = $instruction:ident, $size:literal;)*) => {$(
        pub fn $name(&mut self, offset: u32) -> &mut Self {
            self.op(Instruction::$instruction(memory_argument(HEAP, offset, $size)))
        }
    )*};
}

impl Code {
    pub fn new(parameters: &[ValType], results: &[ValType]) -> Self {
        let (local_names, references, locals, bytes) = Default::default();
        Self {
            parameters: parameters.to_vec(),
            results: results.to_vec(),
            local_names,
            references,
            locals,
            bytes,
            origins: Vec::new(),
            count: 0,
            depth: 0,
            cold: false,
        }
    }

    /// A function of the type that [`porf_abi::call`] describes.
    pub fn js_function() -> Self {
        let mut code = Self::new(&[ValType::I64; 5], &[ValType::I64]);
        code.local_names = (0..).zip(["info", "receiver", "a0", "a1", "a2"].map(String::from)).collect();
        code
    }

    pub const fn parameter(index: usize) -> Local {
        Local(index as u32)
    }

    pub const fn first_parameters<const N: usize>() -> [Local; N] {
        let mut locals = [Local(0); N];
        let mut index = 0;
        while index < N {
            locals[index] = Local(index as u32);
            index += 1;
        }
        locals
    }

    pub fn local(&mut self, ty: ValType) -> Local {
        self.locals.push(ty);
        Local((self.parameters.len() + self.locals.len()) as u32 - 1)
    }

    /// Whether it is sure to be within the limits that Wasm engines agree on for a function.
    pub fn fits(&self) -> bool {
        let most_bytes = |(_, reference): &(_, Reference)| match reference {
            Reference::Call(_) => 4,
            Reference::Address(_) => 6,
            Reference::Packed { .. } => 20,
        };
        let bytes = self.bytes.len() + 2 * self.locals.len() + self.references.iter().map(most_bytes).sum::<usize>();
        bytes < 7_654_000 && self.parameters.len() + self.locals.len() <= 50_000
    }

    /// Pops a value into a new local.
    pub fn keep(&mut self, ty: ValType) -> Local {
        let local = self.local(ty);
        self.set(local);
        local
    }

    pub fn name(&mut self, local: Local, name: String) {
        self.local_names.push((local.0, name));
    }

    pub fn comes_from(&mut self, span: Span) {
        self.origins.push((self.count, span));
    }

    pub fn op(&mut self, instruction: Instruction) -> &mut Self {
        instruction.encode(&mut self.bytes);
        self.count += 1;
        self
    }

    /// Adds encoded instructions, whose labels are balanced.
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    pub fn get(&mut self, local: Local) -> &mut Self {
        self.op(Instruction::LocalGet(local.0))
    }

    pub fn set(&mut self, local: Local) -> &mut Self {
        self.op(Instruction::LocalSet(local.0))
    }

    pub fn i32(&mut self, value: u32) -> &mut Self {
        self.op(Instruction::I32Const(value as i32))
    }

    pub fn i64(&mut self, value: i64) -> &mut Self {
        self.op(Instruction::I64Const(value))
    }

    pub fn bits(&mut self, value: u64) -> &mut Self {
        self.i64(value as i64)
    }

    pub fn f64(&mut self, value: f64) -> &mut Self {
        self.op(Instruction::F64Const(value.into()))
    }

    heap_accesses! {
        load8 = I32Load8U, 1;
        load16 = I32Load16U, 2;
        load32 = I32Load, 4;
        load64 = I64Load, 8;

        store32 = I32Store, 4;
        store64 = I64Store, 8;
    }

    pub fn call(&mut self, callee: Callee) -> &mut Self {
        self.refer(Reference::Call(callee))
    }

    pub fn address(&mut self, address: u32) -> &mut Self {
        self.refer(Reference::Address(address))
    }

    pub fn boxed_address(&mut self, tag: u32, address: u32) -> &mut Self {
        self.refer(Reference::Packed { address, shift: 0, rest: tag })
    }

    /// An `i64` whose high half may be an address.
    pub fn two_words(&mut self, low: u32, high: u32) -> &mut Self {
        self.refer(Reference::Packed { address: high, shift: 32, rest: low })
    }

    fn refer(&mut self, reference: Reference) -> &mut Self {
        self.references.push((self.bytes.len(), reference));
        self.count += 1;
        self
    }

    pub fn callees(&self) -> impl Iterator<Item = Callee> {
        self.references
            .iter()
            .filter_map(|(_, reference)| if let Reference::Call(callee) = reference { Some(*callee) } else { None })
    }

    pub fn runtime(&mut self, function: RuntimeFn) -> &mut Self {
        self.call(Callee::Runtime(function))
    }

    pub fn inline(&mut self, helper: Helper) -> &mut Self {
        self.call(if self.cold { Callee::Helper(helper) } else { Callee::InlineHelper(helper) })
    }

    pub fn call_table(&mut self) -> &mut Self {
        self.op(Instruction::CallIndirect { type_index: JS_FUNCTION_TYPE, table_index: 0 })
    }

    fn open(&mut self, instruction: Instruction) -> Label {
        self.op(instruction);
        self.depth += 1;
        Label(self.depth)
    }

    pub fn block(&mut self) -> Label {
        self.open(Instruction::Block(BlockType::Empty))
    }

    pub fn start_loop(&mut self) -> Label {
        self.open(Instruction::Loop(BlockType::Empty))
    }

    pub fn when(&mut self) -> &mut Self {
        self.open(Instruction::If(BlockType::Empty));
        self
    }

    pub fn when_rarely(&mut self) -> &mut Self {
        self.call(Callee::Unlikely).when()
    }

    pub fn otherwise(&mut self) -> &mut Self {
        self.op(Instruction::Else)
    }

    pub fn end(&mut self) -> &mut Self {
        self.depth -= 1;
        self.op(Instruction::End)
    }

    pub fn br(&mut self, label: Label) -> &mut Self {
        self.op(Instruction::Br(self.depth - label.0))
    }

    pub fn br_if(&mut self, label: Label) -> &mut Self {
        self.op(Instruction::BrIf(self.depth - label.0))
    }

    pub fn br_rarely(&mut self, label: Label) -> &mut Self {
        self.call(Callee::Unlikely).br_if(label)
    }

    pub fn br_table(&mut self, labels: &[Label], default: Label) -> &mut Self {
        let depths: Vec<_> = labels.iter().map(|label| self.depth - label.0).collect();
        self.op(Instruction::BrTable(depths.into(), self.depth - default.0))
    }

    pub fn ret(&mut self) -> &mut Self {
        self.op(Instruction::Return)
    }

    pub fn finish(&self, mut encode: impl FnMut(Reference, &mut wasm_encoder::Function)) -> wasm_encoder::Function {
        let mut function = wasm_encoder::Function::new_with_locals_types(self.locals.iter().copied());
        let mut done = 0;
        for &(at, reference) in &self.references {
            encode(reference, function.raw(self.bytes[done..at].iter().copied()));
            done = at;
        }
        function.raw(self.bytes[done..].iter().copied()).instruction(&Instruction::End);
        function
    }
}
