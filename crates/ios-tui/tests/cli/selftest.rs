use ios_mcp::virtual_phone::{Fault, Options, VirtualPhone};

use crate::home::{Home, assert_has};

#[test]
fn the_virtual_iphone_passes_and_its_trees_can_be_digested() {
    let home = Home::new();
    assert_has(home.run("selftest --device virtual --save-trees trees", 0), "lean read");
    assert_has(home.run("digest trees/alert-showing.xml", 0), "Discard Changes");
}

#[test]
fn a_device_with_a_dead_row_fails() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let line = format!("selftest --json --device http://{}", listener.local_addr().unwrap());
    runtime.spawn(async {
        let phone = VirtualPhone::new(Options::default());
        phone.inject(Fault::DeadControl("Accessibility".into()));
        phone.serve(listener, None).await
    });
    assert_has(Home::new().run(&line, 1), "the tap changed nothing");
}
