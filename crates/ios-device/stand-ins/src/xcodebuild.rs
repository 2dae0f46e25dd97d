//! `xcodebuild`.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{
    Link, TEAM,
    bundles::{profile, write_app},
    runner,
    tool::{fail, print, refuse, world},
    utilities::SOURCES,
};

const QUIET_BUILD: [&str; 2] = ["GCC_TREAT_WARNINGS_AS_ERRORS=0", "COMPILER_INDEX_STORE_ENABLE=NO"];
const PROVISIONING: [&str; 3] =
    ["-allowProvisioningUpdates", "-allowProvisioningDeviceRegistration", "CODE_SIGN_STYLE=Automatic"];

pub(crate) fn run(words: &[&str]) {
    match words {
        ["-version"] => print(format!("Xcode {0}\nBuild version {0}A1\n", world().xcode)),
        ["build-for-testing", "-project", project, "-scheme", "WebDriverAgentRunner", rest @ ..] => {
            match rest.strip_suffix(&QUIET_BUILD) {
                Some(["-derivedDataPath", dir, "-destination", rest @ ..]) => build(project, dir, rest),
                _ => refuse(words),
            }
        }
        [
            "test-without-building",
            "-xctestrun",
            file,
            "-destination",
            destination,
            "-derivedDataPath",
            dir,
        ] => {
            fs::create_dir_all(Path::new(dir).join(format!("Logs/Test/{}.xcresult", std::process::id())))
                .unwrap();
            test(Path::new(file), destination.strip_prefix("id=").unwrap_or_else(|| refuse(words)));
        }
        _ => refuse(words),
    }
}

fn build(project: &str, derived_data: &str, words: &[&str]) {
    for (name, line, guard) in SOURCES {
        let source =
            fs::read_to_string(Path::new(project).with_file_name("WebDriverAgentLib").join(name)).unwrap();
        if !source.split_once(line).is_some_and(|(before, _)| before.contains(guard)) {
            fail(65, format!("error: {name} would obey a web page"));
        }
    }
    let (sdk, platform, id, phone) = match words {
        ["generic/platform=iOS Simulator", "CODE_SIGNING_ALLOWED=NO"] => {
            ("iphonesimulator", "iPhoneSimulator", "com.facebook.WebDriverAgentRunner", None)
        }
        [destination, flags @ .., team, id] if flags == PROVISIONING => {
            if *team != format!("DEVELOPMENT_TEAM={TEAM}") {
                fail(65, "error: No Account for Team. Add a new account in Accounts settings.");
            }
            let id = id.strip_prefix("PRODUCT_BUNDLE_IDENTIFIER=").unwrap_or_else(|| refuse(words));
            let udid = destination.strip_prefix("id=").filter(|udid| world().phone(udid).is_some());
            ("iphoneos", "iPhoneOS", id, Some(udid.unwrap_or_else(|| refuse(words))))
        }
        _ => refuse(words),
    };
    print("CompileC FBWebServer.o FBWebServer.m\n".repeat(60));
    let products = Path::new(derived_data).join("Build/Products");
    let (app, id) = (format!("Debug-{sdk}/WebDriverAgentRunner-Runner.app"), format!("{id}.xctrunner"));
    write_app(&products.join(&app), &id, platform);
    if let Some(udid) = phone {
        let profile = profile(TEAM, &world().profile_expires, &[udid]);
        fs::write(products.join(&app).join("embedded.mobileprovision"), profile).unwrap();
    }
    let xctestrun = products.join(format!("WebDriverAgentRunner_{sdk}26.1-arm64.xctestrun"));
    plist::to_file_xml(xctestrun, &test_run(&app, &id)).unwrap();
    print("** TEST BUILD SUCCEEDED **\n");
}

/// Xcode 27 is given format 2, so that both formats are exercised.
fn test_run(app: &str, id: &str) -> Value {
    let target = json!({
        "BlueprintName": "WebDriverAgentRunner",
        "TestHostPath": format!("__TESTROOT__/{app}"),
        "TestHostBundleIdentifier": id,
        "EnvironmentVariables": {"USE_PORT": "", "USE_IP": "", "MJPEG_SERVER_PORT": "", "TERM": "dumb"},
    });
    if world().xcode.as_str() >= "27" {
        json!({"TestConfigurations": [{"TestTargets": [{"BlueprintName": "Other"}, target]}]})
    } else {
        json!({"WebDriverAgentRunner": target, "__xctestrun_metadata__": {"FormatVersion": 1}})
    }
}

fn test(file: &Path, udid: &str) {
    let root: Value = plist::from_file(file).unwrap();
    let target = root.get("WebDriverAgentRunner").unwrap_or(&root["TestConfigurations"][0]["TestTargets"][1]);
    let app = target["TestHostPath"].as_str().unwrap().replace("__TESTROOT__/", "");
    let variable = |name: &str| target["EnvironmentVariables"][name].as_str().unwrap();
    if !file.with_file_name(&app).exists() || variable("TERM") != "dumb" {
        fail(
            65,
            "The file “WebDriverAgentRunner-Runner.app” couldn’t be opened because there is no such file.",
        );
    }
    let [wda, video] = ["USE_PORT", "MJPEG_SERVER_PORT"].map(|name| variable(name).parse().unwrap());
    let mut world = world();
    let booted = world.simulator(udid).is_some_and(|simulator| simulator.booted);
    let address = match (world.phone(udid), variable("USE_IP")) {
        (None, "127.0.0.1") if booted && app.contains("iphonesimulator") => "127.0.0.1",
        (Some(phone), "127.0.0.1") if phone.link == Link::Usb && app.contains("iphoneos") => {
            return runner::serve_on_phone(udid, [wda, video]);
        }
        // This host's name stands for the phone's address on the network.
        (Some(phone), "") if phone.link == Link::Wifi && app.contains("iphoneos") => "localhost",
        _ => fail(70, "xcodebuild: error: Unable to find a destination matching the provided specifier"),
    };
    runner::serve(wda, video, |wda, _| {
        eprintln!("Runner[1:2] ServerURLHere->http://{address}:{wda}<-ServerURLHere")
    });
}
