//! `RegExp.escape`.

use crate::builtins::json::push_hex_escape;
use crate::{Call, Result, StringBuilder, View, Vm, is_whitespace};

pub fn escape(vm: Vm, call: &Call) -> Result {
    let string = call.arg(0).as_string().ok_or_else(|| vm.type_error("RegExp.escape takes a string"))?;
    let (units, mut text, mut at) = (vm.view(string)?, StringBuilder::new(vm), 0);
    while let Some((code_point, width)) = units.code_point(at) {
        let (unit, byte) = (code_point as u16, u8::try_from(code_point).unwrap_or(0));
        let needs_hex = (at == 0 && byte.is_ascii_alphanumeric()) || b",-=<>#&!%:;@~'`\"".contains(&byte);
        match byte {
            9..=13 => text.push_view(View::Narrow(&[b'\\', b"tnvfr"[usize::from(byte - 9)]])),
            _ if b"^$\\.*+?()[]{}|/".contains(&byte) => text.push_view(View::Narrow(&[b'\\', byte])),
            _ if width == 1 && (needs_hex || is_whitespace(unit) || (0xd800..0xe000).contains(&unit)) => {
                push_hex_escape(&mut text, if unit < 256 { b'x' } else { b'u' }, unit)
            }
            _ => text.push_code_point(code_point),
        }?;
        at += width;
    }
    Ok(text.finish()?.into())
}
