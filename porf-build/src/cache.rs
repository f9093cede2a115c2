//! A folder of build products named by the hash of their inputs.
//!
//! Invariant: a file appears under its name only when it is complete, so any number of processes can share a folder.
//! It is believed only while it has a *seal*: an empty file named by the hash of its own name and contents.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use siphasher::sip128::{Hasher128, SipHasher13};

use crate::error::{Error, Result};

/// A file that was used this recently may be on its way to another process's linker.
const IN_USE: Duration = Duration::from_secs(60 * 60);

/// 32 hexadecimal digits that stand for `inputs`.
pub fn fingerprint(inputs: impl Hash) -> String {
    let mut hasher = SipHasher13::new();
    inputs.hash(&mut hasher);
    format!("{:032x}", hasher.finish128().as_u128())
}

#[derive(Debug)]
pub struct Cache {
    folder: PathBuf,
    /// In bytes: what [`Self::prune`] leaves of the files that are not in use.
    capacity: u64,
}

impl Cache {
    /// Opens a folder that holds nothing but this cache.
    pub fn open(folder: impl Into<PathBuf>, capacity: u64) -> Result<Self> {
        let folder = folder.into();
        fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
        Ok(Self { folder, capacity })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether the file `name` is there, and undamaged. If so, it now counts as in use.
    pub fn contains(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        touch(&path) && self.seal(name, &path).is_ok_and(|seal| touch(&seal))
    }

    /// The path of the file `name`. If it is not there yet, `make` creates it in a scratch folder and says where.
    pub fn get_or_make(&self, name: &str, make: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if !self.contains(name) {
            let scratch = Scratch::inside(&self.folder)?;
            let made = make(scratch.path())?;
            self.seal(name, &made).and_then(File::create).map_err(Error::io("write", &path))?;
            move_in(&made, &path, || self.contains(name))?;
        }
        Ok(path)
    }

    /// The path of a file with these bytes. To compare them is quicker than to check a seal.
    pub(crate) fn get_or_write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.folder.join(name);
        let is_there = || touch(&path) && fs::read(&path).is_ok_and(|found| found == bytes);
        if !is_there() {
            let scratch = Scratch::inside(&self.folder)?;
            move_in(&write(scratch.path().join(name), bytes)?, &path, is_there)?;
        }
        Ok(path)
    }

    /// Where the seal lies that lets `file` be the file `name`. A program is also damaged if it may no longer run.
    fn seal(&self, name: &str, file: &Path) -> io::Result<PathBuf> {
        let permissions = format!("{:?}", file.metadata()?.permissions());
        Ok(self.folder.join(fingerprint((name, permissions, fs::read(file)?)) + ".seal"))
    }

    /// Removes the least recently used files that exceed the capacity, and what interrupted builds left behind.
    pub fn prune(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries
            .filter_map(|entry| {
                let metadata = entry.metadata().ok()?;
                Some((metadata.modified().ok()?.elapsed().unwrap_or_default(), entry.path(), metadata))
            })
            .collect();
        entries.sort_by_key(|&(age, ..)| age);
        let mut total = 0;
        for (age, path, metadata) in entries {
            total += metadata.len();
            if age > IN_USE && (metadata.is_dir() || total > self.capacity) {
                // A file that stays only takes up room, which is no reason to fail a build.
                let _ = if metadata.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
            }
        }
    }
}

/// Marks a file as in use, if it is there.
fn touch(path: &Path) -> bool {
    let mut options = File::options();
    // A running program cannot be opened for writing, and Windows asks for this one right to set a time.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::access_mode(&mut options, 0x100);
    options.read(true).open(path).map(|file| file.set_modified(SystemTime::now())).is_ok()
}

/// Windows cannot replace a file that is open, which does no harm if another process has made the same one.
fn move_in(made: &Path, path: &Path, is_there: impl FnOnce() -> bool) -> Result<()> {
    fs::rename(made, path)
        .or_else(|error| if is_there() { Ok(()) } else { Err(error) })
        .map_err(Error::io("write", path))
}

/// A folder of this process's own, removed when it is dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn inside(parent: &Path) -> Result<Self> {
        let mut attempt = 0;
        loop {
            let path = parent.join(format!(".porf-{}-{attempt}", std::process::id()));
            match fs::create_dir(&path) {
                Ok(()) => return Ok(Self(path)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
                Err(error) => return Err(Error::io("write to", parent)(error)),
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Writes a file and gives back its path. A file that already has these contents keeps its time.
pub(crate) fn write(path: PathBuf, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
    if !fs::read(&path).is_ok_and(|old| old == contents.as_ref()) {
        fs::write(&path, contents).map_err(Error::io("write", &path))?;
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(cache: &Cache, name: &str, age: Duration) {
        let path = cache.get_or_make(name, |scratch| write(scratch.join("new"), [0; 10])).unwrap();
        File::options().write(true).open(path).unwrap().set_modified(SystemTime::now() - age).unwrap();
    }

    fn names(cache: &Cache) -> Vec<String> {
        let entries = fs::read_dir(cache.folder()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| !name.ends_with(".seal"));
        names.sort();
        names
    }

    #[test]
    fn a_file_is_made_once_and_a_failure_leaves_nothing() {
        let scratch = Scratch::inside(&std::env::temp_dir()).unwrap();
        let cache = Cache::open(scratch.path(), 0).unwrap();
        put(&cache, "a", Duration::ZERO);
        assert!(cache.get_or_make("a", |_| Err(Error::new("made again"))).is_ok());
        let failing = |scratch: &Path| write(scratch.join("half"), "x").and(Err(Error::new("failed")));
        assert!(cache.get_or_make("b", failing).is_err());
        assert_eq!(names(&cache), ["a"]);
    }

    #[test]
    fn a_damaged_file_is_made_again() {
        let scratch = Scratch::inside(&std::env::temp_dir()).unwrap();
        let cache = Cache::open(scratch.path(), 0).unwrap();
        let get = |name| cache.get_or_make(name, |scratch| write(scratch.join("new"), name)).unwrap();
        get("other");
        for damage in ["", "who", "whale", "other"] {
            fs::write(get("whole"), damage).unwrap();
            assert_eq!(fs::read(get("whole")).unwrap(), b"whole");
        }
    }

    #[test]
    fn pruning_keeps_what_fits_and_what_was_used_lately() {
        let scratch = Scratch::inside(&std::env::temp_dir()).unwrap();
        let cache = Cache::open(scratch.path(), 20).unwrap();
        put(&cache, "fits", IN_USE * 2);
        put(&cache, "old", IN_USE * 3);
        put(&cache, "used", IN_USE * 4);
        assert!(cache.contains("used"));
        cache.prune();
        assert_eq!(names(&cache), ["fits", "used"]);
    }
}
