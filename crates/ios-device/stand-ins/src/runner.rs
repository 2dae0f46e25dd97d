//! The virtual iPhone, where WebDriverAgent would be.

use std::net::Ipv4Addr;

use ios_virtual::{Options, VirtualPhone};
use tokio::net::{TcpListener, TcpSocket};

use crate::tool::block_on;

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

/// Its connections do not linger once it is killed, which leaves the port free for later tests.
fn listen(port: u16) -> TcpListener {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_zero_linger().unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, port).into()).unwrap();
    socket.listen(128).unwrap()
}
