//! The ios-agent terminal app and commands.
