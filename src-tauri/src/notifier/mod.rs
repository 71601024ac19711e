//! Notifications, through notify-rust.

#[cfg(target_os = "linux")]
mod freedesktop;
#[cfg(not(target_os = "linux"))]
mod native;

#[cfg(target_os = "linux")]
pub use freedesktop::{NO_DAEMON, Notifier};
#[cfg(not(target_os = "linux"))]
pub use native::Notifier;

use app::service::{Notification, Reaction};
use notify_rust::NotificationResponse;

/// Each notification that waits for a click holds a thread or a connection.
const MAX_AWAITED: usize = 32;

fn build(notification: &Notification, body: &str) -> notify_rust::Notification {
    let mut built = notify_rust::Notification::new();
    built.appname("Tenterhook").summary(&notification.title).body(body);
    // On macOS a click on "Options" is reported as the first button, so it gets none.
    if notification.offers_answer && !cfg!(target_os = "macos") {
        built.action("deny", "Deny").action("allow", "Allow once");
    }
    built
}

fn reaction(response: &NotificationResponse) -> Option<Reaction> {
    match response {
        NotificationResponse::Default => Some(Reaction::Click),
        NotificationResponse::Action(action) if action == "allow" => Some(Reaction::Allow),
        NotificationResponse::Action(action) if action == "deny" => Some(Reaction::Deny),
        _ => None,
    }
}
