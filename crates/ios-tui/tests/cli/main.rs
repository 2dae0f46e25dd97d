//! The real `ios-agent` binary.

mod basics;
mod goal;
mod home;
mod init;
mod selftest;
mod shell;
