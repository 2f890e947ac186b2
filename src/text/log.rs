//! JSON lines on stderr, from a thread of their own: a reader that stalls must not stall a server.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::redaction::redactor;

const QUEUED_LINES: usize = 8192;
const FLUSH_PATIENCE: Duration = Duration::from_secs(2);
/// Under load, one wake-up and one write then serve many lines.
const BETWEEN_WRITES: Duration = Duration::from_millis(5);

static QUEUE: OnceLock<SyncSender<String>> = OnceLock::new();
static UNWRITTEN: AtomicUsize = AtomicUsize::new(0);
static DROPPED: AtomicUsize = AtomicUsize::new(0);

/// `details` is an object, and holds nothing that a caller sent.
pub fn event(name: &str, details: Value) {
    let queue = QUEUE.get_or_init(|| {
        let (queue, lines) = sync_channel(QUEUED_LINES);
        thread::spawn(move || write_all(&lines));
        queue
    });
    UNWRITTEN.fetch_add(1, Ordering::Relaxed);
    if queue.try_send(line(name, details)).is_err() {
        UNWRITTEN.fetch_sub(1, Ordering::Relaxed);
        DROPPED.fetch_add(1, Ordering::Relaxed);
    }
}

/// Before the process ends.
pub fn flush() {
    let started = Instant::now();
    while UNWRITTEN.load(Ordering::Relaxed) > 0 && started.elapsed() < FLUSH_PATIENCE {
        thread::sleep(BETWEEN_WRITES);
    }
}

fn line(name: &str, details: Value) -> String {
    let mut line = json!({ "at": super::instant(Timestamp::now()), "event": name });
    if let (Some(line), Value::Object(details)) = (line.as_object_mut(), details) {
        line.extend(details.into_iter().filter(|(_, value)| !value.is_null()));
    }
    redactor().json(&mut line);
    format!("{line}\n")
}

fn write_all(lines: &Receiver<String>) {
    while let Ok(first) = lines.recv() {
        let batch: Vec<String> =
            [first].into_iter().chain(lines.try_iter().take(QUEUED_LINES)).collect();
        let mut text = batch.concat();
        if let count @ 1.. = DROPPED.swap(0, Ordering::Relaxed) {
            text += &line("lines_dropped", json!({ "count": count }));
        }
        let _ = io::stderr().write_all(text.as_bytes());
        UNWRITTEN.fetch_sub(batch.len(), Ordering::Relaxed);
        thread::sleep(BETWEEN_WRITES);
    }
}
