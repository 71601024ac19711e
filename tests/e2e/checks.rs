//! Formatters, linters and test runs.
