//! What becomes of children when their owner is killed.

use std::{env, fs, process::Stdio, time::Duration};

use ios_device::{Host, Signing, Target, Verdict, reset};
use ios_stand_ins::{Link, Phone};
use tokio::process::{Child, Command};

use crate::rig::*;

const LONG_LIVED: [&str; 4] = ["test-without-building", "runwda", "tunnel start", "recordVideo"];

#[tokio::test]
#[ignore = "the process that the tests below kill"]
async fn owner() {
    let Ok(ports) = env::var("IOS_MCP_WDA__PORT_RANGE") else { return };
    let tunnel_port = env::var("IOS_MCP_GOIOS__TUNNEL_API_PORT").unwrap().parse().unwrap();
    let pool = pool(&settings(Host::default(), serde_json::from_str(&ports).unwrap(), tunnel_port));
    let simulator = pool.acquire(Some(SIM), &quiet()).await.unwrap();
    let _phone = pool.acquire(Some(PHONE), &quiet()).await.unwrap();
    simulator.start_video("run.mp4".as_ref()).await.unwrap();
    fs::write("ready", "").unwrap();
    tokio::time::sleep(PATIENCE).await;
}

/// A process that drives a simulator, records it, and drives a cabled phone.
async fn busy_owner() -> (Rig, Child) {
    let rig = Rig::simulator().await;
    rig.edit(|world| world.phones.push(Phone::ready(PHONE, "Phone", Link::Usb)));
    rig.prepare(Target::Phone(Signing::default())).await;
    let mut command = Command::from(rig.command(env::current_exe().unwrap()));
    command.args(["--ignored", "--exact", "children::owner"]).stdout(Stdio::null()).kill_on_drop(true);
    let owner = command.spawn().unwrap();
    eventually(async || rig.home().join("ready").exists()).await;
    assert_eq!(tools_running(&rig), LONG_LIVED);
    (rig, owner)
}

fn tools_running(rig: &Rig) -> Vec<&'static str> {
    let survivors = rig.survivors();
    LONG_LIVED.into_iter().filter(|tool| survivors.iter().any(|process| process.contains(tool))).collect()
}

async fn verdicts(rig: &Rig, stop: bool) -> Vec<Verdict> {
    let ours: Vec<_> = rig.calls("").iter().map(|call| call.pid as i32).collect();
    let leftovers = reset(&rig.settings, None, stop).await.unwrap().processes;
    leftovers
        .iter()
        .filter(|leftover| ours.contains(&leftover.pid))
        .map(|leftover| leftover.verdict)
        .collect()
}

#[tokio::test]
async fn no_child_outlives_sigkill_by_a_second() {
    let (rig, mut owner) = busy_owner().await;
    assert_fails(rig.try_open(SIM).await, "device_unavailable", "in use by process");
    owner.kill().await.unwrap();
    tokio::time::sleep(Duration::from_secs(1)).await;
    // The recorder alone is given longer, to finish its file.
    assert!(tools_running(&rig).iter().all(|tool| *tool == "recordVideo"), "{:?}", rig.survivors());

    rig.all_gone().await;
    assert_eq!(fs::read_to_string(rig.home().join("run.mp4")).unwrap(), "video");
    assert_eq!(rig.count("simctl terminate SIM-1"), 1);
    rig.open(SIM).await;
}

#[tokio::test]
async fn reset_stops_only_what_is_provably_ours_and_abandoned() {
    let (rig, mut owner) = busy_owner().await;
    assert_eq!(verdicts(&rig, true).await, [Verdict::InUse; 4]);

    let calls = LONG_LIVED.map(|tool| rig.calls(tool).remove(0));
    calls.iter().for_each(|call| kill(call.group));
    owner.kill().await.unwrap();
    assert_eq!(verdicts(&rig, false).await, [Verdict::Abandoned; 4]);

    // As if the tunnel had exited, and its id had gone to someone else's.
    let record = rig.home().join(format!(".ios-mcp/children/{}.json", calls[2].group));
    fs::write(
        &record,
        fs::read_to_string(&record).unwrap().replace("\"started\":\"", "\"started\":\"before "),
    )
    .unwrap();
    let outcome = verdicts(&rig, true).await;
    eventually(async || tools_running(&rig).len() <= 1).await;
    let left = tools_running(&rig);
    kill(calls[2].pid as i32);
    assert_eq!(outcome, [Verdict::Stopped, Verdict::Stopped, Verdict::Stopped, Verdict::NotOurs]);
    assert_eq!(left, ["tunnel start"]);
    assert!(rig.home().join("run.mp4").exists());
}
