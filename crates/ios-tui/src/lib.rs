//! The ios-agent terminal app and commands.

mod cli;
mod commands;

pub use cli::main;
