//! The real `ios-agent` binary.

mod app;
mod basics;
mod flows;
mod goal;
mod home;
mod init;
mod selftest;
mod shell;
