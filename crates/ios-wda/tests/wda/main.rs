//! The client against scripted replies and raw sockets.

mod addresses;
mod protocol;
mod sockets;
