//! How much memory the machine leaves to this process.

use std::fs;
use std::path::Path;

/// The memory limit of a universe that is given none: seven eighths of what is free now.
///
/// On Linux that is the least of what the machine and each enclosing cgroup leave, so it suits a container or a cluster
/// job. It is never above [`address_space_limit`].
pub fn default_memory_limit() -> u64 {
    let free = free_memory(|path| fs::read_to_string(path).ok()).or_else(free_memory_elsewhere);
    let limit = free.map_or(2 << 30, |free| (free / 8 * 7).max(32 << 20));
    limit.min(address_space_limit().unwrap_or(u64::MAX))
}

/// The largest memory limit that a new universe can have under `ulimit -v` and `ulimit -d`, if either is set.
///
/// It is a quarter of the address space that is left. A store reserves nearly twice its limit, the tables that are
/// charged to it need an old and a new copy while they grow, and threads need their stacks.
pub fn address_space_limit() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        let left = |(resource, figure)| {
            let limit = getrlimit(resource).current?;
            let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
            Some(limit.saturating_sub(field(&status, figure).unwrap_or(0) * 1024))
        };
        [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(left).min().map(|left| left / 4)
    }
    #[cfg(not(unix))]
    None
}

/// Linux's answer, from the files that `read` gives.
fn free_memory(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let machine = read(Path::new("/proc/meminfo"))?;
    let (total, mut free) = (field(&machine, "MemTotal:")? * 1024, field(&machine, "MemAvailable:")? * 1024);
    for line in read(Path::new("/proc/self/cgroup")).unwrap_or_default().lines() {
        let (root, limits, usage, cache, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => {
                ("/sys/fs/cgroup", &["memory.max", "memory.high"][..], "memory.current", "inactive_file", group)
            }
            [_, "memory", group] => (
                "/sys/fs/cgroup/memory",
                &["memory.limit_in_bytes"][..],
                "memory.usage_in_bytes",
                "total_inactive_file",
                group,
            ),
            _ => continue,
        };
        // A parent's limit binds too, and inside a container only the root is visible.
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let file = |name: &str| read(&Path::new(root).join(group).join(name));
            let number = |name: &str| file(name)?.trim().parse::<u64>().ok();
            // Above `memory.high` a process is not killed, but slowed to a crawl.
            if let Some(limit) = limits.iter().filter_map(|name| number(name)).min().filter(|&limit| limit < total) {
                let reclaimable = file("memory.stat").and_then(|stat| field(&stat, cache)).unwrap_or(0);
                let used = number(usage).unwrap_or(0).saturating_sub(reclaimable);
                free = free.min(limit.saturating_sub(used));
            }
        }
    }
    Some(free)
}

#[cfg(any(target_os = "macos", windows))]
fn free_memory_elsewhere() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.available_memory()).filter(|&free| free > 0)
}

#[cfg(not(any(target_os = "macos", windows)))]
fn free_memory_elsewhere() -> Option<u64> {
    None
}

/// The number after `name` in lines of names and numbers.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines()
        .map(str::split_whitespace)
        .find_map(|mut words| (words.next()? == name).then(|| words.next())?)?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free_given(files: &[(&str, &str)]) -> Option<u64> {
        let machine = [("/proc/meminfo", "MemTotal:  8000 kB\nMemFree: 1 kB\nMemAvailable:  4000 kB\n")];
        free_memory(|path| {
            machine.iter().chain(files).find(|file| path == Path::new(file.0)).map(|file| file.1.to_owned())
        })
    }

    #[test]
    fn without_a_cgroup_the_machine_decides() {
        assert_eq!(free_given(&[]), Some(4000 * 1024));
    }

    #[test]
    fn a_parent_cgroup_binds_and_its_idle_file_cache_counts_as_free() {
        let files = [
            ("/proc/self/cgroup", "0::/jobs/ours\n"),
            ("/sys/fs/cgroup/jobs/ours/memory.max", "max\n"),
            ("/sys/fs/cgroup/jobs/memory.max", "1000\n"),
            ("/sys/fs/cgroup/jobs/memory.current", "700\n"),
            ("/sys/fs/cgroup/jobs/memory.stat", "anon 500\ninactive_file 200\n"),
        ];
        assert_eq!(free_given(&files), Some(500));
    }

    #[test]
    fn a_cgroup_that_only_throttles_binds_too() {
        let files = [
            ("/proc/self/cgroup", "0::/\n"),
            ("/sys/fs/cgroup/memory.max", "900\n"),
            ("/sys/fs/cgroup/memory.high", "600\n"),
        ];
        assert_eq!(free_given(&files), Some(600));
    }

    #[test]
    fn a_container_with_the_first_version_of_cgroups_shows_its_limit_at_the_root() {
        let files = [
            ("/proc/self/cgroup", "5:cpu:/docker/1\n4:memory:/docker/1\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"),
            ("/sys/fs/cgroup/memory/memory.usage_in_bytes", "100\n"),
        ];
        assert_eq!(free_given(&files), Some(900));
    }
}
