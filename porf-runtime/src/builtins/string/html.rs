//! Annex B's methods that wrap a string in an HTML element.

use super::this_string;
use crate::{Call, Result, StringBuilder, Vm};

/// The tag and attribute of each variant.
const ELEMENTS: &str = "a name,big,blink,b,tt,font color,font size,i,a href,small,strike,sub,sup";

/// CreateHTML.
pub fn wrap(vm: Vm, call: &Call) -> Result {
    let contents = this_string(vm, call)?;
    let opening = ELEMENTS.split(',').nth(call.variant(vm).into()).unwrap_or_default();
    let tag = opening.split(' ').next().unwrap_or_default();
    let mut text = StringBuilder::new(vm);
    text.push(b'<')?;
    text.push_str(opening)?;
    if tag != opening {
        text.push_str("=\"")?;
        for unit in vm.view(vm.to_string(call.arg(0))?)?.units() {
            if unit == b'"'.into() { text.push_str("&quot;") } else { text.push(unit) }?;
        }
        text.push(b'"')?;
    }
    text.push(b'>')?;
    text.push_string(contents)?;
    ["</", tag, ">"].into_iter().try_for_each(|part| text.push_str(part))?;
    Ok(text.finish()?.into())
}
