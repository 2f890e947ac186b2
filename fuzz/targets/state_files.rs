#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rfphub_mcp::fuzzing::state_files(input));
