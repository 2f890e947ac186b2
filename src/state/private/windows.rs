//! Privacy by access control lists. Each change is read back, since some file systems keep none.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DELETE_PENDING, ERROR_DIR_NOT_EMPTY, ERROR_SHARING_VIOLATION,
    GENERIC_WRITE,
};
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_ATTRIBUTE_REPARSE_POINT, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
    FILE_FLAG_WRITE_THROUGH, FILE_SHARE_READ, FILE_SHARE_WRITE, READ_CONTROL, WRITE_DAC,
};

use super::sddl;
use super::win32::{self, Descriptor};

pub const EXPOSED: &str = "it is not this user's alone";

/// What Windows answers while another process, often a virus scanner, has a file open.
const PASSING_ERRORS: [u32; 4] =
    [ERROR_ACCESS_DENIED, ERROR_DELETE_PENDING, ERROR_DIR_NOT_EMPTY, ERROR_SHARING_VIOLATION];
const PATIENCE: Duration = Duration::from_millis(500);
const RETRY_EVERY: Duration = Duration::from_millis(2);

/// This user, as descriptors spell it: a well-known account goes by two letters, not its number.
fn user() -> io::Result<&'static str> {
    static USER: OnceLock<String> = OnceLock::new();
    if let Some(user) = USER.get() {
        return Ok(user);
    }
    let spelled = Descriptor::parse(&format!("O:{}", win32::user_sid()?))?.text()?;
    Ok(USER.get_or_init(|| spelled.trim_start_matches("O:").to_owned()))
}

fn only_ours() -> io::Result<Descriptor> {
    Descriptor::parse(&sddl::only_for(user()?))
}

/// The `\\?\` form, which has no limit of 260 characters. The parent must exist.
fn verbatim(path: &Path) -> io::Result<PathBuf> {
    let (parent, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::NotFound)?;
    Ok(fs::canonicalize(parent)?.join(name))
}

/// Opens a file or a directory itself, never what it links to.
fn open_with_rights(path: &Path, rights: u32) -> io::Result<File> {
    let flags = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
    OpenOptions::new().access_mode(rights).custom_flags(flags).open(path)
}

pub fn create_directory(path: &Path) -> io::Result<()> {
    let (path, descriptor) = (verbatim(path)?, only_ours()?);
    patiently(|| win32::create_directory(&path, &descriptor))
}

pub fn create_directories(path: &Path) -> io::Result<()> {
    if let Some(parent) = path.parent().filter(|parent| !parent.exists()) {
        create_directories(parent)?;
    }
    match create_directory(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        created => created,
    }
}

pub fn make_directory_private(path: &Path, _metadata: &Metadata) -> io::Result<bool> {
    make_private(&open_with_rights(path, READ_CONTROL)?, path)
}

pub fn is_private(file: &File) -> io::Result<bool> {
    Ok(sddl::is_private_to(&Descriptor::of(file)?.text()?, user()?))
}

pub fn make_private(file: &File, path: &Path) -> io::Result<bool> {
    let found = Descriptor::of(file)?.text()?;
    if sddl::is_private_to(&found, user()?) {
        return Ok(true);
    }
    if !sddl::is_owned_by(&found, user()?) {
        return Ok(false);
    }
    only_ours()?.restrict(&open_with_rights(path, READ_CONTROL | WRITE_DAC)?)?;
    is_private(file)
}

/// Any reparse point: a symbolic link, a junction, or a placeholder for a file in the cloud.
pub fn is_link(metadata: &Metadata) -> bool {
    metadata.file_attributes() & FILE_ATTRIBUTE_REPARSE_POINT != 0
}

pub fn links(file: &File) -> io::Result<u64> {
    Ok(winapi_util::file::information(file)?.number_of_links())
}

pub fn without_following(options: &mut OpenOptions) -> &mut OpenOptions {
    options.custom_flags(FILE_FLAG_OPEN_REPARSE_POINT)
}

/// Repeats `operation` for a moment, while someone else's open handle may be all that stops it.
pub fn patiently<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let may_pass = |error: &io::Error| {
        error.raw_os_error().is_some_and(|code| PASSING_ERRORS.contains(&code.cast_unsigned()))
    };
    let started = Instant::now();
    loop {
        match operation() {
            Err(error) if may_pass(&error) && started.elapsed() < PATIENCE => {
                std::thread::sleep(RETRY_EVERY);
            }
            outcome => return outcome,
        }
    }
}

/// A rename by name is an open and then a move, so two racers can both open and both succeed.
/// This handle does not share the right to move: a rival waits, and then finds the file gone.
pub fn move_durably(from: &Path, to: &Path) -> io::Result<()> {
    let to = verbatim(to)?;
    let mut options = OpenOptions::new();
    options
        .access_mode(DELETE | GENERIC_WRITE)
        .share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE)
        .custom_flags(FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_WRITE_THROUGH);
    let file = patiently(|| options.open(from))?;
    patiently(|| win32::rename(&file, &to))?;
    file.sync_all()
}
