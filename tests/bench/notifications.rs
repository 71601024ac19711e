//! From the real end of a turn to the notification on the bus.

pub fn run() {}
