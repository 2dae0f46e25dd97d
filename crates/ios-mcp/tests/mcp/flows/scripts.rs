use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::Duration;

use ios_mcp::Code;
use ios_mcp::flow::Access;
use ios_mcp::virtual_phone::ui::Row;

use super::{APP, Bench};
use crate::assert_has;

/// A server that answers each request with the next reply, and passes the requests on.
pub fn serve(replies: Vec<String>) -> (String, mpsc::Receiver<String>) {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let host = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for (reply, stream) in replies.iter().zip(listener.incoming()) {
            let (mut stream, mut request) = (BufReader::new(stream.unwrap()), String::new());
            while !request.ends_with("\r\n\r\n") {
                stream.read_line(&mut request).unwrap();
            }
            let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            stream.by_ref().take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
            sender.send(request).unwrap();
            stream.get_mut().write_all(reply.as_bytes()).unwrap();
        }
    });
    (host, requests)
}

pub fn reply(head: &str, body: &str) -> String {
    format!("HTTP/1.1 {head}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
}

#[tokio::test(start_paused = true)]
async fn variables_have_maestros_scopes() {
    let mut bench = Bench::showing([Row::field("Text", "text")]).await;
    bench.options.env =
        [("A", "flag"), ("B", "flag"), ("Name", "flag")].map(|(k, v)| (k.into(), v.into())).into();
    bench.write("inner.yaml", "appId: x\nenv:\n  D: ${C}!\n---\n- inputText: ${D},");
    bench.write("script.js", "\u{feff}const local = 1; function other() { return 2 }\r\noutput.sum = local + other() + E; console.log('sum', output)");
    let report = bench.play(&format!("appId: {APP}
env:
  A: header
  B: ${{B || 'default'}}
---
- tapOn: Text
- runFlow: {{file: inner.yaml, env: {{C: call}}}}
- runScript: {{file: script.js, env: {{E: e}}}}
- runScript: {{file: script.js, env: {{E: f}}}}
- inputText: ${{A}},${{B}},${{C}},${{output.sum}},${{typeof local}},${{maestro.platform}},${{MAESTRO_FILENAME}},\\${{A}}")).await;
    assert_eq!(bench.value("text"), "call!,header,flag,undefined,3f,undefined,ios,flow,${A}", "{report}");
    assert_has(&report, "C is not set");
    assert_has(format!("{:?}", report.attempts[0].steps), r#"log: sum {\"sum\":\"3e\"}"#);
}

#[tokio::test(start_paused = true)]
async fn values_are_false_as_in_maestro_and_so_are_nan_and_a_promise() {
    let bench = Bench::showing([Row::text("Hello")]).await;
    for value in
        ["''", "'FALSE'", "null", "NOTHING", "0.0", "1 > 2", "parseInt(NONE)", "(async () => false)()"]
    {
        assert_eq!(
            bench.fails(&format!("- assertTrue: ${{{value}}}")).await.cause.code,
            Code::ExpectationFailed
        );
    }
    bench
        .passes(
            "
- assertTrue: ${'no'}
- evalScript: ${output.n = 0}
- repeat:
    while:
      true: ${output.n < 3}
    commands:
      - evalScript: ${output.n++}
- evalScript: ${maestro.copiedText = 'Hello'}
- assertVisible: ${maestro.copiedText}
- assertTrue: ${output.n === 3 && relativePoint(0.131, 1) === '14%,100%'}",
        )
        .await;
}

#[tokio::test(start_paused = true)]
async fn a_script_is_held_to_its_limits() {
    let bench = Bench::new().await;
    for (script, complaint) in [
        ("\n\nnull.x", "TypeError: cannot read property 'x' of null, at its line 3"),
        ("throw 'no'", "threw no"),
        ("(async () => { await 1; throw 'late' })()", "threw late"),
        ("let a = []; for (;;) a.push(new ArrayBuffer(1 << 20))", "limit of 64 MB"),
        ("function f() { f() } f()", "stack"),
        ("require('fs')", "not a function"),
        ("for (;;) try { for (;;); } catch {}", "limit of 5 s"),
    ] {
        bench.write("a.js", script);
        assert_has(bench.fails("- runScript: {file: a.js, optional: true}").await, complaint);
    }
}

#[tokio::test(start_paused = true)]
async fn a_script_ends_when_its_promises_have() {
    let bench = Bench::new().await;
    bench.write("a.js", "(async () => { throw 'caught' })().catch((why) => output.why = why)");
    bench.passes("- runScript: a.js\n- assertTrue: ${output.why === 'caught'}").await;
}

#[tokio::test(start_paused = true)]
async fn the_absence_of_a_value_that_nobody_gave_proves_nothing() {
    let mut bench = Bench::showing([Row::text("Error")]).await;
    bench.options.env = [("EMPTY".into(), String::new())].into();
    for text in ["${MESSAGE}", "${output.message}", "${SECRET_WORD}", "${PASSED_ON}", "${EMPTY}"] {
        let step =
            format!("- runFlow: {{env: {{PASSED_ON: '${{NONE}}'}}, commands: [assertNotVisible: '{text}']}}");
        assert_eq!(bench.fails(&step).await.cause.code, Code::ExpectationFailed, "{text}");
    }
    bench.passes("- assertNotVisible: undefined\n- assertNotVisible: ${MESSAGE || 'Oops'}").await;
}

#[tokio::test(start_paused = true)]
async fn a_scripts_last_value_is_not_read() {
    let bench = Bench::new().await;
    bench.write("a.js", "output.bare = Object.create(null) // has no text");
    bench.passes("- runScript: a.js").await;
}

#[tokio::test(start_paused = true)]
async fn an_endless_loop_can_be_cancelled() {
    let bench = Bench::showing([Row::text("Hello")]).await;
    let cancel = async {
        tokio::time::sleep(Duration::from_secs(3)).await;
        bench.options.call.cancel.cancel();
    };
    let (failure, ()) = tokio::join!(bench.fails("- repeat: {commands: [back]}"), cancel);
    assert_eq!(failure.cause.code, Code::Cancelled);
}

#[tokio::test]
async fn scripts_call_servers() {
    let (host, requests) =
        serve(vec![reply("201 Created\r\nx-id: 7", r#"{"user":"ada"}"#), reply("404 Not Found", "")]);
    let bench = Bench::new().await;
    bench.write("upload.txt", "file text");
    bench.write("a.js", &format!("
        const made = http.post('http://{host}/users', {{headers: {{'X-Try': 1}}, body: JSON.stringify({{a: 1}})}});
        const sent = http.request('http://{host}/files', {{method: 'PUT', multipartForm: {{doc: {{filePath: 'upload.txt'}}}}}});
        output.all = [made.ok, made.status, made.headers['x-id'], json(made.body).user, sent.ok].join()"));
    bench.passes("- runScript: a.js\n- assertTrue: ${output.all === 'true,201,7,ada,false'}").await;
    let requests = requests.try_iter().collect::<String>();
    for part in ["POST /users", "x-try: 1", r#"{"a":1}"#, "PUT /files", "file text"] {
        assert_has(&requests, part);
    }
}

#[tokio::test]
async fn under_limits_a_script_reaches_only_what_is_listed() {
    let (other, unwanted) = serve(vec![reply("200 OK", "")]);
    let (host, requests) = serve(vec![reply(&format!("302 Found\r\nlocation: http://{other}/"), "")]);
    let mut bench = Bench::new().await;
    bench.options.access = Access::Only { folders: Vec::new(), hosts: vec![host.clone()] };
    bench.write("private.txt", "private");
    for (call, complaint) in [
        (format!("get('http://{other}/')"), "flows.hosts"),
        (format!("get('http://{host}/')"), "flows.hosts"),
        (
            format!("post('http://{host}/', {{multipartForm: {{a: {{filePath: 'private.txt'}}}}}})"),
            "flows.folders",
        ),
    ] {
        assert_has(bench.fails(&format!("- evalScript: \"${{http.{call}}}\"")).await, complaint);
    }
    assert_eq!((requests.try_iter().count(), unwanted.try_iter().count()), (1, 0));
}

#[tokio::test(start_paused = true)]
async fn what_a_script_outputs_under_a_secrets_name_is_hidden() {
    let bench = Bench::showing([Row::field("Note", "note")]).await;
    let report = bench
        .run("- evalScript: ${output.login = {}; output.login.authToken = 'Kiwi' + 'Tok'; console.log(output.login.authToken)}\n- tapOn: Note\n- inputText: ${output.login.authToken}\n- tapOn: Nothing")
        .await
        .to_string();
    assert!(report.contains("[secret authToken]") && !report.contains("KiwiTok"), "{report}");
}
