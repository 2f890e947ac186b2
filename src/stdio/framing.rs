//! One JSON-RPC message a line. Unlike rmcp's reader, this one answers a line it cannot read, so
//! that no client waits for ever.

use std::io::{self, BufRead, Read};

use regex::bytes::Regex;
use rmcp::model::{ClientJsonRpcMessage, ErrorData, RequestId};
use serde::Deserialize;
use serde_json::Value;

use crate::text::json;

const LONGEST_LINE: usize = 10 << 20;
/// How much of each end of an unreadable line is searched for its id.
const END_LENGTH: usize = 512;

pub enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    Refused(ErrorData, Option<RequestId>),
    /// A blank line, or a notification or response that nothing waits for.
    Ignored,
}

/// `None` at the end of input.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let line = read_part(input, LONGEST_LINE + 1)?;
    if line.is_empty() {
        return Ok(None);
    }
    if line.len() <= LONGEST_LINE || line.ends_with(b"\n") {
        return Ok(Some(parse(&line)));
    }
    let mut tail = end_of(&line).to_vec();
    while !tail.ends_with(b"\n") {
        let part = read_part(input, 1 << 16)?;
        if part.is_empty() {
            break;
        }
        tail = [end_of(&tail), &part].concat();
    }
    let error = ErrorData::invalid_request("The message is longer than 10 MiB.", None);
    Ok(Some(Incoming::Refused(error, id_at_ends(&line, &tail))))
}

fn read_part(input: &mut impl BufRead, limit: usize) -> io::Result<Vec<u8>> {
    let mut part = Vec::new();
    input.take(limit as u64).read_until(b'\n', &mut part)?;
    Ok(part)
}

fn parse(line: &[u8]) -> Incoming {
    let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii();
    if line.is_empty() {
        return Incoming::Ignored;
    }
    let mut message = match json::parse(line) {
        Ok(message) => message,
        Err(cause) => {
            let error =
                ErrorData::parse_error(format!("The message is not readable JSON: {cause}."), None);
            return Incoming::Refused(error, id_at_ends(line, line));
        }
    };
    let has = |name| message.get(name).is_some();
    let is_notification = has("method") && !has("id");
    if !has("method") && (has("result") || has("error")) {
        return Incoming::Ignored;
    }
    unwrap_arguments(&mut message);
    match ClientJsonRpcMessage::deserialize(&message) {
        Ok(request @ ClientJsonRpcMessage::Request(_)) => Incoming::Message(Box::new(request)),
        Ok(notification) if is_notification => Incoming::Message(Box::new(notification)),
        Err(_) if is_notification => Incoming::Ignored,
        _ => Incoming::Refused(
            ErrorData::invalid_request("The message is not one JSON-RPC 2.0 request.", None),
            RequestId::deserialize(&message["id"]).ok(),
        ),
    }
}

/// Some clients send no arguments as `null` or `""`, and some send them all as JSON text.
fn unwrap_arguments(message: &mut Value) {
    let Some(arguments) = message.pointer_mut("/params/arguments") else { return };
    if arguments.is_null() || *arguments == "" {
        *arguments = Value::Object(Default::default());
    } else if let Some(Ok(members @ Value::Object(_))) =
        arguments.as_str().map(|text| json::parse(text.as_bytes()))
    {
        *arguments = members;
    }
}

fn end_of(bytes: &[u8]) -> &[u8] {
    bytes.split_at(bytes.len().saturating_sub(END_LENGTH)).1
}

/// Clients put the id before `params` or after it, with only short members further out.
fn id_at_ends(head: &[u8], tail: &[u8]) -> Option<RequestId> {
    const ID: &str = r#""id"\s*:\s*(-?\d+|"[^"\\]*")\s*"#;
    const SHORT_MEMBER: &str = r#"\s*"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"\s*"#;
    let find = |pattern: String, text: &[u8]| {
        let id = Regex::new(&pattern).ok()?.captures(text)?.get(1)?;
        serde_json::from_slice(id.as_bytes()).ok()
    };
    find(
        format!(r"(?-u)^\s*\{{(?:{SHORT_MEMBER},)*\s*{ID},"),
        head.get(..END_LENGTH).unwrap_or(head),
    )
    .or_else(|| find(format!(r"(?-u),\s*{ID}(?:,{SHORT_MEMBER})*\}}\s*$"), end_of(tail)))
}
