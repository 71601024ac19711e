//! A tool call and rules in, a verdict out.
