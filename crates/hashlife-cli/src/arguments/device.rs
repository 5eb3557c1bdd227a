//! `--device`.

use clap::Args;
use hashlife_gpu::{Choice, Gpu};

use super::{Resources, one_of};
use crate::process::{Failure, Result, stdio};

/// Where to step.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub struct DeviceChoice {
    /// Where to compute; auto takes a graphics card if there is one and the job repays its start
    #[arg(long, default_value = "auto", value_parser = one_of(&Choice::ALL.map(|choice| (choice.name(), choice))), help_heading = "Engine")]
    device: Choice,
}

impl DeviceChoice {
    /// Only `--device gpu` loads a driver here, and only if the memory limit has room for one.
    pub fn open(&self, resources: &Resources) -> Result<Gpu> {
        let is_cramped = resources.memory.is_some_and(|limit| limit <= Gpu::DRIVER_MEMORY);
        let choice = if is_cramped { Choice::Cpu } else { self.device };
        Gpu::new(choice).map_err(|error| Failure::from(error).context("--device gpu"))
    }

    /// Tells the user if the processor did work that they expected of the card.
    pub fn explain(&self, gpu: &Gpu) {
        if let Some(loss) = gpu.loss() {
            stdio::warning(format_args!("{loss}; the CPU did the rest"));
        } else if self.device == Choice::Gpu && gpu.used() == Choice::Cpu.name() {
            stdio::note("the CPU did all the work: the GPU cannot do this job, or it does not fit in the memory");
        }
    }
}
