use std::sync::Arc;

use divan::Bencher;
use ios_agent::model::Reply;
use ios_agent::{Agent, Control, Limits, Scripted, Setup};
use serde_json::json;

use crate::{counter, open};

/// A model that takes one step a turn, then claims the last.
fn counting_to(turns: u32) -> Setup {
    let turn = |value: u32| {
        let mut call = json!({"steps": [{"do": "set_value", "target": "Count", "value": value.to_string()}]});
        if value == turns {
            let checks = json!([{"target": "Count", "value": value.to_string()}]);
            call["done"] = json!({"success": true, "summary": "It is set.", "checks": checks});
        }
        Reply::call("act", call)
    };
    let limits = Limits { turns, actions: turns, usd: f64::INFINITY };
    Setup { limits, ..Setup::new(Arc::new(Scripted::new((1..=turns).map(turn)).with_judge(Reply::met()))) }
}

#[divan::bench(args = [24, 240], sample_count = 10, sample_size = 1)]
fn turns(bencher: Bencher, turns: u32) {
    bencher.with_inputs(|| (open(counter()), counting_to(turns))).bench_local_values(
        |((runtime, session), setup)| {
            let goal = format!("set the count to {turns}");
            let report =
                runtime.block_on(async { Agent::new(session, setup).run(&goal, &Control::default()).await });
            assert!(report.is_verified(), "{report}");
        },
    );
}
