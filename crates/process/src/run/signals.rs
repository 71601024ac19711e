//! A child in a process group of its own does not get the signals that end us, so they are passed on.

use std::sync::{
    Once,
    atomic::{AtomicI32, Ordering::SeqCst},
};

/// A signal handler can take no lock. Zero marks a free slot.
static GROUPS: [AtomicI32; 32] = [const { AtomicI32::new(0) }; 32];

/// While this lives, the group ends when we are told to.
pub struct Watched(Option<&'static AtomicI32>);

impl Watched {
    pub fn group(leader: u32) -> Self {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| {
            for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
                // SAFETY: the handler makes only calls that are safe in one. An ignored signal, as under nohup, stays so.
                unsafe {
                    if libc::signal(signal, end_groups as *const () as libc::sighandler_t) == libc::SIG_IGN {
                        libc::signal(signal, libc::SIG_IGN);
                    }
                }
            }
        });
        Self(GROUPS.iter().find(|slot| slot.compare_exchange(0, leader as i32, SeqCst, SeqCst).is_ok()))
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.0.inspect(|slot| slot.store(0, SeqCst));
    }
}

extern "C" fn end_groups(signal: libc::c_int) {
    // SAFETY: these three calls are async-signal-safe, and each group is one that we started.
    unsafe {
        for group in GROUPS.iter().map(|slot| slot.load(SeqCst)).filter(|group| *group > 0) {
            libc::killpg(group, libc::SIGKILL);
        }
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
