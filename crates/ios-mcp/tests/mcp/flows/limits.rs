//! A small flow cannot grow without end.

use ios_mcp::Code;

use super::Bench;
use crate::assert_has;

/// A command inside so many blocks, each with this `env`.
fn nested(depth: usize, env: impl Fn(usize) -> String, command: &str) -> String {
    let wrap = |inner, level| format!("runFlow: {{env: {{{}}}, commands: [{inner}]}}", env(level));
    format!("- {}", (0..depth).rev().fold(command.to_owned(), wrap))
}

fn text_of(bytes: usize) -> String {
    format!(r#""${{'x'.repeat({bytes})}}""#)
}

#[tokio::test(start_paused = true)]
async fn each_way_of_growing_is_refused_by_the_name_of_its_limit() {
    let (bench, most) = (Bench::new().await, 256 << 10);
    let tenfold = |level| if level == 0 { "A: x".into() } else { format!("A: '{}'", "${A}".repeat(10)) };
    let secrets = "[runFlow: {env: {TOKEN: \"${String(Math.random()).padEnd(8000, 'x')}\"}, commands: []}]";
    for (commands, limit) in [
        (nested(10, tenfold, "back"), "variables used here are past the limit of 256 kB"),
        (nested(1, |_| format!("A: {}", text_of(most)), "setClipboard: '${A}${A}'"), "limit of 256 kB"),
        (format!("- setClipboard: {}", text_of(most + 1)), "scripts here are past the limit of 256 kB"),
        (nested(1, |_| format!("A: {0}, B: {0}", text_of(most / 2 + 1)), "back"), "limit of 256 kB"),
        ("- evalScript: ${maestro.copiedText = 'x'.repeat(1e6)}".into(), "limit of 256 kB"),
        (nested(4, |level| format!("A{level}: {}", text_of(most)), "back"), "limit of 1 MB of variables"),
        (format!("- repeat: {{commands: {secrets}}}"), "256 kB of them"),
        (nested(1, |_| format!("TOKEN: {}", text_of(8193)), "back"), "limit of 8 kB for a secret"),
        (format!("- assertVisible: {}", text_of(10_001)), "limit of 10000 characters"),
        ("- repeat: {commands: []}".into(), "limit of 100000 steps"),
        ("- assertNotVisible: .{${10000 + 1}".to_owned() + "${'\\x7d'}", "limit of 10000 characters"),
    ] {
        let failure = bench.fails(&commands).await;
        assert_eq!(failure.cause.code, Code::InvalidArgument, "{failure}");
        assert_has(failure, limit);
    }
}

#[tokio::test(start_paused = true)]
async fn a_report_stops_at_its_limit() {
    let log = "${for (let line = 0; line < 100; line++) console.log('-'.repeat(2000))}";
    let commands = format!("- repeat: {{commands: [evalScript: \"{log}\"]}}");
    assert_has(Bench::new().await.fails(&commands).await, "limit of 32 MB of text");
}

#[tokio::test(start_paused = true)]
async fn each_step_has_its_own_allowance_and_output_may_hold_more() {
    let (bench, step) = (Bench::new().await, format!("- setClipboard: {}\n", text_of(256 << 10)));
    bench.passes(&step.repeat(3)).await;
    bench
        .passes("- evalScript: ${output.a = 'x'.repeat(5e6)}\n- assertTrue: ${output.a.length === 5e6}")
        .await;
    let failure = bench.fails("- evalScript: ${throw new Error('x'.repeat(5e6))}").await;
    assert_has(failure, "threw Error: (5000000 bytes)");
}
