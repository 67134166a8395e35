//! A hash of a model that is the same in every process and on every machine.

use super::Description;

/// The 64-bit FNV-1a hash of a list of texts. It guards against mistakes, and not against forgery.
#[derive(Clone, Copy, Debug)]
pub struct Fingerprinter(u64);

impl Default for Fingerprinter {
    fn default() -> Fingerprinter {
        Fingerprinter(0xcbf2_9ce4_8422_2325)
    }
}

impl Fingerprinter {
    /// Adds a text. A byte that UTF-8 never has ends it, so that neighbours do not run together.
    pub fn add(&mut self, text: &str) {
        for byte in text.bytes().chain([0xff]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// The hash of the texts so far.
    pub fn finish(self) -> u64 {
        self.0
    }
}

impl Description {
    /// A hash of all but the paths of the model's files. Through `digest`, it covers compiled code.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = Fingerprinter::default();
        hash.add(&Description { file: String::new(), includes: Vec::new(), ..self.clone() }.to_json());
        hash.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fingerprint_follows_the_model_and_not_its_file() {
        let of = |file: &str, words, digest| {
            Description { file: file.to_owned(), words, digest, ..Description::default() }.fingerprint()
        };
        assert_eq!(of("a.m", 1, 7), of("elsewhere/a.m", 1, 7));
        assert_ne!(of("a.m", 1, 7), of("a.m", 2, 7));
        assert_ne!(of("a.m", 1, 7), of("a.m", 1, 8));
    }
}
