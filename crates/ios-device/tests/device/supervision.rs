//! Restarting a runner, and resting it.

use std::time::Duration;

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
async fn a_cancelled_start_leaves_nothing_running() {
    let rig = Rig::simulator().await;
    rig.fail("test-without-building", "Waiting for the destination to become ready", None);
    let (pool, progress) = (rig.pool(), quiet());
    tokio::select! {
        opened = pool.acquire(None, &progress) => panic!("{opened:?}"),
        () = eventually(async || rig.count("test-without-building") == 1) => {}
    }
    rig.all_gone().await;
    rig.edit(|world| world.faults.clear());
    pool.acquire(None, &progress).await.unwrap();
}
