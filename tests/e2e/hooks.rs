//! Installing, listing and switching hooks.
