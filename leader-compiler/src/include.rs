//! Reads the files that a model includes or refines. This is done before parsing, so that a cache can tell
//! from the source alone whether anything has changed. The parser reports what went wrong here.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::lexer::{Token, lex, literal};
use crate::limits;
use crate::source::{File, Source};

impl Source {
    /// Reads the files that the model includes, and those that they do. A path is relative to the file
    /// in which it is written, or to `folder` if that text was not read from a file.
    #[must_use]
    pub fn with_includes(mut self, folder: &Path) -> Source {
        let own = self.files[0].location.as_ref().and_then(|path| fs::canonicalize(path).ok());
        let mut known: HashMap<PathBuf, u32> = own.into_iter().map(|path| (path, 0)).collect();
        let (mut position, mut bytes) = (0, self.files[0].text.len());
        while let Some(file) = self.files.get(position) {
            let (base, shown_base) = match &file.location {
                Some(location) => (location.with_file_name(""), Path::new(&file.path).with_file_name("")),
                None => (folder.to_owned(), PathBuf::new()),
            };
            for written in self.included_paths(position as u32) {
                let (location, shown) = (base.join(&written), shown_base.join(&written));
                let found = fs::canonicalize(&location).and_then(|identity| {
                    if let Some(&file) = known.get(&identity) {
                        return Ok(file);
                    }
                    // Reading a pipe or a device could wait for ever.
                    if !identity.is_file() {
                        return Err(io::Error::other("it is not a file"));
                    }
                    let file = File { path: shown.to_string_lossy().into(), ..File::read(&location)? };
                    bytes += if file.oversized { limits::SOURCE_BYTES + 1 } else { file.text.len() };
                    self.files.push(file);
                    Ok(*known.entry(identity).or_insert(self.files.len() as u32 - 1))
                });
                let found = found.map_err(|cause| format!("cannot read `{}`: {cause}", shown.display()));
                self.files[position].includes.insert(written, found);
                if bytes > limits::SOURCE_BYTES {
                    return self;
                }
            }
            position += 1;
        }
        self
    }

    /// The strings in a file that follow the word `include`, or stand between `refines` and `with`.
    fn included_paths(&self, file: u32) -> Vec<String> {
        let text = self.files[file as usize].text.to_ascii_lowercase();
        if !text.contains("include") && !text.contains("refines") {
            return Vec::new();
        }
        let lexemes = lex(self, file).lexemes;
        let paths = lexemes.windows(3).filter(|words| {
            let is = |position: usize, word| self.excerpt(words[position].span).eq_ignore_ascii_case(word);
            words[1].token == Token::Text && (is(0, "include") || is(0, "refines") && is(2, "with"))
        });
        paths.map(|words| literal::unquote(self.excerpt(words[1].span)).to_owned()).collect()
    }
}
