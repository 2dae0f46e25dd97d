//! The client against scripted replies and raw sockets.

mod protocol;
mod sockets;
