//! Blocked calls, whoever blocked them.
