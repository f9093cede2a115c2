//! The queue of microtasks, and the event loop around it.

use alloc::collections::VecDeque;

use crate::{Result, Tracer, Value, Vm};

pub type JobFn = fn(Vm, [Value; 3]) -> Result<()>;
pub type IdleFn = fn(Vm) -> Result<()>;
/// Runs one task, first waiting for it if need be, or gives false if there is none.
pub type EventSource = fn(Vm) -> Result<bool>;

#[derive(Default)]
pub(crate) struct Jobs {
    pending: bool,
    queue: VecDeque<(JobFn, [Value; 3])>,
    when_idle: VecDeque<IdleFn>,
    events: Option<EventSource>,
    /// [`Vm::drain_jobs`], from when there has been a job, so that programs with none do not link it.
    drain: Option<IdleFn>,
}

impl Jobs {
    pub fn trace(&self, tracer: &mut Tracer) {
        self.queue.iter().for_each(|(_, values)| tracer.values(values));
    }

    fn wake(&mut self) {
        self.pending = true;
        self.drain = Some(Vm::drain_jobs);
    }
}

impl Vm {
    /// It allocates no cell, so a [`crate::Payload::sweep`] may call it.
    pub fn enqueue_job(self, job: JobFn, values: [Value; 3]) {
        self.state().jobs.queue.push_back((job, values));
        self.state().jobs.wake();
    }

    /// Throws unless the queue has room for a job. Call it first for one that holds no new cell, which nothing else limits.
    pub fn reserve_job(self) -> Result<()> {
        const MAX_JOBS: usize = 1 << 25;
        let queue = &self.state().jobs.queue;
        match queue.len() {
            MAX_JOBS.. => Err(self.out_of_memory()),
            full if full == queue.capacity() => self.check_room(2 * full * size_of::<(JobFn, [Value; 3])>()),
            _ => Ok(()),
        }
    }

    /// Runs `task` once, when the queue is next empty: the time to report rejections, or to let kept objects go.
    pub fn when_idle(self, task: IdleFn) {
        self.state().jobs.when_idle.push_back(task);
        self.state().jobs.wake();
    }

    /// Says where [`Vm::run_event_loop`] gets its tasks.
    pub fn set_event_source(self, source: EventSource) {
        self.state().jobs.events = Some(source);
    }

    #[inline(always)]
    pub fn has_jobs(self) -> bool {
        self.state().jobs.pending
    }

    /// Runs jobs until there are none, or one throws; the rest are then still queued.
    pub fn run_jobs(self) -> Result<()> {
        self.state().jobs.drain.map_or(Ok(()), |drain| drain(self))
    }

    fn drain_jobs(self) -> Result<()> {
        loop {
            if let Some((job, values)) = self.state().jobs.queue.pop_front() {
                job(self, values)?;
            } else if let Some(task) = self.state().jobs.when_idle.pop_front() {
                task(self)?;
            } else {
                self.state().jobs.pending = false;
                return Ok(());
            }
        }
    }

    /// Runs the next timer, first waiting for it if need be, or gives false if there is none.
    pub fn run_event(self) -> Result<bool> {
        self.state().jobs.events.map_or(Ok(false), |next| next(self))
    }

    /// Runs jobs and timers until there are none, or one throws.
    pub fn run_event_loop(self) -> Result<()> {
        loop {
            self.run_jobs()?;
            if !self.run_event()? {
                return Ok(());
            }
        }
    }
}
