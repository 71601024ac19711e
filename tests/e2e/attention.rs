//! When the person is told that a session is done or needs them.
