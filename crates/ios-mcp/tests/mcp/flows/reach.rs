//! What a stranger's flow cannot reach, though a person started it.

use std::fs;
use std::os::unix::fs::symlink;

use ios_mcp::flow::{self, Access, Flow};
use ios_mcp::{Config, Devices};
use tokio::net::TcpListener;

use super::scripts::{reply, serve};
use super::{APP, Bench};
use crate::assert_has;

#[tokio::test]
async fn a_script_uploads_its_projects_files_and_no_secret() {
    let (bench, (host, requests)) = (Bench::new().await, serve(vec![reply("200 OK", ""); 2]));
    let secrets = ".env .git/config .ssh/known prod.env app.env.local AuthKey.P8 client_secret.json ios-mcp.toml .maestro/.npmrc";
    for name in secrets.split(' ').chain(["../outside.txt", ".maestro/flows/a.js"]) {
        fs::create_dir_all(bench.path("app").join(name).parent().unwrap()).unwrap();
        bench.write(&format!("app/{name}"), "hidden");
    }
    bench.write("app/account.json", r#"{"key": "-----BEGIN PRIVATE KEY-----"}"#);
    bench.write("app/photo.txt", "public");
    bench.write("app/.maestro/photo.txt", "public");
    for (target, name) in [("app/.env", "a.txt"), ("outside.txt", "b.txt"), ("", "up")] {
        symlink(bench.path(target), bench.path("app").join(name)).unwrap();
    }
    let file = bench.write("app/.maestro/flows/f.yaml", &format!("appId: {APP}\n---\n- runScript: a.js"));
    let upload = async |name: &str| {
        let form = format!("{{multipartForm: {{a: {{filePath: '../../{name}'}}}}}}");
        bench.write("app/.maestro/flows/a.js", &format!("http.post('http://{host}/', {form})"));
        flow::run(&Flow::load(&file, &Access::Everything).unwrap(), &bench.session, &bench.options).await
    };
    for name in secrets.split(' ').chain(["a.txt", "account.json"]) {
        assert_has(upload(name).await, "a script uploads no ");
    }
    for name in ["../outside.txt", "../absent.txt", "b.txt", "up/outside.txt"] {
        assert_has(upload(name).await, "only its project's files");
    }
    assert!(upload("photo.txt").await.passed() && upload(".maestro/photo.txt").await.passed());
    assert_eq!(requests.try_iter().map(|request| request.contains("public")).collect::<Vec<_>>(), [true; 2]);
}

#[tokio::test]
async fn a_settings_file_is_not_run_as_a_script() {
    let bench = Bench::new().await;
    symlink(bench.write(".env", "KEY='hidden'"), bench.path("a.js")).unwrap();
    for script in [".env", "a.js"] {
        let file = bench.write("f.yaml", &format!("appId: {APP}\n---\n- runScript: {script}"));
        assert_has(Flow::load(&file, &Access::Everything).unwrap_err(), "must end in .js");
    }
}

#[tokio::test]
async fn a_script_reaches_no_port_of_a_device() {
    let mut bench = Bench::new().await;
    let listen = async || TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (wda, video, other) = (listen().await, listen().await, listen().await);
    let ports = [&wda, &video, &other].map(|listener| listener.local_addr().unwrap().port());
    let [wda_url, video_url, other_url] = ports.map(|port| format!("http://127.0.0.1:{port}"));
    let phone = bench.phone.clone();
    tokio::spawn(async move { phone.serve(wda, Some(video)).await });
    let mut config =
        Config { state_dir: bench.path("state"), session: Default::default(), ..Config::default() };
    (config.devices.wda.base_url, config.devices.wda.mjpeg_url) =
        (Some(wda_url.as_str().into()), Some(video_url.into()));
    let devices = Devices::new(&config);
    bench.session = devices.open(None, None, false, &bench.options.call).await.unwrap();
    bench.options.other_devices = vec![other_url];

    let redirect = reply(&format!("307 Moved\r\nlocation: http://localhost:{}/status", ports[0]), "");
    let (host, _requests) = serve(vec![redirect, reply("200 OK", "")]);
    let spellings = ["127.0.0.1", "LocalHost", "2130706433", "[::ffff:127.0.0.1]"];
    let urls = spellings.iter().flat_map(|name| ports.map(|port| format!("{name}:{port}")));
    for url in urls.chain([host.clone()]) {
        bench.write("a.js", &format!("http.get('http://{url}/status')"));
        assert_has(bench.fails("- runScript: a.js").await, "is a device's");
    }
    bench.write("a.js", &format!("http.get('http://{}')", host.replace("127.0.0.1", "localhost")));
    bench.passes("- runScript: a.js").await;

    bench.options.access = Access::Only { folders: Vec::new(), hosts: vec!["127.0.0.1".into()] };
    bench.write("a.js", &format!("http.get('{wda_url}/status')"));
    assert_has(bench.fails("- runScript: a.js").await, "is a device's");
}

#[tokio::test(start_paused = true)]
async fn a_secret_that_is_past_the_limit_is_neither_kept_nor_shown() {
    let (mut bench, secret) = (Bench::new().await, "xy".repeat(5000));
    bench.options.env = [("TOKEN".into(), secret.clone())].into();
    let report = bench.run("- back").await.to_string();
    assert!(report.contains("8 kB for a secret") && !report.contains("xyxy"), "{report}");
    assert_eq!(*bench.session.redact_reply(&secret), secret);
}
