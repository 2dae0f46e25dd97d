//! Gives one device its own copy of an `.xctestrun` file, carrying its ports.

use std::path::{Path, PathBuf};

use plist::{Dictionary, Value};

use crate::{ErrorKind, error::Result};

pub(super) struct TestRun {
    pub file: PathBuf,
    /// The id that the runner is installed under.
    pub bundle_id: Option<String>,
}

/// Writes the copy beside the original, since the paths inside are relative to its folder.
pub(super) fn copy_for(original: &Path, udid: &str, variables: &[(&str, String)]) -> Result<TestRun> {
    let unusable = |why: String| {
        ErrorKind::ToolchainMissing.because(
            format!("cannot use {}: {why}", original.display()),
            "Run `ios-mcp prepare-wda` again, or correct wda.xctestrun_path.",
        )
    };
    let mut root = Value::from_file(original).map_err(|error| unusable(error.to_string()))?;
    let target =
        runner_target(&mut root).ok_or_else(|| unusable("it runs no WebDriverAgentRunner".into()))?;
    let bundle_id = target.get("TestHostBundleIdentifier").and_then(Value::as_string).map(str::to_owned);
    let mut environment =
        target.remove("EnvironmentVariables").and_then(Value::into_dictionary).unwrap_or_default();
    environment.extend(variables.iter().map(|(name, value)| (name.to_string(), Value::from(value.as_str()))));
    target.insert("EnvironmentVariables".into(), environment.into());

    let file = original.with_file_name(format!("ios-mcp-{udid}.xctestrun"));
    root.to_file_xml(&file).map_err(|error| unusable(error.to_string()))?;
    Ok(TestRun { file, bundle_id })
}

/// Format 1 keys its targets by name. Format 2, from a test plan, lists them in each configuration.
fn runner_target(root: &mut Value) -> Option<&mut Dictionary> {
    const NAME: &str = "WebDriverAgentRunner";
    let root = root.as_dictionary_mut()?;
    if root.contains_key(NAME) {
        return root.get_mut(NAME)?.as_dictionary_mut();
    }
    let configurations = root.get_mut("TestConfigurations")?.as_array_mut()?.iter_mut();
    configurations
        .filter_map(|configuration| configuration.as_dictionary_mut()?.get_mut("TestTargets")?.as_array_mut())
        .flatten()
        .filter_map(Value::as_dictionary_mut)
        .find(|target| target.get("BlueprintName").and_then(Value::as_string) == Some(NAME))
}
