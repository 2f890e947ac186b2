#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rfphub_mcp::fuzzing::cursor_and_uri(input));
