//! Privacy by POSIX modes. Each change is read back, since some file systems ignore `chmod`.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

pub const EXPOSED: &str = "it is not this user's, with mode 0600";
const DIRECTORY_MODE: u32 = 0o700;
const FILE_MODE: u32 = 0o600;

/// The owner matters because root can open what is private to someone else.
fn is_ours(metadata: &Metadata, mode: u32) -> bool {
    metadata.mode() & 0o777 == mode && metadata.uid() == rustix::process::geteuid().as_raw()
}

pub fn create_directory(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(DIRECTORY_MODE).create(path)
}

pub fn create_directories(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(DIRECTORY_MODE).recursive(true).create(path)
}

pub fn make_directory_private(path: &Path, metadata: &Metadata) -> io::Result<bool> {
    if is_ours(metadata, DIRECTORY_MODE) {
        return Ok(true);
    }
    if metadata.uid() != rustix::process::geteuid().as_raw() {
        return Ok(false);
    }
    fs::set_permissions(path, Permissions::from_mode(DIRECTORY_MODE))?;
    Ok(is_ours(&fs::symlink_metadata(path)?, DIRECTORY_MODE))
}

pub fn is_private(file: &File) -> io::Result<bool> {
    Ok(is_ours(&file.metadata()?, FILE_MODE))
}

pub fn make_private(file: &File, _path: &Path) -> io::Result<bool> {
    if is_private(file)? {
        return Ok(true);
    }
    file.set_permissions(Permissions::from_mode(FILE_MODE))?;
    is_private(file)
}

pub fn is_link(metadata: &Metadata) -> bool {
    metadata.is_symlink()
}

pub fn links(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.nlink())
}

pub fn without_following(options: &mut OpenOptions) -> &mut OpenOptions {
    // Non-blocking, so that a FIFO in a file's place is refused instead of waited on.
    options.mode(FILE_MODE).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
}

/// Here an open file is in nobody's way, so there is nothing to wait for.
pub fn patiently<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    operation()
}

pub fn move_durably(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    [to, from]
        .iter()
        .filter_map(|path| path.parent())
        .try_for_each(|parent| File::open(parent)?.sync_all())
}
