//! Turns on Bold Text: `cargo run -p ios-mcp --example bold_text [DEVICE]`. The default is the virtual iPhone.

use ios_mcp::{Action, Call, Check, Config, Devices, Expectation};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = std::env::args().nth(1).unwrap_or_else(|| "virtual".into());
    let (devices, call) = (Devices::new(&Config::load()?), Call::default());
    let phone = devices.open(Some(&device), Some("com.apple.Preferences"), true, &call).await?;

    for action in
        [Action::tap("Accessibility"), Action::tap("Display & Text Size"), Action::set("Bold Text", "on")]
    {
        println!("{}\n", phone.act(action, &call).await?);
    }
    phone.expect(Expectation::new("Bold Text", Check::Value("on".into())), &call).await?;

    devices.shutdown().await;
    Ok(())
}
