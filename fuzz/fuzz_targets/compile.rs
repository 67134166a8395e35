//! Any bytes either compile, or are rejected with a reason that points into the text.
//!
//! From the repository's root, with the bundled models as seeds:
//!
//! ```console
//! mkdir -p fuzz/corpus
//! cargo +nightly fuzz run --sanitizer none compile fuzz/corpus leader-model/models -- -max_len=4096
//! ```

#![no_main]

use leader_compiler::{Source, Style, compile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::from_bytes("fuzz.m", bytes);
    let Err(mistakes) = compile(&source, &[]) else { return };
    assert!(mistakes.render(&source, Style::Plain).starts_with("error: "));
    for span in mistakes.iter().filter_map(|mistake| mistake.span) {
        assert!(source.file_of(span).text.get(span.start as usize..span.end as usize).is_some(), "{span:?}");
    }
});
