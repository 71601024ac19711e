//! Running other programs within limits, and looking at running ones.

mod run;

pub use run::{Ended, Finished, Limits, run};
