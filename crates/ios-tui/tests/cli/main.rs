//! The real `ios-agent` binary.

mod basics;
mod home;
mod init;
mod shell;
