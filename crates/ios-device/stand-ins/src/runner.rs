//! The virtual iPhone, where WebDriverAgent would be.

use std::net::Ipv4Addr;

use ios_virtual::{Options, VirtualPhone};
use tokio::net::{TcpListener, TcpSocket};

use crate::tool::{block_on, edit, fail, world};

/// Serves a new phone until killed. `listening` is told the ports, which matters when they are 0.
pub(crate) fn serve(wda: u16, video: u16, listening: impl FnOnce(u16, u16)) {
    block_on(async {
        let [wda, video] = [wda, video].map(listen);
        listening(wda.local_addr().unwrap().port(), video.local_addr().unwrap().port());
        // More than a pipe holds: a parent that stops reading would stop this thread's runner too.
        eprint!("{}", "    t = 0.01s Find the Application\n".repeat(4000));
        let _ = VirtualPhone::new(Options::default()).serve(wda, Some(video)).await;
    });
}

/// Serves on a cabled phone's loopback, where the ports of its last runner are still taken.
pub(crate) fn serve_on_phone(udid: &str, [wda, video]: [u16; 2]) {
    if world().phone(udid).unwrap().ports.contains_key(&wda) {
        fail(1, "Failed to start web server: Address already in use");
    }
    serve(0, 0, |host_wda, host_video| {
        edit(|world| world.phone(udid).unwrap().ports = [(wda, host_wda), (video, host_video)].into());
    });
}

/// Its connections do not linger once it is killed, which leaves the port free for later tests.
fn listen(port: u16) -> TcpListener {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_zero_linger().unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, port).into()).unwrap();
    socket.listen(128).unwrap()
}
