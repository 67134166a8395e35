//! Files as people save them.

use leader_compiler::{Source, analyze, compile};

const CLEAN: &str = "-- a lamp\nvar lit: boolean; /* off\nor on */\nstartstate lit := false end;\n\
    rule \"switch\nit\" lit := !lit end;\n";

fn description(bytes: &[u8]) -> String {
    compile(&Source::from_bytes("lamp.m", bytes), &[]).unwrap().description
}

fn only_message(bytes: &[u8]) -> String {
    let mistakes = analyze(&Source::from_bytes("lamp.m", bytes), &[]).unwrap_err();
    assert_eq!(mistakes.iter().len(), 1, "{mistakes:?}");
    mistakes.iter().map(|mistake| mistake.message.clone()).collect()
}

#[test]
fn line_ends_marks_and_bytes_in_comments_change_nothing() {
    let variants = [
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.trim_end().as_bytes().to_vec(),
        [b"-- caf\xe9 \0 \r \xff", CLEAN.as_bytes()].concat(),
    ];
    for variant in variants {
        assert_eq!(description(&variant), description(CLEAN.as_bytes()));
    }
}

#[test]
fn utf_16_is_named_as_the_cause() {
    for text in [CLEAN.to_owned(), format!("\u{feff}{CLEAN}"), CLEAN[10..].to_owned()] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
            assert!(only_message(&bytes).contains("UTF-16"));
        }
    }
}

#[test]
fn latin_1_outside_a_comment_is_named_as_the_cause() {
    assert_eq!(
        only_message(b"var caf\xe9: boolean; startstate caf\xe9 := true end"),
        "this is not valid UTF-8"
    );
}
