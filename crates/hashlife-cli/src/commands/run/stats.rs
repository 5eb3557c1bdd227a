//! What `run --stats` adds to a report.

use std::time::Duration;

use hashlife_core::{Engine, Universe};

use crate::arguments;
use crate::output::Facts;
use crate::process::units;

/// The work of a run that ended with `engine`, and used `device`. `peak_memory` is the whole process's.
pub fn report(
    universe: &Universe,
    (engine, device): (Engine, &str),
    time: Duration,
    peak_memory: Option<u64>,
) -> Facts {
    let stats = universe.stats();
    let mut report = Facts::default();
    report.add_text("engine", engine.name());
    report.add_text("device", device);
    report.add_text("kernel", arguments::kernel_name(stats.instruction_set));
    report.add_count("threads", &stats.threads);
    report.add_count("nodes", &stats.nodes);
    let rate = (stats.memo_lookups > 0).then(|| stats.memo_hits as f64 / stats.memo_lookups as f64);
    report.add("memo_hit_rate", rate, rate.map_or("no look-ups".to_owned(), |rate| format!("{:.1}%", 100.0 * rate)));
    report.add_count("memo_lookups", &stats.memo_lookups);
    report.add_count("collections", &stats.collections);
    report.add("memory", stats.memory.to_string(), units::bytes(stats.memory));
    if let Some(peak) = peak_memory {
        report.add("peak_memory", peak.to_string(), units::bytes(peak));
    }
    for (name, time) in [("shared_seconds", stats.shared_time), ("idle_seconds", stats.idle_time), ("seconds", time)] {
        report.json.insert(name.to_owned(), time.as_secs_f64().into());
    }
    report.table.push("time", units::seconds(time));
    report
}
