//! How much memory the process may use, and how much of that the engine gets.

use std::fs;
use std::sync::{LazyLock, OnceLock};

use hashlife_core::{address_space_limit, default_memory_limit};

use super::units;

const MEBIBYTE: u64 = 1 << 20;
/// The least limit that every command keeps to. It leaves the engine a few megabytes.
const LEAST_LIMIT: u64 = 16 * MEBIBYTE;
/// The program's code, the C++ runtime that the SAT solver loads, its stacks and the buffers of files.
const PROGRAM: u64 = 29 * MEBIBYTE / 2;

/// The engine's share of a limit on the whole process.
pub fn engine_share(limit: u64) -> Result<u64, String> {
    if limit < LEAST_LIMIT {
        let (limit, least) = (units::bytes(limit), LEAST_LIMIT / MEBIBYTE);
        return Err(format!("{limit} of memory is too little to start; give --memory {least}M or more"));
    }
    // The rest covers the allocator's waste and the system's page tables, which grow with the heap.
    let share = (limit - PROGRAM) / 32 * 31;
    Ok(share.min(ULIMIT.get_or_init(|| address_space_limit().filter(|&allowed| limit >= allowed)).unwrap_or(share)))
}

/// What `ulimit` leaves to the engine, if that is less than it would have had.
static ULIMIT: OnceLock<Option<u64>> = OnceLock::new();

/// The setting that a job which has run out of memory needs more of.
pub fn binding_limit() -> &'static str {
    if ULIMIT.get().is_some_and(Option::is_some) { "`ulimit -v` or `-d`" } else { "--memory" }
}

/// Has the allocator give large blocks back to the system as they are freed. glibc would keep tens of megabytes of
/// them resident, while the engine takes their place in the limit. Under `ulimit`, threads share one heap, since each
/// further one reserves 64 MiB of address space.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn fit_allocator(limit: u64) {
    static FITTED: std::sync::Once = std::sync::Once::new();
    let large = (limit / 512).clamp(MEBIBYTE / 16, 16 * MEBIBYTE) as i32;
    // SAFETY: these are settings that glibc accepts at any time, and none affects blocks that are in use.
    FITTED.call_once(|| unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, large);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * large);
        if address_space_limit().is_some() {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit_allocator(_limit: u64) {}

/// The library's default as it was when first asked, so that the engine's own growth does not change it.
pub fn default_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| default_memory_limit().max(LEAST_LIMIT));
    *LIMIT
}

/// The most memory that the process has held, where the system says.
pub fn peak() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? * 1024)
}
