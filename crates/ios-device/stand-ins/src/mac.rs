//! A test's handle on its make-believe Mac.

use std::{
    env,
    ffi::OsString,
    fs,
    net::{Ipv4Addr, TcpListener},
    os::unix::{fs::symlink, net::UnixStream},
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tokio::net::TcpSocket;

use crate::{Fault, TEAM, World, profile, usbmuxd};

const TOOLS: [&str; 9] = ["curl", "ios", "open", "plutil", "shasum", "tar", "unzip", "xcodebuild", "xcrun"];
const PROFILES: &str = "Library/Developer/Xcode/UserData/Provisioning Profiles";
const RUNNER_PORTS: u16 = 8;

/// One run of a stand-in tool.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// Its process.
    pub pid: u32,
    /// Its process group.
    pub group: i32,
    /// Its name and arguments, joined by spaces.
    pub line: String,
}

/// A home folder with stand-in tools, a usbmuxd, and a block of ports that no other test has.
pub struct Mac {
    home: TempDir,
    /// Holding a block's first port claims the block.
    block: TcpListener,
}

impl Mac {
    /// A Mac with `world`, whose Xcode is signed in to one team.
    pub fn new(world: World) -> Self {
        // Short, because a socket's path is; and with a space, as real home folders can have.
        let home = TempDir::with_prefix_in("a mac ", "/tmp").unwrap();
        let mac = Self { home, block: claim_block() };
        fs::create_dir(mac.home().join("bin")).unwrap();
        // Links, because running a script that was just written fails while another thread forks.
        for tool in TOOLS {
            symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/tool.sh"), mac.home().join("bin").join(tool))
                .unwrap();
        }
        symlink(env::current_exe().unwrap(), mac.home().join("test-binary")).unwrap();
        mac.edit(|stored| *stored = world);
        mac.add_team(TEAM);
        usbmuxd::start(mac.home().into());
        mac
    }

    /// The home folder.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// A `PATH` on which the stand-ins come first.
    pub fn path(&self) -> OsString {
        env::join_paths([&self.home().join("bin"), Path::new("/usr/bin"), Path::new("/bin")]).unwrap()
    }

    /// usbmuxd's socket.
    pub fn usbmuxd(&self) -> PathBuf {
        usbmuxd::socket(self.home())
    }

    /// The value for `goios.tunnel_api_port`.
    pub fn tunnel_port(&self) -> u16 {
        self.block.local_addr().unwrap().port() + 1
    }

    /// The value for `wda.port_range`.
    pub fn port_range(&self) -> [u16; 2] {
        [self.tunnel_port() + 1, self.tunnel_port() + RUNNER_PORTS]
    }

    /// A command that runs on this Mac, with the product's settings pointing at its ports.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().current_dir(self.home()).env("HOME", self.home()).env("PATH", self.path());
        command.env("USBMUXD_SOCKET_ADDRESS", self.usbmuxd());
        command.env("IOS_MCP_WDA__PORT_RANGE", format!("{:?}", self.port_range()));
        command.env("IOS_MCP_GOIOS__TUNNEL_API_PORT", self.tunnel_port().to_string());
        command
    }

    /// Reads or changes the world.
    pub fn edit<T>(&self, change: impl FnOnce(&mut World) -> T) -> T {
        World::edit(self.home(), change)
    }

    /// Makes command lines that contain `when` fail, in place of any earlier fault.
    pub fn fail(&self, when: &str, output: &str, status: Option<i32>) {
        self.edit(|world| world.faults = vec![Fault { when: when.into(), output: output.into(), status }]);
    }

    /// The folder where Xcode keeps profiles.
    pub fn profiles(&self) -> PathBuf {
        self.home().join(PROFILES)
    }

    /// Gives Xcode a profile of that team.
    pub fn add_team(&self, team: &str) {
        fs::create_dir_all(self.profiles()).unwrap();
        let file = self.profiles().join(format!("{team}.mobileprovision"));
        fs::write(file, profile(team, "2099-01-01T00:00:00Z", &[])).unwrap();
    }

    /// The calls so far whose command line contains `text`.
    pub fn calls(&self, text: &str) -> Vec<Call> {
        let log = fs::read_to_string(self.home().join("calls.log")).unwrap_or_default();
        let calls = log.lines().filter_map(|line| serde_json::from_str::<Call>(line).ok());
        calls.filter(|call| call.line.contains(text)).collect()
    }

    /// The command lines of the living processes in any tool's process group, watchdogs included.
    pub fn survivors(&self) -> Vec<String> {
        let groups: Vec<_> = self.calls("").iter().map(|call| call.group.to_string()).collect();
        let ps =
            self.command("ps").args(["-A", "-ww", "-o", "pgid=", "-o", "stat=", "-o", "command="]).output();
        let ours = |line: &&str| {
            let words: Vec<_> = line.split_whitespace().take(2).collect();
            matches!(words[..], [group, state] if groups.iter().any(|it| it == group) && !state.starts_with('Z'))
        };
        String::from_utf8_lossy(&ps.unwrap().stdout).lines().filter(ours).map(str::to_owned).collect()
    }
}

impl Drop for Mac {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.home().join("world.json"));
        let _ = UnixStream::connect(self.usbmuxd());
        // Moved first, so that a tool that is still running cannot write into it.
        let away = self.home().with_extension("gone");
        let _ = fs::rename(self.home(), &away).and_then(|()| fs::remove_dir_all(&away));
    }
}

/// Waits if need be: after several runs in a row, closed connections may linger on every block.
fn claim_block() -> TcpListener {
    let attempts = (0..6000).map(|_| free_block().ok_or_else(|| thread::sleep(Duration::from_millis(20))));
    attempts.flatten().next().expect("no block of ports is free")
}

/// Blocks lie below the ports that the system hands out, and below go-ios's own.
fn free_block() -> Option<TcpListener> {
    let first = 10_000 + fastrand::u16(..9) * 2000 + fastrand::u16(..10) * 100;
    let claim = TcpListener::bind((Ipv4Addr::LOCALHOST, first)).ok()?;
    let is_free = |port| TcpSocket::new_v4().unwrap().bind((Ipv4Addr::LOCALHOST, port).into()).is_ok();
    let wda_video_and_tunnel = |slot| [slot, slot + 1000, slot * 10].map(|offset| first + 1 + offset);
    (0..=RUNNER_PORTS).flat_map(wda_video_and_tunnel).all(is_free).then_some(claim)
}
