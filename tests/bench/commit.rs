//! The secret scan before a commit, beside git's own diff.

pub fn run() {}
