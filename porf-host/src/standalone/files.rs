//! [`porf_abi::system`] on WASI, where a path must lead through a folder that the engine has opened.

use alloc::vec::Vec;
use core::ffi::CStr;
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicI32, Ordering};

use porf_abi::system::{OPEN_FLAGS, Operation, STATUS_FIELDS};
use wasip1::{Errno, Fd};

/// What the program ends with, if it does not fail.
pub static STATUS: AtomicI32 = AtomicI32::new(0);

/// Everything passes through the stack, for the reason that `wasi.rs` gives.
const CHUNK: usize = 16 << 10;
type PathRoom = [u8; 4096];

type Result<T> = core::result::Result<T, Errno>;

/// The link step puts it in the program's table, if the program calls the system.
#[unsafe(no_mangle)]
unsafe extern "C" fn porf_system(
    operation: u32,
    path: *const u8,
    bytes: *mut u8,
    size: usize,
    first: f64,
    second: f64,
) -> f64 {
    // SAFETY: the runtime passes a path that ends in a zero, and `size` bytes or a second such path.
    let result = unsafe {
        let text = |start: *const u8| CStr::from_ptr(start.cast()).to_str().unwrap_or_default();
        match Operation::ALL[operation as usize].0 {
            Operation::Rename => rename(text(path), text(bytes)),
            operation => perform(operation, text(path), core::slice::from_raw_parts_mut(bytes, size), first, second),
        }
    };
    result.map_or_else(|error| -f64::from(error.raw()), |number| number as f64)
}

/// Without what marks it as absolute or relative: the current folder is the root.
fn from_root(path: &str) -> &str {
    let mut rest = path.trim_start_matches('/');
    while let Some(after) = rest.strip_prefix("./") {
        rest = after.trim_start_matches('/');
    }
    if rest == "." { "" } else { rest }
}

/// The innermost open folder that a path lies in, and the rest of the path.
fn locate<'r>(path: &str, room: &'r mut PathRoom) -> Result<(Fd, &'r str)> {
    let mut best: Option<(Fd, &str)> = None;
    for folder in (3..).take_while(|_| !path.is_empty()) {
        // SAFETY: the calls write only their result and `room`. A folder is the only kind that is opened ahead.
        let length = unsafe {
            let Ok(opened) = wasip1::fd_prestat_get(folder) else { break };
            let length = opened.u.dir.pr_name_len.min(room.len());
            wasip1::fd_prestat_dir_name(folder, room.as_mut_ptr(), length).map(|()| length)?
        };
        let name = from_root(str::from_utf8(&room[..length]).unwrap_or_default()).trim_end_matches(['/', '\0']);
        let rest = from_root(path).strip_prefix(name);
        let rest = rest.filter(|rest| name.is_empty() || rest.is_empty() || rest.starts_with('/')).map(from_root);
        if let Some(rest) = rest.filter(|rest| best.is_none_or(|(_, known)| rest.len() < known.len())) {
            best = Some((folder, rest));
        }
    }
    let (folder, rest) = best.ok_or(wasip1::ERRNO_NOENT)?;
    let rest = if rest.is_empty() { "." } else { rest };
    let copy = room.get_mut(..rest.len()).ok_or(wasip1::ERRNO_NAMETOOLONG)?;
    copy.copy_from_slice(rest.as_bytes());
    Ok((folder, str::from_utf8(copy).unwrap_or_default()))
}

fn rename(from: &str, to: &str) -> Result<usize> {
    let [first, second] = &mut [[0; _]; 2];
    let (from, to) = (locate(from, first)?, locate(to, second)?);
    // SAFETY: the call reads only the paths.
    unsafe { wasip1::path_rename(from.0, from.1, to.0, to.1) }.map(|()| 0)
}

fn perform(operation: Operation, path: &str, bytes: &mut [u8], first: f64, second: f64) -> Result<usize> {
    use Operation::*;
    let (file, mut room) = (first as Fd, [0; _]);
    let mut located = || locate(path, &mut room).map(|(folder, rest)| (folder, rest.len()));
    let place =
        matches!(operation, Open | Status | Access | MakeFolder | RemoveFolder | Unlink | List).then(&mut located);
    let (folder, length) = place.transpose()?.unwrap_or_default();
    let path = str::from_utf8(&room[..length]).unwrap_or_default();
    let follows = if operation == Status && first == 0.0 { 0 } else { wasip1::LOOKUPFLAGS_SYMLINK_FOLLOW };
    // SAFETY: each call is given only paths, and buffers of the size that it is told.
    unsafe {
        match operation {
            Open => open(folder, path, first as u32).map(|file| file as usize),
            Close => wasip1::fd_close(file).map(|()| 0),
            Read | Write => transfer(operation == Write, file, bytes, (second >= 0.0).then_some(second as u64)),
            Status | Access => wasip1::path_filestat_get(folder, follows, path).map(|it| give_status(&it, bytes)),
            OpenStatus => wasip1::fd_filestat_get(file).map(|it| give_status(&it, bytes)),
            MakeFolder => wasip1::path_create_directory(folder, path).map(|()| 0),
            RemoveFolder => wasip1::path_remove_directory(folder, path).map(|()| 0),
            Unlink => wasip1::path_unlink_file(folder, path).map(|()| 0),
            List => list(folder, path).map(|names| give(&names, bytes)),
            Arguments => give_strings(wasip1::args_sizes_get()?, wasip1::args_get, bytes),
            Environment => give_strings(wasip1::environ_sizes_get()?, wasip1::environ_get, bytes),
            CurrentFolder => Ok(give(b"/", bytes)),
            Platform => Ok(give(b"wasi", bytes)),
            IsTerminal => {
                wasip1::fd_fdstat_get(file).map(|it| (it.fs_filetype == wasip1::FILETYPE_CHARACTER_DEVICE).into())
            }
            Exit if second != 0.0 => super::exit(first as i32),
            Exit => Ok(STATUS.swap(first as i32, Ordering::Relaxed) as usize),
            RealPath | Rename => Err(wasip1::ERRNO_NOSYS),
        }
    }
}

fn give(text: &[u8], bytes: &mut [u8]) -> usize {
    if let Some(start) = bytes.get_mut(..text.len()) {
        start.copy_from_slice(text);
    }
    text.len()
}

type GetStrings = unsafe fn(*mut *mut u8, *mut u8) -> Result<()>;

/// These are asked for at the start, when the allocator's addresses are still low.
fn give_strings((count, size): (usize, usize), get: GetStrings, bytes: &mut [u8]) -> Result<usize> {
    let (mut starts, mut text) = (alloc::vec![core::ptr::null_mut(); count + 1], alloc::vec![0; size + 1]);
    // SAFETY: there is room for as much as WASI has said.
    unsafe { get(starts.as_mut_ptr(), text.as_mut_ptr()) }?;
    Ok(give(&text[..size], bytes))
}

fn give_status(status: &wasip1::Filestat, bytes: &mut [u8]) -> usize {
    // WASI has no permissions.
    let mode = match status.filetype {
        wasip1::FILETYPE_DIRECTORY => 0o40_755,
        wasip1::FILETYPE_REGULAR_FILE => 0o100_644,
        wasip1::FILETYPE_SYMBOLIC_LINK => 0o120_777,
        _ => 0o20_644,
    };
    let [atime, mtime, ctime] = [status.atim, status.mtim, status.ctim].map(|time| time as f64 / 1e6);
    let fields: [f64; STATUS_FIELDS] =
        [mode.into(), status.size as f64, status.ino as f64, status.nlink as f64, atime, mtime, ctime];
    give(fields.map(f64::to_le_bytes).as_flattened(), bytes)
}

fn open(folder: Fd, path: &str, wanted: u32) -> Result<Fd> {
    let [reads, writes, creates, excludes, truncates, appends]: [bool; OPEN_FLAGS.len()] =
        core::array::from_fn(|bit| wanted >> bit & 1 != 0);
    let flags = (u16::from(creates) * wasip1::OFLAGS_CREAT)
        | (u16::from(excludes) * wasip1::OFLAGS_EXCL)
        | (u16::from(truncates) * wasip1::OFLAGS_TRUNC);
    let rights = (u64::from(reads) * wasip1::RIGHTS_FD_READ)
        | (u64::from(writes) * wasip1::RIGHTS_FD_WRITE)
        | wasip1::RIGHTS_FD_SEEK
        | wasip1::RIGHTS_FD_FILESTAT_GET;
    let (lookup, mode) = (wasip1::LOOKUPFLAGS_SYMLINK_FOLLOW, u16::from(appends) * wasip1::FDFLAGS_APPEND);
    // SAFETY: the call reads only the path.
    unsafe { wasip1::path_open(folder, lookup, path, flags, rights, 0, mode) }
}

fn transfer(writes: bool, file: Fd, bytes: &mut [u8], position: Option<u64>) -> Result<usize> {
    let mut low = MaybeUninit::<[u8; CHUNK]>::uninit();
    let (buf, mut done) = (low.as_mut_ptr().cast::<u8>(), 0);
    for chunk in bytes.chunks_mut(CHUNK) {
        let (buf_len, position) = (chunk.len(), position.map(|start| start + done as u64));
        // SAFETY: each call is given `buf_len` bytes of `low`, and only those that have been written are read.
        let result = unsafe {
            if writes {
                buf.copy_from_nonoverlapping(chunk.as_ptr(), buf_len);
                let from = [wasip1::Ciovec { buf, buf_len }];
                position.map_or_else(|| wasip1::fd_write(file, &from), |at| wasip1::fd_pwrite(file, &from, at))
            } else {
                let to = [wasip1::Iovec { buf, buf_len }];
                let read = position.map_or_else(|| wasip1::fd_read(file, &to), |at| wasip1::fd_pread(file, &to, at));
                read.inspect(|&count| buf.copy_to_nonoverlapping(chunk.as_mut_ptr(), count.min(buf_len)))
            }
        };
        let count = result.or_else(|error| if done == 0 { Err(error) } else { Ok(0) })?;
        done += count;
        if count < buf_len {
            break;
        }
    }
    Ok(done)
}

fn list(parent: Fd, path: &str) -> Result<Vec<u8>> {
    const HEADER: usize = size_of::<wasip1::Dirent>();
    let (lookup, rights) = (wasip1::LOOKUPFLAGS_SYMLINK_FOLLOW, wasip1::RIGHTS_FD_READDIR);
    // SAFETY: the call reads only the path.
    let folder = unsafe { wasip1::path_open(parent, lookup, path, wasip1::OFLAGS_DIRECTORY, rights, 0, 0) }?;
    let (mut names, mut low, mut cookie) = (Vec::new(), [0; CHUNK], 0);
    let result = loop {
        // SAFETY: the call writes only the array.
        let size = match unsafe { wasip1::fd_readdir(folder, low.as_mut_ptr(), CHUNK, cookie) } {
            Ok(size) => size,
            Err(error) => break Err(error),
        };
        let mut rest = &low[..size];
        // The last entry may be cut short, and is then read again.
        while let Some((header, after)) = rest.split_first_chunk::<HEADER>() {
            // SAFETY: any bytes are a valid entry.
            let entry = unsafe { header.as_ptr().cast::<wasip1::Dirent>().read_unaligned() };
            let Some((name, after)) = after.split_at_checked(entry.d_namlen as usize) else { break };
            if name != b"." && name != b".." {
                names.extend(name.iter().chain(&[0]));
            }
            (rest, cookie) = (after, entry.d_next);
        }
        if size < CHUNK {
            break Ok(names);
        }
    };
    // SAFETY: nothing else has the descriptor.
    unsafe { wasip1::fd_close(folder) }.and(result)
}
