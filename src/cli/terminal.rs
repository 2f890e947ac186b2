//! Talking to the person at the keyboard, or to a pipe.

use std::io::{self, BufRead, ErrorKind, IsTerminal, Read};

use serde::Serialize;
use serde_json::json;

use super::exit::{Exit, Outcome, Stop};
use crate::text::{console, fence};

const LONGEST_ANSWER: u64 = 4096;

/// A reader that has had enough, as `head` does, ends the command quietly.
pub fn print(text: &str) -> Outcome {
    match console::write(text) {
        Ok(()) => Ok(Exit::SUCCESS),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            Err(Stop { exit: Exit::SUCCESS, message: None })
        }
        Err(error) => Err(error.into()),
    }
}

/// A closed pipe must not turn the verdict into a pass.
pub fn print_with_verdict(text: &str, verdict: Exit) -> Outcome {
    print(text).map(|_| verdict).map_err(|stop| Stop { exit: stop.exit.max(verdict), ..stop })
}

/// With invisible characters escaped, since JSON gets printed to terminals too.
pub fn print_json(value: &impl Serialize) -> Outcome {
    print(&(fence::escaped_pretty_json(&json!(value)) + "\n"))
}

/// Whether someone can both see the output and answer.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// The answer to `prompt`, and never something typed before it. Empty at the end of input.
pub fn ask(prompt: &str) -> io::Result<String> {
    discard_type_ahead()?;
    console::write(prompt)?;
    let mut answer = Vec::new();
    io::stdin().lock().take(LONGEST_ANSWER).read_until(b'\n', &mut answer)?;
    Ok(String::from_utf8_lossy(&answer).trim().to_owned())
}

#[cfg(unix)]
fn discard_type_ahead() -> io::Result<()> {
    Ok(rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush)?)
}

#[cfg(windows)]
fn discard_type_ahead() -> io::Result<()> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Console::FlushConsoleInputBuffer;

    // SAFETY: the call takes no pointer, and fails on a handle that is no console's.
    #[expect(unsafe_code)]
    let flushed = unsafe { FlushConsoleInputBuffer(io::stdin().as_raw_handle()) } != 0;
    // MSYS terminals pass for interactive, but are pipes.
    flushed.then_some(()).ok_or_else(|| {
        io::Error::other("this terminal is no Windows console; use PowerShell or cmd")
    })
}
