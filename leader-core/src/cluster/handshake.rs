//! Two processes prove to each other that they know the key.
//!
//! Each sends a fresh nonce. The caller then sends a hello message, with an HMAC over its role,
//! both nonces and that message, and the listener answers in kind only if that is right. The
//! nonces make a recorded proof worthless, and the roles make a reflected one so.

use std::io::{self, ErrorKind, Read, Write};

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use super::Terms;

const GREETING: &[u8; 8] = b"leader\r\n";
const MAX_HELLO: u32 = 1 << 18;

type Nonce = [u8; 32];

/// Who a process is, and what it means to do. Every version must be able to read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hello {
    pub process: usize,
    pub terms: Terms,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Caller,
    Listener,
}

/// What a process needs to meet the others.
pub struct Credentials {
    pub key: Vec<u8>,
    pub own: Hello,
}

impl Credentials {
    /// Exchanges hello messages. A wrong proof is [`ErrorKind::PermissionDenied`].
    pub fn shake(&self, mut stream: impl Read + Write, role: Role) -> io::Result<Hello> {
        let mut ours = Nonce::default();
        getrandom::fill(&mut ours).map_err(|error| io::Error::other(error.to_string()))?;
        stream.write_all(&[&GREETING[..], &ours].concat())?;
        if read_array(&mut stream)? != *GREETING {
            return Err(io::Error::new(ErrorKind::InvalidData, "some other program answers there"));
        }
        let theirs = read_array(&mut stream)?;
        if role == Role::Caller {
            self.prove(&mut stream, self.mac(Role::Caller, &ours, &theirs))?;
            verify(&mut stream, self.mac(Role::Listener, &theirs, &ours))
        } else {
            let caller = verify(&mut stream, self.mac(Role::Caller, &theirs, &ours))?;
            self.prove(&mut stream, self.mac(Role::Listener, &ours, &theirs))?;
            Ok(caller)
        }
    }

    fn mac(&self, role: Role, prover: &Nonce, verifier: &Nonce) -> Hmac<Sha256> {
        let mac = Hmac::<Sha256>::new_from_slice(&self.key).expect("HMAC takes a key of any length");
        mac.chain_update(GREETING).chain_update([role as u8]).chain_update(prover).chain_update(verifier)
    }

    fn prove(&self, stream: &mut impl Write, mac: Hmac<Sha256>) -> io::Result<()> {
        let text = serde_json::to_vec(&self.own)?;
        let proof = mac.chain_update(&text).finalize().into_bytes();
        stream.write_all(&[&(text.len() as u32).to_be_bytes()[..], &text, &proof].concat())
    }
}

fn verify(stream: &mut impl Read, mac: Hmac<Sha256>) -> io::Result<Hello> {
    let length = u32::from_be_bytes(read_array(stream)?);
    if length > MAX_HELLO {
        return Err(io::Error::new(ErrorKind::InvalidData, "its introduction is too long"));
    }
    let mut text = vec![0; length as usize];
    stream.read_exact(&mut text)?;
    match mac.chain_update(&text).verify_slice(&read_array::<32>(stream)?) {
        Ok(()) => Ok(serde_json::from_slice(&text)?),
        Err(_) => Err(io::Error::new(ErrorKind::PermissionDenied, "it has another key")),
    }
}

fn read_array<const N: usize>(stream: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    fn credentials(key: &str, process: usize) -> Credentials {
        Credentials { key: key.into(), own: Hello { process, terms: Terms::default() } }
    }

    /// One end of a connection, which keeps what it sends.
    struct End<R, W>(R, W, Vec<u8>);

    impl<R: Read, W> Read for End<R, W> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer)
        }
    }

    impl<R, W: Write> Write for End<R, W> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.2.extend(bytes);
            self.1.write_all(bytes).map(|()| bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    /// For the caller and then the listener: whom it met, and what it sent.
    fn meet(keys: [&str; 2]) -> [(Result<usize, ErrorKind>, Vec<u8>); 2] {
        let [(from_caller, to_listener), (from_listener, to_caller)] = [(); 2].map(|()| io::pipe().unwrap());
        let side = |mut end: End<_, _>, process: usize, role| {
            let met = credentials(keys[process], process).shake(&mut end, role);
            (met.map(|other| other.process).map_err(|error| error.kind()), end.2)
        };
        std::thread::scope(|scope| {
            let caller = scope.spawn(|| side(End(from_listener, to_listener, Vec::new()), 0, Role::Caller));
            let listener = side(End(from_caller, to_caller, Vec::new()), 1, Role::Listener);
            [caller.join().unwrap(), listener]
        })
    }

    #[test]
    fn the_same_key_authenticates_both() {
        assert_eq!(meet(["key", "key"]).map(|side| side.0), [Ok(1), Ok(0)]);
    }

    #[test]
    fn a_caller_with_another_key_learns_nothing() {
        let [caller, listener] = meet(["guess", "key"]);
        assert_eq!((caller.0, listener.0), (Err(ErrorKind::UnexpectedEof), Err(ErrorKind::PermissionDenied)));
        assert_eq!(listener.1.len(), GREETING.len() + size_of::<Nonce>());
    }

    #[test]
    fn a_recording_proves_nothing() {
        for ((_, recording), role) in meet(["key", "key"]).into_iter().zip([Role::Listener, Role::Caller]) {
            let met = credentials("key", 1).shake(End(&recording[..], io::sink(), Vec::new()), role);
            assert_eq!(met.unwrap_err().kind(), ErrorKind::PermissionDenied);
        }
    }

    #[test]
    fn an_echo_proves_nothing() {
        let met = credentials("key", 0).shake(VecDeque::new(), Role::Caller);
        assert_eq!(met.unwrap_err().kind(), ErrorKind::PermissionDenied);
    }
}
