//! Living inside Node's process: its descriptors, its panics and our own runtime.

use std::io;

use crate::text::console;

/// Undoes what Node may have done to the process, before any input is read.
pub fn take_over() {
    // The default hook would print a panic's message unredacted.
    std::panic::set_hook(Box::new(|panic| console::warn(&format!("internal error: {panic}"))));
    #[cfg(unix)]
    make_stdio_blocking();
}

/// Node or a parent may leave these non-blocking, which reads as end of input and cuts replies.
#[cfg(unix)]
fn make_stdio_blocking() {
    use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};
    use rustix::stdio::{stderr, stdin, stdout};

    for descriptor in [stdin(), stdout(), stderr()] {
        // A descriptor that refuses is closed, and its first use reports that.
        let _ = fcntl_getfl(descriptor)
            .and_then(|flags| fcntl_setfl(descriptor, flags - OFlags::NONBLOCK));
    }
}

/// Runs `work` on this thread, then returns without waiting for background tasks.
pub fn block_on<T>(work: impl Future<Output = T>) -> io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    Ok(outcome)
}
