mod boards;
mod soups;

use std::sync::LazyLock;

use hashlife_gpu::{Choice, Gpu};

/// One card for all tests, so that each program is compiled once.
fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(Choice::Gpu).unwrap());
    GPU.for_job()
}

/// Fails if the processor has done the work, and so made the test vacuous.
#[track_caller]
fn assert_used(gpu: &Gpu) {
    assert_eq!(gpu.loss(), None);
    assert_ne!(gpu.used(), "cpu");
}
