//! The everyday uses: a notification, a blocked edit, and the switch.
