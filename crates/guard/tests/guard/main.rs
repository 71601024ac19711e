//! The commands in these tests are data. None of them is ever run.

mod accuracy;
mod world;
