//! What the built-in checks and the reading of test output cost.

pub fn run() {}
