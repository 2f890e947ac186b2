/** Shaped like a Hub key, and valid nowhere. */
export const KEY = `rfph_test0000_${"k".repeat(43)}`;

export const REDACTED = "[REDACTED-RFPHUB-KEY]";
