//! The environment that graphics drivers read.

use std::env;

/// Without a desktop, Mesa prints an error as it looks for the card that drives the screen. This has it not look.
/// It must be called before there is a second thread.
#[allow(unsafe_code)]
pub fn quieten() {
    if cfg!(target_os = "linux") && ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT"].map(env::var_os) == [None, None] {
        // SAFETY: no other thread is there to read the environment.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
}
