//! The queue of microtasks, and the event loop around it.

use alloc::collections::VecDeque;

use crate::{Result, Tracer, Value, Vm};

pub type JobFn = fn(Vm, [Value; 3]) -> Result<()>;
pub type IdleFn = fn(Vm) -> Result<()>;
/// Runs one task, first waiting for it if need be, or gives false if there is none.
pub type EventSource = fn(Vm) -> Result<bool>;

/// A job need hold no new cell, so the size of the heap does not bound their number.
const MAX_JOBS: usize = 1 << 25;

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
    #[inline]
    pub fn enqueue_job(self, job: JobFn, values: [Value; 3]) -> Result<()> {
        self.reserve_jobs(1).map(|()| self.enqueue_reserved_job(job, values))
    }

    /// It allocates nothing, so a [`crate::Payload::sweep`] may call it.
    pub(crate) fn enqueue_reserved_job(self, job: JobFn, values: [Value; 3]) {
        self.state().jobs.queue.push_back((job, values));
        self.state().jobs.wake();
    }

    #[inline]
    pub(crate) fn reserve_jobs(self, count: usize) -> Result<()> {
        self.insist(|| self.has_room_for_jobs(count))
    }

    /// Makes room in the queue, or gives false. It starts no collection.
    #[inline]
    pub(crate) fn has_room_for_jobs(self, count: usize) -> bool {
        let queue = &self.state().jobs.queue;
        queue.capacity() - queue.len() >= count || self.grow_queue(count)
    }

    #[cold]
    fn grow_queue(self, count: usize) -> bool {
        let length = self.state().jobs.queue.len();
        let bytes = 2 * (length + count) * size_of::<(JobFn, [Value; 3])>();
        length < MAX_JOBS && self.has_room(bytes) && self.state().jobs.queue.try_reserve(count).is_ok()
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
