//! The frames that an error has passed through, which compiled code reports as it unwinds.

use alloc::string::{String, ToString};

use porf_abi::layout::function_info::{self, CAUGHT_HERE};
use porf_abi::memory;

use crate::{Class, JsString, Object, Result, Value, Values, Vm};

/// As in V8, only the innermost frames are kept.
pub(crate) const MAX_FRAMES: u32 = 10;

/// An error's one field is `undefined` until it is thrown, and then holds this count and a pair for each frame.
const COUNT: u32 = 0;
const PAIRS: u32 = 1;

fn frames_of(vm: Vm, error: Object) -> Option<Values> {
    (error.class(vm) == Class::Error).then(|| error.field(vm, 0))?.defined().map(Value::known_values)
}

impl Vm {
    /// The frame is lost if there is no memory for it.
    pub(crate) fn add_frame(self, info: u32, line: u32) {
        if self.load::<u32>(info + function_info::FLAGS) & function_info::HIDDEN != 0 {
            return;
        }
        let exception: Value = self.load(memory::EXCEPTION);
        let Some(error) = exception.of_class(self, Class::Error) else { return };
        let frames = frames_of(self, error).or_else(|| {
            let frames = self.new_values((PAIRS + 2 * MAX_FRAMES) as usize).ok();
            self.throw(exception);
            frames.inspect(|&frames| {
                frames.set(self, COUNT, Value::int(0));
                error.set_field(self, 0, frames);
            })
        });
        let Some(frames) = frames else { return };
        let count = frames.get(self, COUNT).payload();
        let next = PAIRS + 2 * count;
        // What a function catches and throws again is still in the same frame.
        if count > 0
            && frames.get(self, next - 2).payload() == info
            && frames.get(self, next - 1).payload() & CAUGHT_HERE != 0
        {
            let first_line = frames.get(self, next - 1).payload() & !CAUGHT_HERE;
            frames.set(self, next - 1, Value::int((first_line | line & CAUGHT_HERE) as i32));
        } else if count < MAX_FRAMES {
            frames.set(self, next, Value::int(info as i32));
            frames.set(self, next + 1, Value::int(line as i32));
            frames.set(self, COUNT, Value::int(count as i32 + 1));
        }
    }

    /// Adds a line to `text` for each of an error's frames.
    pub(crate) fn with_frames(self, text: JsString, error: Object) -> Result<JsString> {
        let Some(frames) = frames_of(self, error) else { return Ok(text) };
        let (item, mut lines) = (|index| frames.get(self, index).payload(), String::new());
        for pair in (0..item(COUNT)).map(|index| PAIRS + 2 * index) {
            self.write_frame(&mut lines, item(pair), item(pair + 1) & !CAUGHT_HERE);
        }
        self.concat(text, self.string(&lines)?)
    }

    /// Adds a line such as `    at name (file:12)`.
    pub(crate) fn write_frame(self, lines: &mut String, info: u32, position: u32) {
        let [name, file] = [function_info::NAME, function_info::FILE].map(|field| match self.load(info + field) {
            0 => String::new(),
            address => JsString::at(address).flat_view(self).to_utf8_lossy(),
        });
        let line: u32 = self.load(self.load::<u32>(info + function_info::LINES) + 4 * position);
        let (open, close) = if name.is_empty() { ("", "") } else { (" (", ")") };
        lines.extend(["\n    at ", &name, open, &file, ":", &line.to_string(), close]);
    }
}
