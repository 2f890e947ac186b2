//! Living inside Node's process: its descriptors, signals and panics, and our own runtime.

use std::io;

use tokio::runtime::Builder;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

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
    run(Builder::new_current_thread(), work)
}

/// Likewise, with the tasks that `work` spawns spread over every core.
pub fn block_on_all_cores<T>(work: impl Future<Output = T>) -> io::Result<T> {
    run(Builder::new_multi_thread(), work)
}

fn run<T>(mut builder: Builder, work: impl Future<Output = T>) -> io::Result<T> {
    let runtime = builder.enable_all().build()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    Ok(outcome)
}

/// Turns a request to terminate into a cancellation. The task yields the signal's number.
pub fn cancel_on_signal(token: CancellationToken) -> io::Result<JoinHandle<u8>> {
    let signal = termination()?;
    Ok(tokio::spawn(async move {
        let number = signal.await;
        token.cancel();
        number
    }))
}

#[cfg(unix)]
fn termination() -> io::Result<impl Future<Output = u8>> {
    use tokio::signal::unix::{SignalKind, signal};

    let listen = |number: libc::c_int| {
        // tokio calls the handler that it replaces, and Node's raises the signal again for ever.
        // SAFETY: restoring the default disposition installs no code of ours.
        #[expect(unsafe_code)]
        unsafe {
            libc::signal(number, libc::SIG_DFL);
        }
        let mut stream = signal(SignalKind::from_raw(number))?;
        io::Result::Ok(Box::pin(async move { stream.recv().await.map_or(0, |()| number as u8) }))
    };
    let signals = [listen(libc::SIGTERM)?, listen(libc::SIGINT)?, listen(libc::SIGHUP)?];
    Ok(async { futures_util::future::select_all(signals).await.0 })
}

/// Console events, under the numbers that Node gives them. Being killed sends none.
#[cfg(windows)]
fn termination() -> io::Result<impl Future<Output = u8>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    const SIGHUP: u8 = 1;
    const SIGINT: u8 = 2;
    const SIGBREAK: u8 = 21;

    let (mut close, mut interrupt, mut stop) = (ctrl_close()?, ctrl_c()?, ctrl_break()?);
    Ok(async move {
        tokio::select! {
            _ = close.recv() => SIGHUP,
            _ = interrupt.recv() => SIGINT,
            _ = stop.recv() => SIGBREAK,
        }
    })
}
