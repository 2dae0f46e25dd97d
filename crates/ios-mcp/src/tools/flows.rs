//! Tools that run and save flows. The caller is a model, so a flow reaches only what the operator has listed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ios_flow::{Flow, Resume, RunOptions, Saved};
use ios_session::{Code, Failure, Session};
use serde_json::{Map, Value, json};

use super::{Access, Context, Job, Tool, arguments, invalid, tool};
use crate::config::FLOW_ARTIFACTS;
use crate::{Config, Reply, Toolbox};

arguments! {
    struct RunFlow {
        #[positional] path: Option<PathBuf>,
        yaml: Option<String>,
        env: Option<Map<String, Value>>,
        from: Option<String>,
    }
    struct SaveFlow { path: PathBuf, overwrite: bool }
}

pub(super) fn tools() -> Vec<Tool> {
    vec![
        tool("run_flow", Access::Acts, "Run a Maestro flow, from path or yaml.").job(run_flow),
        tool("save_flow", Access::Manages, "Save the steps that worked as a Maestro flow.")
            .job(save_flow)
            .destructive(),
    ]
}

fn access(config: &Config) -> ios_flow::Access {
    let mut folders = config.flows.folders.clone();
    // A client that starts its servers in `/` or the home folder has not named a project.
    let project = std::env::current_dir().ok().filter(|folder| !config.devices.host.home.starts_with(folder));
    folders.extend(project.filter(|_| config.flows.folders.is_empty()));
    ios_flow::Access::Only { folders, hosts: config.flows.hosts.clone() }
}

fn variables(config: &Config, given: Map<String, Value>) -> BTreeMap<String, String> {
    let allowed = config
        .flows
        .variables
        .iter()
        .filter_map(|name| Some((name.clone(), config.variable(name)?.value.clone())));
    let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    allowed.chain(given.into_iter().map(|(name, value)| (name, text(value)))).collect()
}

fn run_flow(RunFlow { path, yaml, env, from }: RunFlow, context: Context) -> Result<Job, Failure> {
    let config = context.toolbox.devices().config();
    let env = env.unwrap_or_default();
    let request = format!("{path:?} {yaml:?} {env:?} {from:?}");
    let access = access(config);
    let flow = match (path, yaml) {
        (Some(path), None) => Flow::load(&path, &access),
        (None, Some(yaml)) => Flow::parse(&yaml, Path::new("yaml"), &access),
        _ => return Err(invalid("run_flow needs either path or yaml")),
    };
    let flow =
        flow.map_err(|error| Failure::new(Code::InvalidArgument, error.to_string(), "No step has run."))?;
    let resume = |from: String| from.parse().ok().filter(|from: &Resume| from.is_in(&flow));
    let options = RunOptions {
        from: from
            .map(|from| {
                resume(from).ok_or_else(|| invalid("from must be a step's line, as a failure gives it"))
            })
            .transpose()?,
        env: variables(config, env),
        access,
        other_devices: config.device_urls.clone(),
        ..RunOptions::default()
    };
    context.job(|toolbox, call| async move {
        let session = toolbox.session(&call).await?;
        let options = RunOptions {
            call: call.clone(),
            output_dir: toolbox.artifacts_dir().join(FLOW_ARTIFACTS),
            ..options
        };
        let work = |earlier| async {
            match earlier {
                Some(Played { asked_at: Some(step), .. }) => {
                    play(&flow, &session, RunOptions { from: Some(step), ..options }).await
                }
                Some(finished) => finished,
                None => play(&flow, &session, options).await,
            }
        };
        Ok(session.keyed(&request, &call, work).await?.reply)
    })
}

#[derive(Clone)]
struct Played {
    reply: Reply,
    /// The step that stopped at one of the gate's questions.
    asked_at: Option<Resume>,
}

async fn play(flow: &Flow, session: &Session, options: RunOptions) -> Played {
    let mut asked_at = None;
    let mut report = ios_flow::run(flow, session, &options).await;
    let mut json = json!({"passed": report.passed(), "warnings": report.warnings()});
    if let Some(failure) = report.attempts.last_mut().and_then(|attempt| attempt.failure.as_mut()) {
        if failure.cause.code.is_unapproved() {
            asked_at = failure.resume.clone();
        }
        let from = failure.resume.as_ref().map(Resume::to_string);
        failure.command = from.as_ref().map(|from| format!("run_flow again with from \"{from}\""));
        (json["code"], json["at"], json["from"]) =
            (json!(failure.cause.code), json!(failure.place().to_string()), json!(from));
    }
    let warnings: String = flow.warnings().iter().map(|warning| format!("\n  warning: {warning}")).collect();
    let reply = Reply::text(session.reply(&format!("{report}{warnings}")));
    Played { reply: Reply { is_error: !report.passed(), ..reply.with_json(json) }, asked_at }
}

fn save_flow(SaveFlow { path, overwrite }: SaveFlow, context: Context) -> Result<Job, Failure> {
    context.job(move |toolbox, _| async move {
        let saved = save(&toolbox, &path, overwrite).map_err(invalid)?;
        let json = json!({"path": saved.path, "steps": saved.recording.steps, "variables": saved.recording.variables});
        Ok(Reply::text(toolbox.sign(&saved.to_string())).with_json(json))
    })
}

fn save(toolbox: &Toolbox, path: &Path, overwrite: bool) -> Result<Saved, String> {
    access(toolbox.devices().config())
        .admit(path)
        .map_err(|error| format!("cannot write {path:?}: {error}"))?;
    let recorder = toolbox.recorder().ok_or("no session has been opened, so there is nothing to save")?;
    recorder.save(path, overwrite).map_err(|error| error.to_string())
}
