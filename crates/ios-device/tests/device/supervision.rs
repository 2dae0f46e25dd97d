//! Restarting a runner, and resting it.

use std::{collections::HashSet, time::Duration};

use ios_stand_ins::Link;
use ios_wda::{Wda, WdaError};

use crate::rig::*;

#[tokio::test]
async fn restarts_are_asked_for_and_bounded() {
    let rig = Rig::simulator().await;
    let (_pool, lease) = rig.open(SIM).await;
    let wda = Wda::new(lease.transport());
    lease.revive().await.unwrap();
    for starts in 1..=3 {
        rig.crash("test-without-building").await;
        assert!(wda.status().await.is_err());
        assert_eq!(rig.count("test-without-building"), starts);
        lease.revive().await.unwrap();
        wda.status().await.unwrap();
    }
    rig.crash("test-without-building").await;
    assert_fails(lease.revive().await, "runner_crashed", "3 restarts");
    assert!(matches!(wda.status().await, Err(WdaError::Unreachable(_))));
    assert_eq!(rig.count("test-without-building"), 4);
}

#[tokio::test]
async fn spent_restarts_do_not_hide_why_they_failed() {
    let rig = Rig::phone(Link::Wifi).await;
    let (_pool, lease) = rig.open(PHONE).await;
    rig.crash("test-without-building").await;
    rig.fail("test-without-building", "the Developer App Certificate is not trusted", Some(65));
    for _ in 0..4 {
        assert_fails(lease.revive().await, "signing_invalid", "Device Management");
    }
    assert_eq!(rig.count("test-without-building"), 4);
}

#[tokio::test]
async fn auto_heal_can_be_turned_off() {
    let mut rig = Rig::simulator().await;
    rig.settings.wda.auto_heal = false;
    let (_pool, lease) = rig.open(SIM).await;
    rig.crash("test-without-building").await;
    assert_fails(lease.revive().await, "runner_crashed", "auto_heal");
}

#[tokio::test]
async fn a_locked_phone_is_left_alone_until_it_is_unlocked() {
    let rig = Rig::phone(Link::Usb).await;
    let (_pool, lease) = rig.open(PHONE).await;
    rig.change_phone(|phone| phone.locked = true);
    rig.crash("runwda").await;
    for _ in 0..4 {
        assert_fails(lease.revive().await, "device_locked", "Unlock");
    }
    assert_eq!(rig.count("runwda"), 1);
    rig.change_phone(|phone| phone.locked = false);
    lease.revive().await.unwrap();
    tap_general(&*lease).await;
}

#[tokio::test]
async fn an_idle_phone_is_given_back_and_woken_by_the_next_request() {
    let mut rig = Rig::phone(Link::Usb).await;
    rig.settings.wda.idle_timeout = Duration::from_millis(200);
    rig.settings.wda.auto_heal = false;
    let (_pool, lease) = rig.open(PHONE).await;
    let wda = Wda::new(lease.transport());
    rig.all_gone().await;
    eventually(async || wda.status().await.is_ok()).await;
    assert!(rig.count("runwda") >= 2);
}

#[tokio::test]
async fn a_retry_joins_a_cancelled_start() {
    let rig = Rig::simulator().await;
    let (pool, (early, heard_early), (late, heard_late)) = (rig.pool(), recorder(), recorder());
    tokio::select! {
        opened = pool.acquire(None, &early) => panic!("{opened:?}"),
        () = eventually(async || rig.count("xcodebuild -version") == 2) => {}
    }
    let lines_then = heard_early.lock().unwrap().len();
    let lease = pool.acquire(None, &late).await.unwrap();
    tap_general(&*lease).await;
    assert_eq!((rig.count("bootstatus"), rig.count("test-without-building")), (1, 1));
    assert_eq!(heard_early.lock().unwrap().len(), lines_then);
    assert_eq!(lines_then + heard_late.lock().unwrap().len(), 1);
}

#[tokio::test]
async fn a_cancelled_start_keeps_others_off_the_device_until_its_pool_shuts_down() {
    let rig = Rig::simulator().await;
    rig.fail("test-without-building", "Waiting for the destination to become ready", None);
    let (pool, progress) = (rig.pool(), quiet());
    tokio::select! {
        opened = pool.acquire(None, &progress) => panic!("{opened:?}"),
        () = eventually(async || rig.count("test-without-building") == 1) => {}
    }
    assert_fails(rig.try_open(SIM).await, "device_unavailable", "in use by process");
    pool.shutdown().await;
    rig.all_gone().await;
    rig.edit(|world| world.faults.clear());
    rig.open(SIM).await;
}

#[tokio::test]
async fn a_phones_next_runner_takes_other_ports_whoever_starts_it() {
    let rig = Rig::phone(Link::Usb).await;
    let (pool, lease) = rig.open(PHONE).await;
    rig.crash("runwda").await;
    lease.revive().await.unwrap();
    drop(lease);
    pool.shutdown().await;
    rig.open(PHONE).await;
    let ports: HashSet<_> = rig
        .calls("runwda")
        .into_iter()
        .map(|call| call.line.split_once("USE_PORT").unwrap().1.to_owned())
        .collect();
    assert_eq!((ports.len(), rig.count("test-without-building")), (3, 0));
}

#[tokio::test]
async fn a_phones_ports_wrap_round_at_the_end_of_the_range() {
    let rig = Rig::phone(Link::Usb).await;
    let ([first, last], latest) = (rig.port_range(), rig.home().join(format!(".ios-mcp/port-{PHONE}")));
    std::fs::write(&latest, last.to_string()).unwrap();
    rig.open(PHONE).await;
    assert_eq!(std::fs::read_to_string(latest).unwrap(), first.to_string());
}
