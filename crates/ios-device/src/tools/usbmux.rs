//! usbmuxd, which carries TCP connections to a cabled phone.
//!
//! Nothing listens on this host: WebDriverAgent has no authentication, so a forwarded port would be open to any web page.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use async_trait::async_trait;
use ios_wda::{Dial, Socket};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::UnixStream,
    time::timeout,
};

const HEADER_BYTES: u32 = 16;
const PLIST_PROTOCOL: u32 = 1;
const PLIST_MESSAGE: u32 = 8;
const LARGEST_REPLY: u32 = 1 << 20;
const REPLY_LIMIT: Duration = Duration::from_secs(10);

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Request {
    message_type: &'static str,
    prog_name: &'static str,
    client_version_string: &'static str,
    #[serde(rename = "DeviceID", skip_serializing_if = "Option::is_none")]
    device_id: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    port_number: Option<u16>,
}

impl Request {
    fn new(message_type: &'static str) -> Self {
        let (prog_name, client_version_string) = ("ios-mcp", env!("CARGO_PKG_VERSION"));
        Self { message_type, prog_name, client_version_string, device_id: None, port_number: None }
    }

    /// Sends this on a new connection, and returns the reply with the connection.
    async fn send<T: DeserializeOwned>(&self, socket: &Path) -> io::Result<(T, UnixStream)> {
        let mut body = Vec::new();
        plist::to_writer_xml(&mut body, self).map_err(io::Error::other)?;
        let length = HEADER_BYTES + u32::try_from(body.len()).map_err(io::Error::other)?;
        let header = [length, PLIST_PROTOCOL, PLIST_MESSAGE, 1].map(u32::to_le_bytes);

        let exchange = async {
            let mut stream = UnixStream::connect(socket).await?;
            stream.write_all(&[header.as_flattened(), &body].concat()).await?;
            let length = stream.read_u32_le().await?;
            if !(HEADER_BYTES..=LARGEST_REPLY).contains(&length) {
                return Err(io::Error::other(format!("usbmuxd announced a reply of {length} bytes")));
            }
            stream.read_exact(&mut [0; 12]).await?;
            let mut reply = vec![0; (length - HEADER_BYTES) as usize];
            stream.read_exact(&mut reply).await?;
            Ok((plist::from_bytes(&reply).map_err(io::Error::other)?, stream))
        };
        timeout(REPLY_LIMIT, exchange).await?
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Cabled {
    #[serde(rename = "SerialNumber")]
    pub udid: String,
    #[serde(rename = "DeviceID")]
    device_id: u32,
    connection_type: String,
}

/// The devices on a cable. usbmuxd also lists those that sync over Wi-Fi.
pub(crate) async fn cabled(socket: &Path) -> io::Result<Vec<Cabled>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Reply {
        device_list: Vec<Entry>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Entry {
        properties: Cabled,
    }
    let (reply, _) = Request::new("ListDevices").send::<Reply>(socket).await?;
    let devices = reply.device_list.into_iter().map(|entry| entry.properties);
    Ok(devices.filter(|device| device.connection_type == "USB").collect())
}

/// A port on a phone.
pub(crate) struct PhonePort {
    pub socket: PathBuf,
    pub udid: String,
    pub port: u16,
}

#[async_trait]
impl Dial for PhonePort {
    async fn dial(&self) -> io::Result<Box<dyn Socket>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Reply {
            number: u32,
        }
        // Looked up each time, because replugging changes a phone's number.
        let devices = cabled(&self.socket).await?;
        let phone = devices.iter().find(|device| device.udid == self.udid).ok_or(io::ErrorKind::NotFound)?;
        let request = Request {
            device_id: Some(phone.device_id),
            port_number: Some(self.port.to_be()),
            ..Request::new("Connect")
        };
        match request.send(&self.socket).await? {
            (Reply { number: 0 }, stream) => Ok(Box::new(stream)),
            _ => Err(io::ErrorKind::ConnectionRefused.into()),
        }
    }
}
