//! Crashes, floods and missing parts of the desktop.
