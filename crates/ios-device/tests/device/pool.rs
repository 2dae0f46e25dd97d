//! One owner at a time, and warm runners between owners.

use ios_stand_ins::Simulator;
use ios_wda::Wda;

use crate::rig::*;

#[tokio::test]
async fn a_pool_does_nothing_until_it_is_asked() {
    let rig = Rig::new(Vec::new(), Vec::new());
    rig.pool().shutdown().await;
    assert_eq!(rig.count(""), 0);
    assert!(!rig.home().join("leases").exists() && !rig.home().join(".ios-mcp").exists());
}

#[tokio::test]
async fn a_device_has_one_owner_and_stays_warm_for_the_next() {
    let rig = Rig::simulator().await;
    let (pool, lease) = rig.open(SIM).await;
    assert_fails(pool.acquire(Some(SIM), &quiet()).await, "device_unavailable", "this process");
    let holder = format!("in use by process {}", std::process::id());
    assert_fails(rig.pool().acquire(None, &quiet()).await, "device_unavailable", &holder);

    drop(lease);
    let transport = pool.acquire(None, &quiet()).await.unwrap().transport();
    assert_eq!(rig.count("test-without-building"), 1);

    pool.shutdown().await;
    assert!(Wda::new(transport).status().await.is_err());
    assert_fails(pool.acquire(None, &quiet()).await, "device_unavailable", "shut down");
    assert_eq!(rig.count("test-without-building"), 1);
}

#[tokio::test]
async fn a_second_owner_gets_the_next_booted_simulator() {
    let rig = Rig::simulator().await;
    rig.edit(|world| world.simulators.push(Simulator::iphone("SIM-2", "Spare", true)));
    let (pool, _first) = rig.open(SIM).await;
    assert_eq!(pool.acquire(None, &quiet()).await.unwrap().info().id, "SIM-2");
}

#[tokio::test]
async fn another_pool_takes_over_from_a_warm_runner_and_gives_it_back() {
    let rig = Rig::simulator().await;
    let pools = [rig.pool(), rig.pool()];
    for pool in pools.iter().cycle().take(3) {
        let lease = pool.acquire(None, &quiet()).await.unwrap();
        Wda::new(lease.transport()).status().await.unwrap();
        let runners = || rig.survivors().iter().filter(|it| it.contains("test-without-building")).count();
        eventually(async || runners() == 1).await;
    }
    pools[1].shutdown().await;
    assert_eq!(rig.count("simctl terminate"), 0, "the earlier owner must not stop the later one's runner");
}

#[tokio::test]
async fn a_simulator_and_its_runners_url_take_one_lock() {
    let rig = Rig::simulator().await;
    let (pool, by_id) = rig.open(SIM).await;
    let url = format!("http://127.0.0.1:{}/", by_id.local_ports().await[0]);
    assert_fails(pool.acquire(Some(&url), &quiet()).await, "device_unavailable", "another session");
    assert_fails(rig.try_open(&url).await, "device_unavailable", "in use by process");

    drop(by_id);
    let _by_url = rig.open(&url).await;
    assert_fails(pool.acquire(Some(SIM), &quiet()).await, "device_unavailable", "in use by process");
}
