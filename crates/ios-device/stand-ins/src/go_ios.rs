//! go-ios.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::Path,
    thread,
    time::Duration,
};

use serde_json::json;

use crate::{
    Link, Phone,
    bundles::{bundle_id, installed},
    runner,
    tool::{edit, fail, home, print, refuse, world},
};

pub(crate) fn run(words: &[&str]) {
    eprintln!(
        "{}",
        json!({"level": "WARN", "msg": "go-ios agent is not running. You might need to start it"})
    );
    if words == ["version"] {
        return print(json!({"version": world().go_ios}));
    }
    let flag = |name| words.iter().find_map(|word| word.strip_prefix(name)).unwrap_or_else(|| refuse(words));
    let (udid, port) = (flag("--udid="), flag("--tunnel-info-port=").parse().unwrap());
    let phone = world().phone(udid).filter(|phone| phone.link == Link::Usb).cloned();
    let phone =
        phone.unwrap_or_else(|| fatal(&format!("Device '{udid}' not found. Is it attached to the machine?")));
    let common = |word: &&str| word.starts_with("--udid=") || word.starts_with("--tunnel-info-port=");
    let rest: Vec<&str> = words.iter().copied().filter(|word| !common(word)).collect();

    match rest.as_slice() {
        _ if !phone.paired => fatal("could not retrieve PairRecord"),
        ["info"] => print(json!({"DeviceName": phone.name, "ProductVersion": phone.os_version})),
        ["tunnel", "start", "--userspace", _] if Path::new(flag("--pair-record-path=")).is_dir() => {
            agent(udid, port)
        }
        ["install", _] => install(udid, &bundle_id(flag("--path=")).unwrap_or_else(|| refuse(words))),
        ["uninstall", id] => edit(|world| world.apps.retain(|app| app != id)),
        ["syslog"] => syslog(),
        ["apps", "--all"] => {
            let entry = |(id, kind, name)| json!({"CFBundleIdentifier": id, "ApplicationType": kind, "CFBundleName": name, "CFBundleExecutable": name});
            print(json!(installed().into_iter().map(entry).collect::<Vec<_>>()));
        }
        ["crash", "cp", "Shop??Beta?-*.ips", dir] => {
            let _ = fs::copy(home().join("phone.ips"), Path::new(dir).join("Shop.ips"));
        }
        [
            "runwda",
            "--xctestconfig=WebDriverAgentRunner.xctest",
            "--log-output=-",
            _,
            _,
            "--env=USE_IP=127.0.0.1",
            _,
            _,
        ] if flag("--bundleid=") == flag("--testrunnerbundleid=") => {
            let ports =
                ["--env=USE_PORT=", "--env=MJPEG_SERVER_PORT="].map(|name| flag(name).parse().unwrap());
            run_wda(&phone, flag("--bundleid="), port, ports);
        }
        _ => refuse(words),
    }
}

fn fatal(error: &str) -> ! {
    fail(1, json!({"level": "ERROR", "msg": "failed", "error": error}))
}

fn install(udid: &str, id: &str) {
    edit(|world| match world.phone(udid) {
        Some(phone) if id.ends_with(".xctrunner") => phone.runner = Some(id.into()),
        _ => world.apps.push(id.into()),
    });
}

fn syslog() {
    let mut said = 0;
    loop {
        for message in &world().syslog[said..] {
            print(format!("{}\n", json!({"msg": format!("Mar  1 09:30:00 Owners-iPhone {message}")})));
            said += 1;
        }
        thread::sleep(Duration::from_millis(100));
    }
}

fn agent(udid: &str, port: u16) {
    for mut client in TcpListener::bind((Ipv4Addr::LOCALHOST, port)).unwrap().incoming().flatten() {
        let head: Vec<_> =
            BufReader::new(&client).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let (status, body) = match head.first() {
            Some(line) if line.starts_with(&format!("GET /tunnel/{udid} ")) => (200, json!({"udid": udid})),
            _ => (404, json!({})),
        };
        let _ = write!(client, "HTTP/1.1 {status} \r\nConnection: close\r\n\r\n{body}");
    }
}

fn has_tunnel(udid: &str, port: u16) -> bool {
    let mut reply = String::new();
    let ask = |mut agent: TcpStream| {
        write!(agent, "GET /tunnel/{udid} HTTP/1.1\r\n\r\n")?;
        agent.read_to_string(&mut reply)
    };
    TcpStream::connect((Ipv4Addr::LOCALHOST, port)).and_then(ask).is_ok() && reply.contains(udid)
}

fn run_wda(phone: &Phone, id: &str, agent_port: u16, ports: [u16; 2]) {
    if phone.is_modern() && !has_tunnel(&phone.udid, agent_port) {
        fatal("cannot create a tunnel connection to testmanagerd");
    }
    if phone.runner.as_deref() != Some(id) {
        fatal("cannot get test app information");
    }
    runner::serve_on_phone(&phone.udid, ports);
}
