//! How much memory the process may use, and how much of that the engine gets.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::numbers;
use crate::status::{Failure, Result};

const MEBIBYTE: u64 = 1 << 20;
/// The least limit that leaves the engine a few megabytes.
const LEAST_LIMIT: u64 = 12 * MEBIBYTE;
/// What the process holds as it starts, where the system does not say, and the most that is believed.
const AT_START: u64 = 7 * MEBIBYTE;
/// The code that it has yet to touch, its stacks and the buffers of files.
const AFTER_START: u64 = 3 * MEBIBYTE;
/// The same with further threads, with the larger code of a debug build, or below [`ROOMY_LIMIT`].
const MOST_AFTER_START: u64 = 4 * MEBIBYTE;
/// From this limit, the engine's own headroom has some to spare.
const ROOMY_LIMIT: u64 = 32 * MEBIBYTE;
/// The default on a system that does not say what is free.
const FALLBACK: u64 = 2048 * MEBIBYTE;

/// The engine's share of a limit on the whole process.
pub fn engine_share(limit: u64, threads: usize) -> Result<u64> {
    static HELD: LazyLock<u64> = LazyLock::new(|| own_figure("VmRSS:").map_or(AT_START, |held| held.min(AT_START)));
    if limit < LEAST_LIMIT {
        let (limit, least) = (numbers::bytes(limit), LEAST_LIMIT / MEBIBYTE);
        return Err(Failure::usage(format!(
            "{limit} of memory is too little to start; give --memory {least}M or more"
        )));
    }
    let has_slack = threads == 1 && limit >= ROOMY_LIMIT && !cfg!(debug_assertions);
    let after_start = if has_slack { AFTER_START } else { MOST_AFTER_START };
    // The rest covers the allocator's waste and the system's page tables, which grow with the heap.
    Ok((limit - *HELD - after_start) / 32 * 31)
}

/// Has the allocator give large blocks back to the system as they are freed. glibc would keep tens of megabytes of
/// them resident, while the engine takes their place in the limit.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn fit_allocator(limit: u64) {
    static FITTED: std::sync::Once = std::sync::Once::new();
    let large = (limit / 512).clamp(MEBIBYTE / 16, 16 * MEBIBYTE) as i32;
    // SAFETY: both are settings that glibc accepts at any time, and neither affects blocks that are in use.
    FITTED.call_once(|| unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, large);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * large);
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit_allocator(_limit: u64) {}

/// Most of what the machine, and every cgroup that we are in, left free when first asked.
pub fn default_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| {
        let free = free_memory(|path| fs::read_to_string(path).ok()).or_else(free_memory_elsewhere);
        free.map_or(FALLBACK, |free| (free / 8 * 7).max(32 * MEBIBYTE))
    });
    *LIMIT
}

/// The most memory that the process has held, where the system says.
pub fn peak() -> Option<u64> {
    own_figure("VmHWM:")
}

fn own_figure(name: &str) -> Option<u64> {
    Some(field(&fs::read_to_string("/proc/self/status").ok()?, name)? * 1024)
}

/// Linux's answer, from the files that `read` gives.
fn free_memory(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let machine = read(Path::new("/proc/meminfo"))?;
    let (total, mut free) = (field(&machine, "MemTotal:")? * 1024, field(&machine, "MemAvailable:")? * 1024);
    for line in read(Path::new("/proc/self/cgroup")).unwrap_or_default().lines() {
        let (root, limit, usage, cache, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file", group),
            [_, "memory", group] => (
                "/sys/fs/cgroup/memory",
                "memory.limit_in_bytes",
                "memory.usage_in_bytes",
                "total_inactive_file",
                group,
            ),
            _ => continue,
        };
        // A parent's limit binds too, and inside a container only the root is visible.
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let file = |name| read(&Path::new(root).join(group).join(name));
            let number = |name| file(name)?.trim().parse::<u64>().ok();
            if let Some(limit) = number(limit).filter(|&limit| limit < total) {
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
        free_memory(|path| machine.iter().chain(files).find(|file| path == file.0).map(|file| file.1.to_owned()))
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
    fn a_container_with_the_first_version_of_cgroups_shows_its_limit_at_the_root() {
        let files = [
            ("/proc/self/cgroup", "5:cpu:/docker/1\n4:memory:/docker/1\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"),
            ("/sys/fs/cgroup/memory/memory.usage_in_bytes", "100\n"),
        ];
        assert_eq!(free_given(&files), Some(900));
    }
}
