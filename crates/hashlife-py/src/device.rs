//! The `device` argument. A process opens its card once, since that takes a good part of a second.

use std::sync::{Mutex, PoisonError};

use hashlife_gpu::{Choice, Gpu};

use crate::error::{Result, invalid};
use crate::values::named;

/// Each with the process that made it. It is locked only under the GIL, so a fork never finds it locked.
static OPENED: Mutex<Vec<(u32, Choice, Gpu)>> = Mutex::new(Vec::new());

/// The card for `auto`, `cpu` or `gpu`.
pub fn gpu(_: pyo3::Python<'_>, name: &str) -> Result<Gpu> {
    let (choice, process) = (named(&Choice::ALL.map(|choice| (choice.name(), choice)), name)?, std::process::id());
    let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
    // A driver does not survive a fork, and cannot be started afresh after one.
    if opened.iter().any(|(owner, _, gpu)| *owner != process && gpu.is_open()) {
        return match choice {
            Choice::Gpu => Err(invalid("this process was forked from one that uses the GPU; start it with \"spawn\"")),
            _ => Ok(Gpu::new(Choice::Cpu)?),
        };
    }
    opened.retain(|(_, _, gpu)| gpu.loss().is_none());
    if let Some((.., gpu)) = opened.iter().find(|entry| (entry.0, entry.1) == (process, choice)) {
        return Ok(gpu.clone());
    }
    let gpu = Gpu::new(choice)?;
    opened.push((process, choice, gpu.clone()));
    Ok(gpu)
}
