mod clock;
mod limits;
mod play;
mod policy;
mod turns;
