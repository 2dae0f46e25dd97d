//! What every stand-in tool does: log the call, act out any fault, and dispatch.

use std::{
    env,
    fmt::Display,
    fs::File,
    io::{Read, Write},
    path::PathBuf,
    process::exit,
};

use tokio::signal::unix::{SignalKind, signal};

use crate::{Call, Fault, World, devicectl, go_ios, simctl, utilities, xcodebuild};

/// Behaves as the tool that this process was started as, and exits. Does nothing in a run of ignored tests.
pub fn run_tool() {
    let words: Vec<String> = env::args().skip_while(|word| word != "--").skip(1).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    if words.is_empty() {
        return;
    }
    let line = words.join(" ");
    let call = Call { pid: std::process::id(), group: rustix::process::getpgrp().as_raw_pid(), line };
    let mut log = File::options().create(true).append(true).open(home().join("calls.log")).unwrap();
    log.write_all(format!("{}\n", serde_json::to_string(&call).unwrap()).as_bytes()).unwrap();

    if let Some(fault) = world().faults.into_iter().find(|fault| call.line.contains(&fault.when)) {
        act_out(fault);
    }
    match words.as_slice() {
        ["xcrun", "simctl", rest @ ..] => simctl::run(rest),
        ["xcrun", "devicectl", rest @ ..] => devicectl::run(rest),
        ["xcodebuild", rest @ ..] => xcodebuild::run(rest),
        ["ios", rest @ ..] => go_ios::run(rest),
        other => utilities::run(other),
    }
    exit(0)
}

fn act_out(Fault { output, status, .. }: Fault) -> ! {
    match status {
        Some(status) => fail(status, output),
        None => match block_on::<std::convert::Infallible>(async {
            let _deaf = signal(SignalKind::terminate()).unwrap();
            eprintln!("{output}");
            std::future::pending().await
        }) {},
    }
}

pub(crate) fn home() -> PathBuf {
    env::home_dir().unwrap()
}

pub(crate) fn world() -> World {
    World::read(&home()).unwrap()
}

pub(crate) fn edit<T>(change: impl FnOnce(&mut World) -> T) -> T {
    World::edit(&home(), change)
}

pub(crate) fn print(text: impl Display) {
    File::options().append(true).open("/dev/fd/3").unwrap().write_all(text.to_string().as_bytes()).unwrap();
}

pub(crate) fn input() -> String {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    text
}

pub(crate) fn fail(status: i32, message: impl Display) -> ! {
    eprintln!("{message}");
    exit(status)
}

pub(crate) fn refuse(words: &[&str]) -> ! {
    fail(64, format!("error: the stand-in refuses {words:?}"))
}

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}
