//! A piece of C together with what must be declared before it, and the C spelling of Wasm types.

use std::collections::BTreeSet;

use wasmparser::{FuncType, RefType, ValType};

use crate::Context;

/// Stands on both sides of a function index in generated text. A function's C name depends on which units use it,
/// which is known only once all the text is written. No other NUL can occur: literals escape it.
const MARK: char = '\0';

#[derive(Default)]
pub struct Code {
    pub text: String,
    pub uses: Uses,
}

#[derive(Default)]
pub struct Uses {
    pub helpers: BTreeSet<&'static str>,
    /// Types and objects that depend on the module.
    pub declarations: BTreeSet<String>,
}

/// Integers are unsigned in generated code, so that they wrap, and signed in what C callers see.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Unsigned,
    Signed,
}

/// Text that becomes the name of a function.
pub fn function_name(index: u32) -> String {
    format!("{MARK}{index}{MARK}")
}

impl Code {
    /// The functions that the text names, in order.
    pub fn functions(&self) -> impl Iterator<Item = u32> {
        self.text.split(MARK).skip(1).step_by(2).map(marked_index)
    }

    pub fn write<'n>(&self, name: impl Fn(u32) -> &'n str, out: &mut String) {
        for (at, piece) in self.text.split(MARK).enumerate() {
            out.push_str(if at % 2 == 0 { piece } else { name(marked_index(piece)) });
        }
    }
}

fn marked_index(text: &str) -> u32 {
    text.parse().expect("marks enclose an index")
}

impl Uses {
    /// Notes that a helper is needed, and gives its name back.
    pub fn helper(&mut self, name: &'static str) -> &'static str {
        self.helpers.insert(name);
        name
    }

    pub fn extend(&mut self, other: &Uses) {
        self.helpers.extend(&other.helpers);
        self.declarations.extend(other.declarations.iter().cloned());
    }

    pub fn value_type(&mut self, ty: ValType, sign: Sign) -> &'static str {
        match (ty, sign) {
            (ValType::I32, Sign::Unsigned) => "u32",
            (ValType::I32, Sign::Signed) => "i32",
            (ValType::I64, Sign::Unsigned) => "u64",
            (ValType::I64, Sign::Signed) => "i64",
            (ValType::F32, _) => "f32",
            (ValType::F64, _) => "f64",
            (ValType::V128, _) => self.helper("v128"),
            (ValType::Ref(RefType::FUNCREF), _) => "funcref",
            (ValType::Ref(_), _) => "externref",
        }
    }

    pub fn result_type(&mut self, results: &[ValType], sign: Sign) -> String {
        match results {
            [] => "void".to_owned(),
            [ty] => self.value_type(*ty, sign).to_owned(),
            RETURN_VALUE => "struct ReturnValue".to_owned(),
            _ => {
                let (mut name, mut fields) = ("Results".to_owned(), String::new());
                for (at, ty) in results.iter().enumerate() {
                    let ty = self.value_type(*ty, Sign::Signed);
                    name += &format!("_{ty}");
                    fields += &format!("{ty} {}; ", result_field(results, at));
                }
                let guard = format!("PORF_2C_{}", name.to_uppercase());
                self.declarations
                    .insert(format!("#ifndef {guard}\n#define {guard}\nstruct {name} {{ {fields}}};\n#endif\n"));
                format!("struct {name}")
            }
        }
    }

    /// `result declarator(context, parameter types)`: a prototype, or with `(*)` the type of a pointer.
    pub fn signature(&mut self, context: Context, ty: &FuncType, declarator: &str) -> String {
        let result = self.result_type(ty.results(), Sign::Unsigned);
        let mut text = format!("{result} {declarator}({}", context.first_parameter().0);
        for parameter in ty.params() {
            text += ", ";
            text += self.value_type(*parameter, Sign::Unsigned);
        }
        text + ")"
    }

    /// The parameters of a wrapper and the arguments that pass them on, each starting with a comma.
    pub fn forwarded(&mut self, ty: &FuncType, sign: Sign) -> (String, String) {
        let parameters = ty.params().iter().enumerate();
        parameters
            .map(|(at, ty)| (self.value_type(*ty, sign), crate::names::unnamed(at)))
            .map(|(ty, name)| (format!(", {ty} {name}"), format!(", {name}")))
            .unzip()
    }
}

const RETURN_VALUE: &[ValType] = &[ValType::F64, ValType::I32];

pub fn result_field(results: &[ValType], at: usize) -> String {
    if results == RETURN_VALUE { ["value", "type"][at].to_owned() } else { format!("v{at}") }
}

impl Context<'_> {
    /// Whether a call can change the base or size of memory 0.
    pub fn memory_may_move(self) -> bool {
        !self.hints.hosted && self.module.memories.first().is_some_and(|memory| memory.maximum != Some(memory.initial))
    }

    /// The type and name of the parameter that every function takes before its own.
    pub fn first_parameter(self) -> (&'static str, &'static str) {
        if self.hints.hosted { ("u8*", "_memory") } else { ("void*", "_instance") }
    }
}
