//! Listing and diagnosing many hooks.

pub fn run() {}
