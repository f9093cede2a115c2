//! What test262 asks of a host: `print` and `$262`. They are made here, so no other program can reach them.

use std::io::{self, Write};

use porf_runtime::builtins::eval::evaluate_script;
use porf_runtime::{Call, Host, NativeFn, Object, Result, Value, Vm};

pub static HOST: Host = porf_host::host(|_, bytes| io::stdout().write_all(bytes).expect("cannot write the output"));

pub fn install(vm: Vm) -> Result<()> {
    let (global, host) = (vm.global()?, vm.new_object()?);
    let define = |object: Object, name, run: NativeFn| {
        vm.define_hidden(object, vm.key(name)?, vm.new_function(run, vm.string(name)?, 1, &[])?)
    };
    define(global, "print", print)?;
    define(host, "detachArrayBuffer", detach)?;
    define(host, "evalScript", |vm, call| evaluate_script(vm, call.arg(0)))?;
    define(host, "gc", collect)?;
    vm.define_hidden(host, vm.key("global")?, global)?;
    vm.define_hidden(global, vm.key("$262")?, host)
}

fn print(vm: Vm, call: &Call) -> Result {
    println!("{}", vm.view(vm.to_string(call.arg(0))?)?.to_utf8_lossy());
    Ok(Value::UNDEFINED)
}

fn detach(vm: Vm, call: &Call) -> Result {
    let buffer = vm.buffer_of(call.arg(0)).ok_or_else(|| vm.type_error("Only a buffer can be detached"))?;
    vm.detach(buffer).map(|()| Value::NULL)
}

fn collect(vm: Vm, _: &Call) -> Result {
    vm.collect_garbage();
    Ok(Value::UNDEFINED)
}
