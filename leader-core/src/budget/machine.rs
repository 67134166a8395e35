//! How much memory this process may use.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::OnceLock;

/// Four fifths of the machine's memory, or of its control group's if that is less.
pub fn default_budget() -> u64 {
    static BUDGET: OnceLock<u64> = OnceLock::new();
    *BUDGET.get_or_init(|| {
        let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limit = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
        physical_memory().into_iter().chain(limit).min().map_or(u64::MAX, |bytes| bytes / 5 * 4)
    })
}

#[cfg(unix)]
fn physical_memory() -> Option<u64> {
    // SAFETY: `sysconf` only reads its integer argument.
    let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    ask(libc::_SC_PHYS_PAGES)?.checked_mul(ask(libc::_SC_PAGESIZE)?)
}

#[cfg(not(unix))]
fn physical_memory() -> Option<u64> {
    None
}

/// The least limit on any of `groups` or their ancestors. A line is `id:controllers:path`, and
/// version 2 names no controllers.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (mount.join(controllers), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit_of).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_with(groups: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = mount.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        cgroup_limit(groups, mount.path())
    }

    #[test]
    fn version_2_takes_the_tightest_ancestor() {
        let files = [("a/b/memory.max", "max\n"), ("a/memory.max", "500\n"), ("memory.max", "900\n")];
        assert_eq!(limit_with("0::/a/b\n", &files), Some(500));
        assert_eq!(limit_with("0::/a/b\n", &files[..1]), None);
    }

    #[test]
    fn version_1_in_a_container_sees_its_group_as_the_root() {
        let files = [("memory/memory.limit_in_bytes", "700\n")];
        assert_eq!(limit_with("5:cpu:/x\n4:memory:/docker/1f\n0::/\n", &files), Some(700));
    }
}
