//! The agent's loop, on scripted models and the virtual iPhone.

mod bounds;
mod claims;
mod judging;
mod rig;
mod settings;
mod turns;
