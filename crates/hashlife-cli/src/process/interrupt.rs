//! Turns Ctrl-C, SIGTERM and a hangup into a request to stop, so that a command can report and save what it has.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Once};
use std::time::{Duration, Instant};

use hashlife_core::{Budget, CancelToken};

use super::{Status, files, stdio};

/// Signals closer together than this are one request: `timeout` signals both its child and the child's group.
const SAME_REQUEST: Duration = Duration::from_secs(1);

static TOKEN: LazyLock<CancelToken> = LazyLock::new(CancelToken::new);
/// Whether the command looks at the token.
static IS_HEEDED: AtomicBool = AtomicBool::new(false);

/// The token that a signal cancels. Until the first call, a signal simply ends the process; after it, a second does.
pub fn token() -> CancelToken {
    IS_HEEDED.store(true, Ordering::Relaxed);
    listen();
    TOKEN.clone()
}

/// The budget of work that only a signal stops.
pub fn budget() -> Budget {
    Budget::new().cancel_token(token())
}

/// Sees to it that no signal that can be caught leaves a partial file, or ends the command without a word.
pub fn guard_outputs() {
    // The write that passes `ulimit -f` then fails as on a full disk.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    if !files::outputs().is_empty() {
        listen();
    }
}

fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        let mut first = None;
        let listening = on_signals(move |is_hangup| {
            TOKEN.cancel();
            // A closing terminal may hang up more than once, and nobody is there to insist.
            let insists = first.get_or_insert_with(Instant::now).elapsed() > SAME_REQUEST && !is_hangup;
            if insists || !IS_HEEDED.load(Ordering::Relaxed) {
                files::outputs().iter().for_each(hashlife_io::abandon_save);
                process::exit(Status::Interrupted as i32);
            }
        });
        if let Err(error) = listening {
            stdio::warning(format_args!("Ctrl-C will end this run without a report: {error}"));
        }
    });
}

#[cfg(unix)]
fn on_signals(mut handle: impl FnMut(bool) + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|signal| handle(signal == SIGHUP))).map(drop)
}

/// Whether we were started with a signal ignored, as `nohup` does.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills in the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn on_signals(mut handle: impl FnMut(bool) + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || handle(false))
}
