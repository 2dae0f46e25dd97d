//! `prepare-wda`: its cache, and its choice of team and phone.

use std::fs;

use ios_device::{DeviceError, Prepared, Signing, Target, WDA_VERSION, prepare_wda};
use ios_stand_ins::{Link, Phone, TEAM};

use crate::rig::*;

async fn sign(rig: &Rig, udid: Option<&str>, team: Option<&str>) -> Result<Prepared, DeviceError> {
    let signing = Signing { udid: udid.map(Into::into), team: team.map(Into::into), bundle_id: None };
    prepare_wda(&rig.settings, Target::Phone(signing), &quiet()).await
}

#[tokio::test]
async fn a_finished_build_is_reused_and_a_failed_one_is_not() {
    let rig = Rig::new(Vec::new(), Vec::new());
    let progress = quiet();
    let prepare = || prepare_wda(&rig.settings, Target::Simulator, &progress);
    rig.fail("build-for-testing", "error: disk full", Some(65));
    assert!(prepare().await.is_err());
    rig.edit(|world| world.faults.clear());
    assert!(!prepare().await.unwrap().cached);
    assert!(prepare().await.unwrap().cached);
    assert_eq!((rig.count("curl"), rig.count("build-for-testing")), (1, 2));
}

#[tokio::test]
async fn nothing_is_built_from_a_source_that_a_patch_does_not_fit() {
    let rig = Rig::new(Vec::new(), Vec::new());
    for file in ["Routing/FBHTTPServer.m", "Utilities/FBMjpegServer.m"] {
        rig.edit(|world| world.rewritten_source = Some(file.into()));
        assert_fails(prepare_wda(&rig.settings, Target::Simulator, &quiet()).await, "internal", file);
    }
    assert_eq!(rig.count("build-for-testing"), 0);
}

#[tokio::test]
async fn a_download_with_other_contents_is_never_unpacked_and_one_saved_by_hand_will_do() {
    let rig = Rig::new(Vec::new(), Vec::new());
    rig.edit(|world| world.tampered_download = true);
    let refused = prepare_wda(&rig.settings, Target::Simulator, &quiet()).await;
    assert_fails(refused.clone(), "toolchain_missing", "SHA-256 differs");
    assert_eq!(rig.count("tar -xzf"), 0);

    let refused = refused.unwrap_err();
    fs::write(refused.remedy().split_once(" as ").unwrap().1.trim_end_matches('.'), "as released").unwrap();
    rig.prepare(Target::Simulator).await;
    assert_eq!(rig.count("curl"), 1);
}

#[tokio::test]
async fn a_build_with_earlier_patches_is_not_run() {
    let rig = Rig::simulator().await;
    let cache = rig.home().join(".ios-mcp/wda");
    let mut entries = cache.read_dir().unwrap().map(|entry| entry.unwrap().path());
    fs::rename(entries.find(|path| path.is_dir()).unwrap(), cache.join(WDA_VERSION)).unwrap();
    assert_fails(rig.try_open(SIM).await, "toolchain_missing", "prepare-wda simulator");
    rig.prepare(Target::Simulator).await;
    assert_eq!(rig.count("tar -xzf"), 2);
}

#[tokio::test]
async fn the_team_is_found_only_where_there_is_one() {
    let rig = Rig::new(Vec::new(), vec![Phone::ready(PHONE, "Phone", Link::Usb)]);
    rig.add_team("ZZ99YY88XX");
    assert_fails(sign(&rig, None, None).await, "invalid_argument", "ZZ99YY88XX (Team ZZ99YY88XX)");
    assert_fails(sign(&rig, None, Some("-exportPath")).await, "invalid_argument", "not a team id");
    fs::remove_dir_all(rig.profiles()).unwrap();
    assert_fails(sign(&rig, None, None).await, "signing_invalid", "Set TEAM_ID");
    assert_eq!(rig.count("build-for-testing"), 0);
}

#[tokio::test]
async fn an_expired_runner_is_refused_then_signed_again_by_the_remembered_team() {
    let rig = Rig::new(Vec::new(), vec![Phone::ready(PHONE, "Phone", Link::Usb)]);
    rig.edit(|world| world.profile_expires = "2020-05-18T08:00:00Z".into());
    sign(&rig, None, None).await.unwrap();
    assert_fails(rig.try_open(PHONE).await, "signing_invalid", "expired on 2020-05-18");

    fs::remove_dir_all(rig.profiles()).unwrap();
    rig.edit(|world| world.profile_expires = "2099-01-01T00:00:00Z".into());
    let signed = sign(&rig, None, None).await.unwrap();
    assert_eq!((signed.cached, signed.team.as_deref()), (false, Some(TEAM)));
    assert!(sign(&rig, None, None).await.unwrap().cached);
}

#[tokio::test]
async fn a_second_phone_must_be_named_and_signed_for() {
    let rig = Rig::phone(Link::Usb).await;
    rig.edit(|world| world.phones.push(Phone::ready("SECOND", "Second", Link::Usb)));
    assert_fails(sign(&rig, None, None).await, "invalid_argument", "Set UDID");
    assert_fails(rig.try_open("Second").await, "signing_invalid", "UDID=SECOND");
    assert!(!sign(&rig, Some("SECOND"), None).await.unwrap().cached);
    rig.open("Second").await;
}
