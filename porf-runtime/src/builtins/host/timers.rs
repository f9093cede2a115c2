//! Timers and `queueMicrotask`. A timer is known by a number, as in browsers.

use alloc::collections::BTreeMap;

use crate::{Call, Gc, Payload, Result, Root, Tracer, Value, Values, Vm};

/// Longer delays count as the shortest, as they do in Node.
const MAX_DELAY: f64 = i32::MAX as f64;
/// What one timer takes in the two maps, roughly.
const TIMER_BYTES: usize = 96;

/// When a timer is due, in microseconds of the host's clock, and then how many were scheduled before it.
type Turn = (u64, u64);

#[derive(Clone, Copy)]
struct Timer {
    id: u64,
    /// The callback and then its arguments.
    call: Values,
    interval: Option<f64>,
}

#[derive(Default)]
struct Timers {
    queue: BTreeMap<Turn, Timer>,
    turns: BTreeMap<u64, Turn>,
    scheduled: u64,
}

impl Payload for Timers {
    fn trace(&self, tracer: &mut Tracer) {
        self.queue.values().for_each(|timer| tracer.value(timer.call));
    }
}

fn timers(vm: Vm) -> Result<Gc<Timers>> {
    if let Some(timers) = vm.root(Root::Timers) {
        return Ok(Gc::from_value(timers));
    }
    vm.set_event_source(run_next);
    Gc::new(vm, Timers::default()).inspect(|&timers| vm.set_root(Root::Timers, timers))
}

fn schedule(vm: Vm, mut timer: Timer, delay: f64) -> Result<u64> {
    let handle = timers(vm)?;
    handle.charge(vm, (handle.get(vm).queue.len() + 1) * TIMER_BYTES)?;
    let (timers, now) = (handle.get_mut(vm), (vm.host().monotonic)());
    timers.scheduled += 1;
    if timer.id == 0 {
        timer.id = timers.scheduled;
    }
    let turn = (((now + delay) * 1000.0) as u64, timers.scheduled);
    timers.turns.insert(timer.id, turn);
    timers.queue.insert(turn, timer);
    Ok(timer.id)
}

impl Vm {
    /// The milliseconds until the next timer is due.
    pub fn next_timer(self) -> Option<f64> {
        let (&(due, _), _) = Gc::<Timers>::from_value(self.root(Root::Timers)?).get(self).queue.first_key_value()?;
        Some(due as f64 / 1000.0 - (self.host().monotonic)())
    }
}

fn run_next(vm: Vm) -> Result<bool> {
    let timers = timers(vm)?.get_mut(vm);
    let Some(((due, _), timer)) = timers.queue.pop_first() else { return Ok(false) };
    timers.turns.remove(&timer.id);
    let wait = due as f64 / 1000.0 - (vm.host().monotonic)();
    if wait > 0.0 {
        (vm.host().sleep)(wait);
    }
    // It is scheduled again first, so that its own callback can clear it.
    if let Some(interval) = timer.interval {
        schedule(vm, timer, interval)?;
    }
    let call = timer.call.items(vm);
    vm.call(call[0], Value::UNDEFINED, &call[1..]).map(|_| true)
}

fn start(vm: Vm, call: &Call, first_argument: usize, delay: f64, interval: Option<f64>) -> Result {
    let (callback, arguments) = (vm.require_callable(call.arg(0))?, call.rest(first_argument));
    let record = vm.new_values(1 + arguments.len())?;
    for (index, &value) in (0..).zip([callback.into()].iter().chain(arguments)) {
        record.set(vm, index, value);
    }
    schedule(vm, Timer { id: 0, call: record, interval }, delay).map(Value::from)
}

fn delay(vm: Vm, call: &Call) -> Result<f64> {
    vm.to_integer(call.arg(1)).map(|delay| if (1.0..=MAX_DELAY).contains(&delay) { delay } else { 1.0 })
}

pub fn set_timeout(vm: Vm, call: &Call) -> Result {
    start(vm, call, 2, delay(vm, call)?, None)
}

pub fn set_interval(vm: Vm, call: &Call) -> Result {
    let delay = delay(vm, call)?;
    start(vm, call, 2, delay, Some(delay))
}

pub fn set_immediate(vm: Vm, call: &Call) -> Result {
    start(vm, call, 1, 0.0, None)
}

pub fn clear(vm: Vm, call: &Call) -> Result {
    let id = if call.arg(0).is_number() || call.arg(0).is_string() { vm.to_number(call.arg(0))? } else { 0.0 };
    let timers = timers(vm)?.get_mut(vm);
    if let Some(turn) = timers.turns.remove(&(id as u64)) {
        timers.queue.remove(&turn);
    }
    Ok(Value::UNDEFINED)
}

pub fn queue_microtask(vm: Vm, call: &Call) -> Result {
    let callback = vm.require_callable(call.arg(0))?.into();
    vm.enqueue_job(|vm, [callback, ..]| vm.call(callback, Value::UNDEFINED, &[]).map(drop), [callback; 3])?;
    Ok(Value::UNDEFINED)
}
