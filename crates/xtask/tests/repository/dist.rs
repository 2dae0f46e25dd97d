//! What `dist` refuses. `.ci/checks/dist.sh` installs and runs what it packs.

use std::os::unix::fs::symlink;
use std::process::Command;

#[test]
fn another_program_is_not_packed_under_our_name() {
    let (xtask, folder) = (env!("CARGO_BIN_EXE_xtask"), tempfile::tempdir().unwrap());
    symlink("/bin/echo", folder.path().join("ios-agent")).unwrap();
    let arguments = ["dist", "--binaries", ".", "--out", "out"];
    let output = Command::new(xtask).current_dir(&folder).args(arguments).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && complaint.contains("not ios-agent"), "{complaint}");
    assert_eq!(folder.path().join("out").read_dir().unwrap().count(), 0);
}
