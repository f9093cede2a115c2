//! The bytes behind array buffers and typed arrays.

use alloc::alloc::{Layout, alloc_zeroed, dealloc};

use crate::typed_array::NEXT_VIEW;
use crate::{Class, Gc, Intrinsic, Object, Payload, Prototype, Result, Tracer, TypedArray, Value, Vm};

pub const MAX_BYTE_LENGTH: u64 = if usize::BITS > 32 { 1 << 34 } else { i32::MAX as u64 };

/// Any alignment up to this gets lazily zeroed pages from the system allocator.
const ALIGNMENT: usize = 8;

/// Updating a view counts as allocating this much.
const VIEW_UPDATE_BYTES: usize = 32;

enum Storage {
    Owned(Layout),
    /// The cell that a small typed array started with.
    Heap(u32),
    /// The host's memory, or none.
    Borrowed,
}

/// A Data Block, with the internal slots of its ArrayBuffer. The bytes never move.
pub struct Buffer {
    data: *mut u8,
    length: usize,
    max_length: Option<usize>,
    storage: Storage,
    shared: bool,
    read_only: bool,
    detached: bool,
    /// While it is not 0, Rust holds the bytes, and the buffer can be neither detached nor resized.
    pub locks: u32,
    /// Made on demand for a buffer that began with a typed array.
    object: Option<Object>,
    /// The typed arrays that view it, newest first. It does not keep them alive.
    first_view: Option<TypedArray>,
    young_views: u32,
}

impl Buffer {
    fn over(data: *mut u8, length: usize, storage: Storage) -> Self {
        Self {
            data,
            length,
            max_length: None,
            storage,
            shared: false,
            read_only: false,
            detached: false,
            locks: 0,
            object: None,
            first_view: None,
            young_views: 0,
        }
    }

    fn empty() -> Self {
        Self::over(core::ptr::dangling_mut::<u64>().cast(), 0, Storage::Borrowed)
    }

    /// Never null. Keep the buffer's handle in use for as long as this is; see [`core::hint::black_box`].
    pub fn data(&self) -> *mut u8 {
        self.data
    }

    pub fn byte_length(&self) -> usize {
        self.length
    }

    /// `None` unless it is resizable or growable.
    pub fn max_byte_length(&self) -> Option<usize> {
        self.max_length
    }

    pub fn is_shared(&self) -> bool {
        self.shared
    }

    /// It is a `&[T]` of the host's. Nothing may write to it.
    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    pub fn is_detached(&self) -> bool {
        self.detached
    }

    fn free(&mut self) {
        if let Storage::Owned(layout) = core::mem::replace(&mut self.storage, Storage::Borrowed) {
            // SAFETY: `new_buffer` allocated it with this layout.
            unsafe { dealloc(self.data, layout) };
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.free();
    }
}

impl Payload for Buffer {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.value(self.object);
        if let Storage::Heap(cell) = self.storage {
            tracer.cell(cell);
        }
    }

    fn is_weak(&self) -> bool {
        true
    }

    fn sweep(&mut self, vm: Vm, tracer: &Tracer) {
        let young = core::mem::take(&mut self.young_views);
        let mut link = &raw mut self.first_view;
        for _ in 0..if tracer.major { u32::MAX } else { young } {
            // SAFETY: it points at this buffer's field or at that of a view, and no cell has been reused yet.
            let Some(view) = (unsafe { *link }) else { break };
            if tracer.is_alive(view) {
                link = vm.pointer(view.object().address() + NEXT_VIEW);
            } else {
                // SAFETY: as above.
                unsafe { *link = view.next_view(vm) };
            }
        }
    }
}

impl Vm {
    /// CreateByteDataBlock, with a RangeError if there is no room. `length` is at most `max_length`.
    pub fn new_buffer(self, length: u64, max_length: Option<u64>, shared: bool) -> Result<Gc<Buffer>> {
        let refuse = || self.range_error("Array buffer allocation failed");
        let capacity =
            Some(max_length.unwrap_or(length)).filter(|&capacity| capacity <= MAX_BYTE_LENGTH).ok_or_else(refuse)?;
        let handle = Gc::new(self, Buffer::empty())?;
        handle.charge(self, length as usize)?;
        self.check_allocator((capacity - length) as usize)?;
        let layout = Layout::from_size_align((capacity as usize).max(1), ALIGNMENT).map_err(|_| refuse())?;
        // SAFETY: the size is not 0.
        let data = unsafe { alloc_zeroed(layout) };
        if data.is_null() {
            handle.charge(self, 0)?;
            return Err(refuse());
        }
        let buffer = handle.get_mut(self);
        (buffer.data, buffer.length, buffer.storage) = (data, length as usize, Storage::Owned(layout));
        (buffer.max_length, buffer.shared) = (max_length.map(|max| max as usize), shared);
        Ok(handle)
    }

    pub(crate) fn buffer_in_cell(self, cell: u32, data: *mut u8, length: usize) -> Result<Gc<Buffer>> {
        Gc::new(self, Buffer::over(data, length, Storage::Heap(cell)))
    }

    pub(crate) fn borrowed_buffer(self, data: *mut u8, length: usize, writable: bool) -> Result<Gc<Buffer>> {
        let mut buffer = Buffer::over(data, length, Storage::Borrowed);
        buffer.read_only = !writable;
        Gc::new(self, buffer)
    }

    /// The buffer of an ArrayBuffer or a SharedArrayBuffer.
    pub fn buffer_of(self, value: Value) -> Option<Gc<Buffer>> {
        let object = value.as_object()?;
        matches!(object.class(self), Class::ArrayBuffer | Class::SharedArrayBuffer).then(|| object.payload(self, 0))
    }

    /// The ArrayBuffer or SharedArrayBuffer of a buffer. If there is none yet, it gets this prototype or the usual one.
    pub fn buffer_object(self, buffer: Gc<Buffer>, prototype: Option<Prototype>) -> Result<Object> {
        if let Some(object) = buffer.get(self).object {
            return Ok(object);
        }
        let (class, usual) = match buffer.get(self).shared {
            true => (Class::SharedArrayBuffer, Intrinsic::SharedArrayBufferPrototype),
            false => (Class::ArrayBuffer, Intrinsic::ArrayBufferPrototype),
        };
        let object = self.new_instance(class, prototype.unwrap_or(usual.into()), &[buffer.into()])?;
        buffer.get_mut(self).object = Some(object);
        Ok(object)
    }

    fn require_unlocked(self, buffer: Gc<Buffer>) -> Result<()> {
        if buffer.get(self).locks == 0 { Ok(()) } else { Err(self.type_error("The buffer is in use by the host")) }
    }

    /// DetachArrayBuffer. It frees the bytes.
    pub fn detach(self, buffer: Gc<Buffer>) -> Result<()> {
        self.require_unlocked(buffer)?;
        self.detach_now(buffer);
        buffer.charge(self, 0)
    }

    /// Detaches a buffer, and gives a new one that starts with its bytes. `length` is at most `max_length`.
    pub fn transfer_buffer(self, source: Gc<Buffer>, length: u64, max_length: Option<u64>) -> Result<Gc<Buffer>> {
        self.require_unlocked(source)?;
        let old = source.get(self);
        let (old_length, old_max) = (old.length, old.max_length);
        let target = match old.storage {
            Storage::Borrowed => return Err(self.type_error("Cannot transfer a buffer that the host has lent")),
            Storage::Owned(_) if (length, max_length) == (old_length as u64, old_max.map(|max| max as u64)) => {
                let target = Gc::new(self, Buffer::empty())?;
                source.charge(self, 0)?;
                target.charge(self, old_length)?;
                let storage = core::mem::replace(&mut source.get_mut(self).storage, Storage::Borrowed);
                let new = target.get_mut(self);
                (new.data, new.length, new.max_length, new.storage) =
                    (source.get(self).data, old_length, old_max, storage);
                target
            }
            _ => {
                let target = self.new_buffer(length, max_length, false)?;
                // SAFETY: both buffers have this many bytes.
                unsafe { target.get(self).data.copy_from(source.get(self).data, old_length.min(length as usize)) };
                target
            }
        };
        self.detach(source).map(|()| target)
    }

    pub(crate) fn detach_now(self, handle: Gc<Buffer>) {
        let buffer = handle.get_mut(self);
        buffer.free();
        (buffer.data, buffer.length, buffer.detached) = (Buffer::empty().data, 0, true);
        self.update_views(handle);
    }

    /// Changes the length of a buffer that has a maximum, which `length` does not exceed.
    pub fn resize_buffer(self, handle: Gc<Buffer>, length: usize) -> Result<()> {
        self.require_unlocked(handle)?;
        if handle.get(self).detached || handle.get(self).max_length.is_none_or(|max| length > max) {
            return Err(self.range_error("Invalid array buffer length"));
        }
        handle.charge(self, length)?;
        // Dead views are updated too, so the work on new ones brings the next collection nearer.
        self.hasten_collection((handle.get(self).young_views as usize).saturating_mul(VIEW_UPDATE_BYTES));
        let buffer = handle.get_mut(self);
        if let Some(dropped) = buffer.length.checked_sub(length) {
            // SAFETY: the range lies within the allocation. Bytes past the length are kept zero.
            unsafe { buffer.data.add(length).write_bytes(0, dropped) };
        }
        buffer.length = length;
        self.update_views(handle);
        Ok(())
    }

    fn update_views(self, buffer: Gc<Buffer>) {
        let views = core::iter::successors(buffer.get(self).first_view, |view| view.next_view(self));
        views.for_each(|view| view.update(self, buffer.get(self)));
    }

    pub(crate) fn add_view(self, buffer: Gc<Buffer>, view: TypedArray) {
        let buffer = buffer.get_mut(self);
        self.store(view.object().address() + NEXT_VIEW, buffer.first_view.replace(view));
        buffer.young_views += 1;
    }
}
