//! The card against the naive stepper and the processor's census. `.ci/steps/gpu` runs those that need a device.

mod on_a_device;

use hashlife_analysis::Control;
use hashlife_analysis::search::{Searcher, Settings};
use hashlife_core::{Rule, Runner, Universe};
use hashlife_gpu::{Choice, Gpu};

#[test]
fn short_jobs_load_no_driver() {
    let gpu = Gpu::new(Choice::Auto).unwrap();
    let soup = Settings::default().soup("short", &Universe::new(Rule::default()).unwrap()).unwrap();
    Runner::new(&soup).device(gpu.device()).step(1u64 << 40).unwrap();
    let mut searcher = Searcher::new(&Settings::default()).unwrap().device(gpu.soup_device());
    searcher.search("short", 0..20, &Control::new()).unwrap();
    assert_eq!((gpu.is_open(), gpu.used()), (false, "cpu"));
}
