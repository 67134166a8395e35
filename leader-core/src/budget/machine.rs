//! How much memory this process may use.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::OnceLock;
use std::thread::available_parallelism;

/// Four fifths of the machine's memory, or of its control group's if that is less.
pub fn default_budget() -> u64 {
    static BUDGET: OnceLock<u64> = OnceLock::new();
    *BUDGET.get_or_init(|| {
        let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limit = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
        physical_memory().into_iter().chain(limit).min().map_or(u64::MAX, |bytes| bytes / 5 * 4)
    })
}

/// The address space that is kept free for the small allocations that no budget counts.
const ADDRESS_HEADROOM: u64 = 40 << 20;
/// The address space of a thread: its stack, and the 64 MiB heap that glibc maps for it.
const THREAD_ADDRESSES: u64 = 66 << 20;
/// With less address space than this to spare, glibc cannot align such a heap, and does without.
const LEAST_FOR_HEAP: u64 = 128 << 20;

/// The limit that `ulimit -v` or `ulimit -d` set, if there is one.
#[cfg(all(target_os = "linux", not(miri)))]
pub fn address_space_limit() -> Option<u64> {
    let ask = |resource| {
        let mut limit = libc::rlimit64 { rlim_cur: u64::MAX, rlim_max: u64::MAX };
        // SAFETY: `getrlimit64` writes only to `limit`.
        unsafe { libc::getrlimit64(resource, &mut limit) };
        limit.rlim_cur
    };
    Some(ask(libc::RLIMIT_AS).min(ask(libc::RLIMIT_DATA))).filter(|&bytes| bytes != u64::MAX)
}

/// Other systems do not enforce such a limit.
#[cfg(not(all(target_os = "linux", not(miri))))]
pub fn address_space_limit() -> Option<u64> {
    None
}

/// The bytes and the threads that address space allows a check which begins now, if it wants so many
/// threads (or 0, for one on each core).
pub fn within_address_space(threads: usize) -> (u64, usize) {
    let Some(limit) = address_space_limit() else { return (u64::MAX, usize::MAX) };
    let status = read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes =
        |line: &str| line.strip_prefix("VmSize:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok();
    let spare = limit.saturating_sub(status.lines().find_map(kibibytes).unwrap_or(0) << 10);
    let wanted = if threads == 0 { available_parallelism().map_or(1, usize::from) } else { threads };
    let threads = (spare / 4 / THREAD_ADDRESSES).clamp(1, wanted as u64);
    let for_threads = if spare < LEAST_FOR_HEAP { 0 } else { threads * THREAD_ADDRESSES };
    (spare.saturating_sub(for_threads + ADDRESS_HEADROOM), threads as usize)
}

#[cfg(all(unix, not(miri)))]
fn physical_memory() -> Option<u64> {
    // SAFETY: `sysconf` only reads its integer argument.
    let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    ask(libc::_SC_PHYS_PAGES)?.checked_mul(ask(libc::_SC_PAGESIZE)?)
}

#[cfg(not(all(unix, not(miri))))]
fn physical_memory() -> Option<u64> {
    None
}

/// The least limit on any of `groups` or their ancestors. A line is `id:controllers:path`, and
/// version 2 names no controllers. Past `memory.high` a process is not killed, but slowed to a crawl.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, files) = match controllers {
            "" => (mount.to_owned(), &["memory.max", "memory.high"][..]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (mount.join(controllers), &["memory.limit_in_bytes"][..])
            }
            _ => return None,
        };
        let folders = Path::new(path.trim_start_matches('/')).ancestors().map(|group| root.join(group));
        let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
        paths.filter_map(|path| read_to_string(path).ok()?.trim().parse().ok()).min()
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
    fn version_2_takes_the_lower_of_its_two_limits() {
        for (max, high) in [("max", "300"), ("800", "300"), ("300", "max")] {
            assert_eq!(limit_with("0::/a\n", &[("a/memory.max", max), ("a/memory.high", high)]), Some(300));
        }
    }

    #[test]
    fn version_1_in_a_container_sees_its_group_as_the_root() {
        let files = [("memory/memory.limit_in_bytes", "700\n")];
        assert_eq!(limit_with("5:cpu:/x\n4:memory:/docker/1f\n0::/\n", &files), Some(700));
    }
}
