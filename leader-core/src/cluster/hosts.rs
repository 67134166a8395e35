//! The list of a cluster's addresses.

use std::fmt::{self, Display, Formatter};
use std::net::SocketAddr;
use std::num::NonZero;
use std::str::FromStr;

/// Each process keeps a socket, two threads and a few megabytes for every other.
const MAX_PROCESSES: usize = 256;

/// Where each process of a cluster listens, parsed from one `host:port` a line. Blank lines and
/// whatever follows a `#` are left out, and the rest are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hosts(pub(super) Vec<String>);

/// What is wrong with a list of hosts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostsError(String);

impl Hosts {
    /// How messages refer to a process.
    pub(super) fn title(&self, process: usize) -> String {
        match self.0.get(process) {
            Some(address) => format!("process {process} ({address})"),
            None => format!("process {process}"),
        }
    }
}

impl FromStr for Hosts {
    type Err = HostsError;

    fn from_str(text: &str) -> Result<Hosts, HostsError> {
        let mut addresses = Vec::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let entry = line.split_once('#').map_or(line, |(entry, _)| entry).trim();
            if entry.is_empty() {
                continue;
            }
            let error_text = |what: &str| HostsError(format!("line {number}: {entry:?} {what}"));
            let address = normal_form(entry).ok_or_else(|| {
                error_text("is not a host and a port, such as node7:2101, 10.0.0.7:2101 or [fd00::7]:2101")
            })?;
            if addresses.contains(&address) {
                return Err(error_text("is listed twice, and each process needs an address of its own"));
            } else if addresses.len() == MAX_PROCESSES {
                return Err(error_text(&format!(
                    "is one more than the {MAX_PROCESSES} that a cluster can have"
                )));
            }
            addresses.push(address);
        }
        if addresses.is_empty() {
            Err(HostsError("it lists no host".to_owned()))
        } else {
            Ok(Hosts(addresses))
        }
    }
}

/// One spelling for an address, if it is one.
fn normal_form(entry: &str) -> Option<String> {
    let (host, port) = entry.rsplit_once(':')?;
    let port: NonZero<u16> = port.parse().ok()?;
    let is_name = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    match entry.parse::<SocketAddr>() {
        Ok(address) => Some(address.to_string()),
        Err(_) => is_name.then(|| format!("{}:{port}", host.to_ascii_lowercase())),
    }
}

impl Display for HostsError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for HostsError {}

#[cfg(test)]
mod tests {
    use super::*;

    fn error_text(text: &str) -> String {
        text.parse::<Hosts>().unwrap_err().to_string()
    }

    #[test]
    fn a_file_as_editors_save_it_is_the_same_list() {
        let saved = "\u{feff}# rack 1\r\nNode-1:2101 # first\r\n\r\n\t[0:0::1]:2102 \r\n10.0.0.7:2103";
        assert_eq!(saved.parse(), "node-1:2101\n[::1]:2102\n10.0.0.7:2103\n".parse::<Hosts>());
        assert_eq!(saved.parse::<Hosts>().unwrap().title(1), "process 1 ([::1]:2102)");
    }

    #[test]
    fn a_bad_line_is_named() {
        for entry in ["node", "node:", ":1", "node:0", "node:65536", "::1:2101", "a:1 b:2", "a:1\rb:2"] {
            assert!(error_text(&format!("\na:9\n{entry}")).starts_with(&format!("line 3: {entry:?} is not")));
        }
        assert!(error_text("[::1]:1\n[0::1]:1").starts_with("line 2: \"[0::1]:1\" is listed twice"));
    }

    #[test]
    fn a_list_is_neither_empty_nor_huge() {
        assert_eq!(error_text("# none\n\n"), "it lists no host");
        let many: String = (1..1000).map(|port| format!("node:{port}\n")).collect();
        assert!(error_text(&many).starts_with("line 257: "));
    }
}
