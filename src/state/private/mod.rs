//! Directories and files that only this user can reach, verified rather than assumed.

#[path = "unix.rs"]
mod platform;

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
pub(super) use platform::create_directory;

use super::StateError;

/// Far above any state file of ours, and low enough to read without thought.
const LARGEST_FILE: u64 = 64 << 20;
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
        if !metadata.is_dir() {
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
        was_there(fs::remove_file(&path)).map_err(StateError::at(&path))
    }

    /// Removes what it can of the chosen files that were last written before `cutoff`.
    pub fn remove_older(&self, cutoff: Timestamp, chosen: impl Fn(&str) -> bool) {
        for name in self.names().iter().flatten().filter(|name| chosen(name)) {
            let written = fs::symlink_metadata(self.join(name)).and_then(|file| file.modified());
            if written.is_ok_and(|at| Timestamp::try_from(at).is_ok_and(|at| at < cutoff)) {
                let _ = self.remove(name);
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
            return Err(StateError::UntrustedFile {
                path,
                reason: "it is not this user's, with mode 0600",
            });
        }
        Ok(Some(file))
    }

    /// Replaces a file in one step, so that a crash leaves the old content or the new.
    pub fn replace(&self, name: &str, content: &[u8]) -> Result<(), StateError> {
        let draft = self.join(&format!("{name}.{}.tmp", std::process::id()));
        let path = self.join(name);
        let written = create_afresh(&draft).and_then(|mut file| {
            file.write_all(content).map_err(StateError::at(&path))?;
            drop(file);
            fs::rename(&draft, &path).map_err(StateError::at(&path))
        });
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        written
    }

    /// Opens a file that we write but never trust, so a loose mode is repaired.
    pub fn open_for_append(&self, name: &str) -> Result<File, StateError> {
        open_for_writing(&self.join(name), OpenOptions::new().read(true).append(true).create(true))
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
    if !platform::make_private(&file).map_err(StateError::at(path))? {
        return Err(StateError::UnsafeDirectory { path: path.to_owned(), reason: NOT_PRIVATE });
    }
    Ok(file)
}

/// Opens without following a link, then judges the descriptor, which nobody can swap.
fn open_regular(path: &Path, options: &mut OpenOptions) -> Result<File, StateError> {
    let untrusted = |reason| StateError::UntrustedFile { path: path.to_owned(), reason };
    let not_regular = || untrusted("it is a symbolic link, or not a regular file");
    let file = platform::without_following(options).open(path).map_err(|cause| {
        let is_irregular = fs::symlink_metadata(path).is_ok_and(|found| !found.is_file());
        if is_irregular { not_regular() } else { StateError::at(path)(cause) }
    })?;
    let inspect = || -> io::Result<_> { Ok((file.metadata()?.is_file(), platform::links(&file)?)) };
    match inspect().map_err(StateError::at(path))? {
        (false, _) => Err(not_regular()),
        (_, 2..) => Err(untrusted("it has a second hard link")),
        _ => Ok(file),
    }
}
