//! Loads a compiled batch, and runs one test of it in a fresh process and instance.

use std::ffi::{CStr, CString, c_void};
use std::mem::transmute;
use std::os::unix::ffi::OsStrExt;
use std::thread;

use porf_runtime::builtins::promise::{self, State};
use porf_runtime::{ALL_FUNCTIONS, ALL_NATIVES, ErrorReport, Instance, Link, Program, Value, Vm, atom};

use crate::batch::Run;
use crate::compile::{Built, SYMBOL_PREFIX};
use crate::options::Options;
use crate::report::{Outcome, Verdict};
use crate::suite::{Mode, Phase};
use crate::{host, process};

const STACK_SIZE: usize = 8 << 20;
const MEMORY_LIMIT: usize = 2 << 30;

const ASYNC_SUCCESS: &str = "Test262:AsyncTestComplete";
const ASYNC_FAILURE: &str = "Test262:AsyncTestFailure:";
/// Starts the line on which the test's process reports what it threw.
const THROWN: &str = "Test262:Thrown:";

/// It stays loaded until the worker's process ends.
pub struct Library(&'static Program);

impl Library {
    #[expect(clippy::missing_transmute_annotations, reason = "`Program::new` states the types")]
    pub fn load(built: &Built) -> Self {
        let path = CString::new(built.library.as_os_str().as_bytes()).expect("a path has no NUL");
        // SAFETY: the library is one that we compiled, and loading it runs no code.
        let handle = checked(unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW) });
        let symbol = |name: String| {
            let name = CString::new(name).expect("a symbol has no NUL");
            // SAFETY: the handle is open.
            checked(unsafe { libc::dlsym(handle, name.as_ptr()) })
        };
        let initialize = symbol(format!("{SYMBOL_PREFIX}_initialize"));
        let [call, run] = [porf_abi::call::CALL_EXPORT, porf_abi::call::RUN_EXPORT]
            .map(|export| symbol(porf_2c::export_symbol(SYMBOL_PREFIX, export)));
        let (functions, natives) = match &built.links {
            Some(links) => (only(ALL_FUNCTIONS, &links.functions), only(ALL_NATIVES, &links.natives)),
            None => (ALL_FUNCTIONS, ALL_NATIVES),
        };
        // SAFETY: these are the exports of one compiled program, with the links that it was found to need.
        let program =
            unsafe { Program::new(transmute(initialize), transmute(call), transmute(run), functions, natives) };
        Library(Box::leak(Box::new(program)))
    }

    pub fn run(&self, run: Run, entries: &[u32], options: &Options) -> Outcome {
        let ended = process::isolate(options.timeout, || {
            let evaluate = || self.evaluate(run, entries, options);
            let thread = thread::Builder::new().stack_size(STACK_SIZE);
            let result = thread::scope(|scope| thread.spawn_scoped(scope, evaluate).expect("no thread").join());
            if let Err(ErrorReport { name, message, .. }) =
                result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            {
                println!("\n{THROWN}{name}{}{}", if name.is_empty() { "" } else { ": " }, message.replace('\n', " "));
            }
            0
        });
        match ended.status.success() {
            true => judge(run, &ended.output).map_or_else(|why| Outcome::new(Verdict::Fail, why), |()| Outcome::PASS),
            false => Outcome::new(if ended.timed_out() { Verdict::Hang } else { Verdict::Crash }, ended.describe()),
        }
    }

    fn evaluate(&self, run: Run, entries: &[u32], options: &Options) -> Result<(), ErrorReport> {
        let options =
            porf_runtime::Options { memory_limit: MEMORY_LIMIT, collect_always: options.collect, ..Default::default() };
        let instance = Instance::new(self.0, &host::HOST, options).expect("no memory for an instance");
        let vm = instance.vm();
        // SAFETY: this is the running thread's stack, and no other thread knows the instance.
        unsafe { vm.enter(porf_host::stack().expect("the thread's stack is unknown")) };
        run_entries(vm, run, entries).map_err(|_| describe(vm, vm.take_exception()))
    }
}

/// Tests name an error by its constructor, and the harness's own errors have no `name`.
fn describe(vm: Vm, thrown: Value) -> ErrorReport {
    let name = || vm.view(vm.to_string(vm.get(vm.get(thrown, atom::constructor)?, atom::name)?)?);
    let name = vm.catch(name()).ok().filter(|_| thrown.is_object()).map(|name| name.to_utf8_lossy());
    ErrorReport { name: name.unwrap_or_default(), ..vm.describe_error(thrown) }
}

fn run_entries(vm: Vm, run: Run, entries: &[u32]) -> porf_runtime::Result<()> {
    host::install(vm)?;
    vm.ignore_rejections()?;
    let completion = entries.iter().try_fold(Value::UNDEFINED, |_, &entry| vm.run_entry(entry))?;
    vm.run_event_loop()?;
    // A module that awaits gives a promise for its end.
    match completion.as_object().filter(|_| run.mode == Mode::Module).and_then(|it| promise::state(vm, it)) {
        Some((State::Rejected, reason)) => Err(vm.throw(reason)),
        Some((State::Pending, _)) if !run.test.is_async => Err(vm.throw(vm.string("the module never ended")?)),
        _ => Ok(()),
    }
}

fn judge(run: Run, output: &str) -> Result<(), String> {
    let line = |start| output.lines().find_map(|line| line.strip_prefix(start));
    match (&run.test.negative, line(THROWN)) {
        (Some(negative), _) if negative.phase != Phase::Runtime => Err("it compiles".to_owned()),
        (Some(negative), Some(thrown)) if thrown.split(':').next() == Some(&negative.error) => Ok(()),
        (Some(negative), thrown) => Err(format!("expected {}, got {}", negative.error, thrown.unwrap_or("no error"))),
        (None, Some(thrown)) => Err(thrown.to_owned()),
        (None, None) => match line(ASYNC_FAILURE) {
            Some(why) => Err(why.to_owned()),
            None if run.test.is_async && line(ASYNC_SUCCESS).is_none() => Err(format!("it never ended. {output}")),
            None => Ok(()),
        },
    }
}

fn only(links: &'static [Link], ids: &[usize]) -> &'static [Link] {
    links.iter().filter(|link| ids.contains(&link.id)).copied().collect::<Vec<_>>().leak()
}

fn checked(address: *mut c_void) -> *mut c_void {
    // SAFETY: after a failure of the loader, `dlerror` gives a C string.
    assert!(!address.is_null(), "{}", unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy());
    address
}
