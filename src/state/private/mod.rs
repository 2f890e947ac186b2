//! Directories and files that only this user can reach, verified rather than assumed.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
#[cfg(any(windows, test))]
mod sddl;
#[cfg(windows)]
mod win32;

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
pub(super) use platform::{create_directory, patiently};

use super::StateError;

/// Far above any state file of ours, and low enough to read without thought.
const LARGEST_FILE: u64 = 64 << 20;
const SECTOR: usize = 512;
const NOT_PRIVATE: &str = "it is another user's, or its file system does not keep it private";

/// A real directory that was private a moment ago.
#[derive(Debug)]
pub struct PrivateDir(PathBuf);

impl PrivateDir {
    pub(super) fn ensure(path: PathBuf) -> Result<Self, StateError> {
        let metadata = match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                platform::create_directories(&path).and_then(|()| fs::symlink_metadata(&path))
            }
            found => found,
        }
        .map_err(StateError::at(&path))?;
        if !metadata.is_dir() || platform::is_link(&metadata) {
            let reason = "it is a symbolic link or a file, not a real directory";
            return Err(StateError::UnsafeDirectory { path, reason });
        }
        if !platform::make_directory_private(&path, &metadata).map_err(StateError::at(&path))? {
            return Err(StateError::UnsafeDirectory { path, reason: NOT_PRIVATE });
        }
        Ok(Self(path))
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn child(&self, name: &str) -> Result<Self, StateError> {
        Self::ensure(self.join(name))
    }

    pub fn holds(&self, name: &str) -> bool {
        fs::symlink_metadata(self.join(name)).is_ok()
    }

    pub fn names(&self) -> Result<Vec<String>, StateError> {
        let entries = fs::read_dir(&self.0).map_err(StateError::at(&self.0))?;
        Ok(entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect())
    }

    /// Whether the file was there.
    pub fn remove(&self, name: &str) -> Result<bool, StateError> {
        let path = self.join(name);
        was_there(patiently(|| fs::remove_file(&path))).map_err(StateError::at(&path))
    }

    /// Removes a file if that can be done at once. Windows keeps a database that is in use.
    pub fn discard(&self, name: &str) {
        let _ = fs::remove_file(self.join(name));
    }

    /// Removes what it can of the chosen files that were last written before `cutoff`.
    pub fn remove_older(&self, cutoff: Timestamp, chosen: impl Fn(&str) -> bool) {
        for name in self.names().iter().flatten().filter(|name| chosen(name)) {
            let written = fs::symlink_metadata(self.join(name)).and_then(|file| file.modified());
            if written.is_ok_and(|at| Timestamp::try_from(at).is_ok_and(|at| at < cutoff)) {
                self.discard(name);
            }
        }
    }

    /// Whether the file was there to move. A power cut after this cannot bring it back.
    pub fn move_durably(&self, name: &str, to: &Self) -> Result<bool, StateError> {
        let path = self.join(name);
        was_there(platform::move_durably(&path, &to.join(name))).map_err(StateError::at(&path))
    }

    pub fn read_trusted(&self, name: &str) -> Result<Option<Vec<u8>>, StateError> {
        let Some(file) = self.open_trusted(name)? else { return Ok(None) };
        let mut content = Vec::with_capacity(1024);
        file.take(LARGEST_FILE)
            .read_to_end(&mut content)
            .map_err(StateError::at(&self.join(name)))?;
        Ok(Some(content))
    }

    /// Opens a file whose content we will act on. One that was exposed is refused, not repaired:
    /// a tighter mode now would not make what is in it ours.
    pub fn open_trusted(&self, name: &str) -> Result<Option<File>, StateError> {
        let path = self.join(name);
        let file = match open_regular(&path, OpenOptions::new().read(true)) {
            Err(StateError::Unusable { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
                return Ok(None);
            }
            opened => opened?,
        };
        if !platform::is_private(&file).map_err(StateError::at(&path))? {
            return Err(StateError::UntrustedFile { path, reason: platform::EXPOSED });
        }
        Ok(Some(file))
    }

    /// Replaces a file in one step, so that a crash leaves the old content or the new.
    pub fn replace(&self, name: &str, content: &[u8]) -> Result<(), StateError> {
        self.draft(name, content)?.put_in_place()
    }

    /// Like [`replace`](Self::replace), for a file of one disk sector that is read only under a
    /// lock. While its length stays, one write in place is as atomic, and spares a rename's disk wait.
    pub fn rewrite(&self, name: &str, content: &[u8]) -> Result<(), StateError> {
        let path = self.join(name);
        let fits = |file: &File| {
            content.len() <= SECTOR
                && file.metadata().is_ok_and(|now| now.len() == content.len() as u64)
        };
        match open_regular(&path, OpenOptions::new().write(true)).ok().filter(fits) {
            Some(mut file) => file.write_all(content).map_err(StateError::at(&path)),
            None => self.replace(name, content),
        }
    }

    /// The half of [`replace`](Self::replace) that needs room on the disk.
    pub fn draft(&self, name: &str, content: &[u8]) -> Result<Draft, StateError> {
        let draft = Draft {
            path: self.join(&format!("{name}.{}.tmp", std::process::id())),
            destination: self.join(name),
            is_placed: false,
        };
        create_afresh(&draft.path)?
            .write_all(content)
            .map_err(StateError::at(&draft.destination))?;
        Ok(draft)
    }

    /// Opens a file that we write but never trust, so a loose mode is repaired.
    pub fn open_for_append(&self, name: &str) -> Result<File, StateError> {
        open_for_writing(&self.join(name), OpenOptions::new().read(true).append(true).create(true))
    }

    /// Likewise, for a file to lock or sync: on Windows, the right to append covers neither.
    pub fn open_for_update(&self, name: &str) -> Result<File, StateError> {
        let mut options = OpenOptions::new();
        options.read(true).write(true).create(true).truncate(false);
        open_for_writing(&self.join(name), &mut options)
    }
}

/// A file that is written but not yet in force. Dropping it removes it.
pub struct Draft {
    path: PathBuf,
    destination: PathBuf,
    is_placed: bool,
}

impl Draft {
    pub fn put_in_place(mut self) -> Result<(), StateError> {
        patiently(|| fs::rename(&self.path, &self.destination))
            .map_err(StateError::at(&self.destination))?;
        self.is_placed = true;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.is_placed {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn was_there(outcome: io::Result<()>) -> io::Result<bool> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        other => other.map(|()| true),
    }
}

/// Creates `path`, in place of any file that a crashed process with our id left there.
pub(super) fn create_afresh(path: &Path) -> Result<File, StateError> {
    let create = || open_for_writing(path, OpenOptions::new().write(true).create_new(true));
    create().or_else(|error| fs::remove_file(path).map_err(|_| error).and_then(|()| create()))
}

fn open_for_writing(path: &Path, options: &mut OpenOptions) -> Result<File, StateError> {
    let file = open_regular(path, options)?;
    if !platform::make_private(&file, path).map_err(StateError::at(path))? {
        return Err(StateError::UnsafeDirectory { path: path.to_owned(), reason: NOT_PRIVATE });
    }
    Ok(file)
}

/// Opens without following a link, then judges the descriptor, which nobody can swap.
fn open_regular(path: &Path, options: &mut OpenOptions) -> Result<File, StateError> {
    let untrusted = |reason| StateError::UntrustedFile { path: path.to_owned(), reason };
    let not_regular = || untrusted("it is a symbolic link, or not a regular file");
    let options = platform::without_following(options);
    let file = patiently(|| options.open(path)).map_err(|cause| {
        let is_irregular = fs::symlink_metadata(path).is_ok_and(|found| !found.is_file());
        if is_irregular { not_regular() } else { StateError::at(path)(cause) }
    })?;
    let inspect = || -> io::Result<_> {
        let metadata = file.metadata()?;
        Ok((metadata.is_file() && !platform::is_link(&metadata), platform::links(&file)?))
    };
    match inspect().map_err(StateError::at(path))? {
        (false, _) => Err(not_regular()),
        (_, 2..) => Err(untrusted("it has a second hard link")),
        _ => Ok(file),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::thread;

    use super::PrivateDir;

    #[test]
    fn of_racing_moves_exactly_one_finds_the_file() {
        const RACERS: usize = 4;
        let scratch = tempfile::tempdir().unwrap();
        let from = PrivateDir::ensure(scratch.path().join("deep/from")).unwrap();
        let (to, start) = (from.child("to").unwrap(), Barrier::new(RACERS));
        let race = || {
            start.wait();
            from.move_durably("file", &to).unwrap()
        };
        for round in 0..25 {
            from.replace("file", &[round]).unwrap();
            let won = thread::scope(|scope| {
                [(); RACERS].map(|()| scope.spawn(race)).map(|racer| racer.join().unwrap())
            });
            assert_eq!(won.iter().filter(|&&won| won).count(), 1);
            assert_eq!(to.read_trusted("file").unwrap(), Some(vec![round]));
        }
    }
}
