//! Safe forms of the few Windows calls that the standard library lacks.

#![expect(unsafe_code)]

use std::ffi::{OsStr, c_void};
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    ConvertSecurityDescriptorToStringSecurityDescriptorW, ConvertSidToStringSidW,
    ConvertStringSecurityDescriptorToSecurityDescriptorW, GetSecurityInfo, SDDL_REVISION_1,
    SE_FILE_OBJECT,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetTokenInformation, OWNER_SECURITY_INFORMATION,
    SECURITY_ATTRIBUTES, SECURITY_MAX_SID_SIZE, SetKernelObjectSecurity, TOKEN_QUERY, TOKEN_USER,
    TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    CreateDirectoryW, FILE_RENAME_INFO, FileRenameInfo, SetFileInformationByHandle,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows_sys::core::{BOOL, PWSTR};

const OWNER_AND_LIST: u32 = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;

/// A valid security descriptor, allocated by Windows.
pub struct Descriptor(*mut c_void);

impl Descriptor {
    pub fn parse(sddl: &str) -> io::Result<Self> {
        let (text, mut parsed) = (wide(sddl), null_mut());
        // SAFETY: `text` ends in NUL, and the size is optional.
        check(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                text.as_ptr(),
                SDDL_REVISION_1,
                &mut parsed,
                null_mut(),
            )
        })?;
        Ok(Self(parsed))
    }

    pub fn of(file: &File) -> io::Result<Self> {
        let mut found = null_mut();
        // SAFETY: the handle is open, and the four pointers to single parts are optional.
        let code = unsafe {
            GetSecurityInfo(
                file.as_raw_handle(),
                SE_FILE_OBJECT,
                OWNER_AND_LIST,
                null_mut(),
                null_mut(),
                null_mut(),
                null_mut(),
                &mut found,
            )
        };
        match code {
            0 => Ok(Self(found)),
            _ => Err(io::Error::from_raw_os_error(code.cast_signed())),
        }
    }

    pub fn text(&self) -> io::Result<String> {
        let mut text = null_mut();
        // SAFETY: the descriptor is valid, and on success `text` is a string that we must free.
        unsafe {
            check(ConvertSecurityDescriptorToStringSecurityDescriptorW(
                self.0,
                SDDL_REVISION_1,
                OWNER_AND_LIST,
                &mut text,
                null_mut(),
            ))?;
            Ok(take_string(text))
        }
    }

    /// Gives `file` this access list. Unlike `SetSecurityInfo` it leaves a directory's files as
    /// they are, so one that was exposed is still seen to be.
    pub fn restrict(&self, file: &File) -> io::Result<()> {
        let handle = file.as_raw_handle();
        // SAFETY: the handle is open and the descriptor is valid.
        check(unsafe { SetKernelObjectSecurity(handle, DACL_SECURITY_INFORMATION, self.0) })
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        // SAFETY: both constructors get memory that `LocalFree` must release.
        unsafe { LocalFree(self.0) };
    }
}

/// The account that this process runs as, such as `S-1-5-21-…`.
pub fn user_sid() -> io::Result<String> {
    let mut token = null_mut();
    // SAFETY: on success `token` is a new handle that nothing else owns.
    let token = unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        OwnedHandle::from_raw_handle(token)
    };
    let mut size = size_of::<TOKEN_USER>() as u32 + SECURITY_MAX_SID_SIZE;
    let mut buffer = aligned(size as usize);
    let (user, mut text) = (buffer.as_mut_ptr().cast::<TOKEN_USER>(), null_mut());
    // SAFETY: the buffer has `size` bytes, and on success holds the structure and its SID.
    unsafe {
        check(GetTokenInformation(token.as_raw_handle(), TokenUser, user.cast(), size, &mut size))?;
        check(ConvertSidToStringSidW((*user).User.Sid, &mut text))?;
        Ok(take_string(text))
    }
}

pub fn create_directory(path: &Path, descriptor: &Descriptor) -> io::Result<()> {
    let attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor.0,
        bInheritHandle: 0,
    };
    // SAFETY: the path ends in NUL, and it and the descriptor outlive the call.
    check(unsafe { CreateDirectoryW(wide(path).as_ptr(), &attributes) })
}

/// Moves an open file to `to`, in place of any file there.
pub fn rename(file: &File, to: &Path) -> io::Result<()> {
    let name = wide(to);
    let size = size_of::<FILE_RENAME_INFO>() + size_of_val(name.as_slice());
    let mut buffer = aligned(size);
    let request = buffer.as_mut_ptr().cast::<FILE_RENAME_INFO>();
    // SAFETY: the zeroed buffer has room for the structure and for the name that runs past its end.
    check(unsafe {
        (*request).Anonymous.ReplaceIfExists = true;
        (*request).FileNameLength = ((name.len() - 1) * size_of::<u16>()) as u32;
        (&raw mut (*request).FileName).cast::<u16>().copy_from(name.as_ptr(), name.len());
        let handle = file.as_raw_handle();
        SetFileInformationByHandle(handle, FileRenameInfo, request.cast(), size as u32)
    })
}

fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// Zeroed memory, aligned for a structure that holds pointers.
fn aligned(bytes: usize) -> Vec<usize> {
    vec![0; bytes.div_ceil(size_of::<usize>())]
}

/// # Safety
///
/// `text` must end in NUL, and be ours to release with `LocalFree`.
unsafe fn take_string(text: PWSTR) -> String {
    // SAFETY: reading stops at the NUL, and the memory is not used after it is freed.
    unsafe {
        let units: Vec<u16> = (0..).map(|at| *text.add(at)).take_while(|&unit| unit != 0).collect();
        LocalFree(text.cast());
        String::from_utf16_lossy(&units)
    }
}
