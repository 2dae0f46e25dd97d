//! The ios-agent terminal app and commands.

pub mod app;
mod cli;
mod commands;

pub use cli::{command, main};
