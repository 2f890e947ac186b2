//! Carries frames between rmcp and the two threads that block on stdin and stdout.

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, GetExtensions, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::framing::{self, Incoming};
use crate::mcp::output::finish_frame;

/// When this many frames wait for a client that has stopped reading, we stop reading too.
const QUEUED_FRAMES: usize = 256;
const FLUSH_PATIENCE: Duration = Duration::from_secs(10);

pub struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    outgoing: mpsc::Sender<String>,
    running: TaskTracker,
    /// Ends the input early.
    stop: CancellationToken,
}

/// Resolves once the writer has nothing more to write.
pub struct Output(oneshot::Receiver<()>);

impl Output {
    pub async fn flushed(self) {
        let _ = tokio::time::timeout(FLUSH_PATIENCE, self.0).await;
    }
}

pub fn open(stop: CancellationToken) -> io::Result<(Stdio, Output)> {
    let (messages, incoming) = mpsc::channel(1);
    let (outgoing, frames) = mpsc::channel(QUEUED_FRAMES);
    let (finished, output) = oneshot::channel();
    // Weak, so that a reader blocked on an open stdin does not keep the writer alive.
    let refusals = outgoing.downgrade();
    thread::Builder::new().spawn(move || read_input(&messages, &refusals))?;
    thread::Builder::new().spawn(move || {
        // A failure means that the client is gone; the closed queue then ends the session.
        let _ = write_output(frames);
        drop(finished);
    })?;
    Ok((Stdio { incoming, outgoing, running: TaskTracker::new(), stop }, Output(output)))
}

fn read_input(
    messages: &mpsc::Sender<ClientJsonRpcMessage>,
    refusals: &mpsc::WeakSender<String>,
) -> Option<()> {
    let mut input = io::BufReader::with_capacity(1 << 16, io::stdin());
    loop {
        match framing::read(&mut input).ok()?? {
            Incoming::Message(message) => messages.blocking_send(*message).ok()?,
            Incoming::Refused(error, id) => {
                let frame = encode(&ServerJsonRpcMessage::error(error, id));
                refusals.upgrade()?.blocking_send(frame).ok()?;
            }
            Incoming::Ignored => {}
        }
    }
}

fn write_output(mut frames: mpsc::Receiver<String>) -> io::Result<()> {
    let mut stdout = io::stdout();
    while let Some(frame) = frames.blocking_recv() {
        stdout.write_all(frame.as_bytes())?;
        stdout.flush()?;
    }
    Ok(())
}

fn encode(message: &ServerJsonRpcMessage) -> String {
    let mut frame = serde_json::json!(message);
    finish_frame(&mut frame);
    let mut line = serde_json::to_string(&frame).unwrap_or_default();
    line.push('\n');
    line
}

impl Stdio {
    async fn next_message(&mut self) -> Option<ClientJsonRpcMessage> {
        drop(self.outgoing.reserve().await.ok()?);
        tokio::select! {
            message = self.incoming.recv() => message,
            () = self.outgoing.closed() => None,
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (frame, outgoing) = (encode(&message), self.outgoing.clone());
        async move { outgoing.send(frame).await.map_err(|_| io::ErrorKind::BrokenPipe.into()) }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let stop = self.stop.clone();
        let Some(mut message) = stop.run_until_cancelled(self.next_message()).await.flatten()
        else {
            // rmcp gives running calls only 5 s after the end, so it learns of the end late.
            self.running.close();
            self.running.wait().await;
            return None;
        };
        if let ClientJsonRpcMessage::Request(call) = &mut message {
            // Travels in the request's context, and drops when its handler returns.
            call.request.extensions_mut().insert(self.running.token());
        }
        Some(message)
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
