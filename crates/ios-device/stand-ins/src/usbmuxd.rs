//! usbmuxd, on a socket in the home folder.

use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, Shutdown, TcpStream},
    os::unix::net::{UnixListener, UnixStream},
    path::{Path, PathBuf},
    thread,
};

use serde_json::{Value, json};

use crate::{Link, World};

const REFUSED: u32 = 3;

pub(crate) fn socket(home: &Path) -> PathBuf {
    home.join("usbmuxd")
}

/// Serves until the first connection after the world's file has gone.
pub(crate) fn start(home: PathBuf) {
    let listener = UnixListener::bind(socket(&home)).unwrap();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Some(world) = World::read(&home) else { return };
            thread::spawn(move || answer(client, &world));
        }
    });
}

fn answer(mut client: UnixStream, world: &World) -> io::Result<()> {
    let mut header = [0; 16];
    client.read_exact(&mut header)?;
    let [length, version, kind, tag] =
        [0, 1, 2, 3].map(|index| u32::from_le_bytes(header.as_chunks().0[index]));
    assert_eq!((version, kind), (1, 8), "only the plist protocol is spoken");
    let mut body = vec![0; length as usize - header.len()];
    client.read_exact(&mut body)?;
    let request: Value = plist::from_bytes(&body).unwrap();

    if request["MessageType"] == "ListDevices" {
        return reply(&mut client, tag, &device_list(world));
    }
    let phone = (request["MessageType"] == "Connect").then(|| connect(world, &request)).flatten();
    reply(
        &mut client,
        tag,
        &json!({"MessageType": "Result", "Number": if phone.is_some() { 0 } else { REFUSED }}),
    )?;
    phone.map_or(Ok(()), |phone| relay(client, phone))
}

fn device_list(world: &World) -> Value {
    let entries = world.phones.iter().zip(1..).filter(|(phone, _)| phone.link != Link::Absent).map(|(phone, id)| {
        let link = if phone.link == Link::Usb { "USB" } else { "Network" };
        json!({"DeviceID": id, "Properties": {"DeviceID": id, "SerialNumber": phone.udid, "ConnectionType": link}})
    });
    json!({"DeviceList": entries.collect::<Vec<_>>()})
}

fn connect(world: &World, request: &Value) -> Option<TcpStream> {
    let phone = world.phones.get(request["DeviceID"].as_u64()?.checked_sub(1)? as usize)?;
    let port = u16::from_be(request["PortNumber"].as_u64()?.try_into().ok()?);
    TcpStream::connect((Ipv4Addr::LOCALHOST, *phone.ports.get(&port)?)).ok()
}

fn reply(client: &mut UnixStream, tag: u32, message: &Value) -> io::Result<()> {
    let mut body = Vec::new();
    plist::to_writer_xml(&mut body, message).unwrap();
    client.write_all([body.len() as u32 + 16, 1, 8, tag].map(u32::to_le_bytes).as_flattened())?;
    client.write_all(&body)
}

fn relay(client: UnixStream, phone: TcpStream) -> io::Result<()> {
    phone.set_nodelay(true)?;
    thread::scope(|scope| {
        scope.spawn(|| {
            let _ = io::copy(&mut &client, &mut &phone);
            phone.shutdown(Shutdown::Both)
        });
        let _ = io::copy(&mut &phone, &mut &client);
        client.shutdown(Shutdown::Both)
    })
}
