//! Tools that only look.

use std::fs;
use std::time::Duration;

use ios_session::device::LogQuery;
use ios_session::screen::{Rect, View};
use ios_session::{Failure, PictureOptions};
use serde_json::json;
use uuid::Uuid;

use super::args::{REF, TARGET};
use super::{Access, Args, Context, Job, Kind, Param, Plan, Tool, Toolset, invalid};
use crate::cli::cannot;
use crate::{Reply, private_dir};

const BUDGET: Param = Param::count("budget").note("tokens");
/// Roughly what one line of `find` costs.
const TOKENS_A_MATCH: usize = 20;

pub(super) const TOOLS: &[Tool] = &[
    Tool::new(
        "observe",
        Access::Reads,
        "Read the screen, one element a line. Actions already return it.",
        &[
            Param::text("query").note("keep only matches").positional(),
            Param::new("region", Kind::List(&Kind::Number)).note("x, y, width, height"),
            BUDGET,
            Param::flag("include_elements").note("add [x,y WxH]"),
            Param::flag("ocr").note("also read the picture's words"),
        ],
        Plan::Job(observe),
    ),
    Tool::new(
        "screenshot",
        Access::Reads,
        "A picture of the screen, for layout or unlabelled controls.",
        &[Param::flag("annotate_refs"), Param::flag("full_size").note("as a file")],
        Plan::Job(screenshot),
    ),
    Tool::new(
        "read_text",
        Access::Reads,
        "The uncut text of the screen or one element.",
        &[REF, TARGET],
        Plan::Job(|args, context| {
            let target = args.target()?;
            context.on_device(|session, call| async move {
                session.read_text(target.as_ref(), &call).await.map(Reply::text)
            })
        }),
    )
    .verb("read"),
    Tool::new(
        "find",
        Access::Reads,
        "Search the whole tree, hidden and off-screen nodes included.",
        &[Param::text("text").required(), Param::count("limit"), BUDGET],
        Plan::Job(find),
    ),
    Tool::new(
        "get_logs",
        Access::Reads,
        "Recent log lines of the app in front, or those matching an NSPredicate.",
        &[Param::number("since_s"), Param::text("predicate"), Param::count("limit")],
        Plan::Job(logs),
    )
    .verb("logs"),
    Tool::new("export_trace", Access::Reads, "This session's audit trail.", &[], Plan::Job(trace))
        .verb("trace"),
    Tool::new(
        "accessibility_audit",
        Access::Reads,
        "Run XCTest's accessibility audit on this screen.",
        &[],
        Plan::Job(|_, context| {
            context.on_device(|session, call| async move {
                session.accessibility_audit(&call).await.map(Reply::text)
            })
        }),
    )
    .opt_in(Toolset::Accessibility),
];

fn observe(args: &mut Args, context: Context) -> Result<Job, Failure> {
    let region = match args.optional::<Vec<f64>>("region")?.as_deref() {
        None => None,
        Some(&[x, y, width, height]) if width > 0.0 && height > 0.0 => Some(Rect { x, y, width, height }),
        Some(_) => return Err(invalid("region must be x, y, width and height, with a size above 0")),
    };
    let (query, budget, coordinates) =
        (args.optional("query")?, args.positive("budget")?, args.flag("include_elements")?);
    let ocr = args.flag("ocr")?;
    context.on_device(move |session, call| async move {
        if ocr {
            session.use_ocr(&call).await?;
        }
        let view = View { budget: budget.unwrap_or(session.view().budget), query, region, coordinates };
        session.observe(&view, &call).await.map(Reply::text)
    })
}

fn screenshot(args: &mut Args, context: Context) -> Result<Job, Failure> {
    let options =
        PictureOptions { annotate: args.flag("annotate_refs")?, full_size: args.flag("full_size")? };
    let folder = context.toolbox.devices().config().state_dir.join("screenshots");
    context.on_device(move |session, call| async move {
        let picture = session.screenshot(options, &call).await?;
        let mut facts = json!({"caption": picture.caption, "width": picture.width, "height": picture.height});
        if !options.full_size {
            return Ok(Reply { image: Some(picture.jpeg), ..Reply::text(picture.caption).with_json(facts) });
        }
        let file = folder.join(format!("{}.jpg", Uuid::new_v4()));
        let written = private_dir(&folder).and_then(|()| fs::write(&file, picture.jpeg));
        written.map_err(cannot(format!("write {}", file.display())))?;
        facts["file"] = file.display().to_string().into();
        Ok(Reply::text(format!("{}\n{}", file.display(), picture.caption)).with_json(facts))
    })
}

fn find(args: &mut Args, context: Context) -> Result<Job, Failure> {
    let text: String = args.required("text")?;
    let affordable = args.positive("budget")?.map_or(usize::MAX, |budget| budget.div_ceil(TOKENS_A_MATCH));
    let limit = args.positive("limit")?.unwrap_or(20).min(affordable);
    context.on_device(
        move |session, call| async move { session.find(&text, limit, &call).await.map(Reply::text) },
    )
}

fn logs(args: &mut Args, context: Context) -> Result<Job, Failure> {
    let query = LogQuery {
        since: args.seconds("since_s")?.unwrap_or(Duration::from_secs(60)),
        predicate: args.optional("predicate")?,
        bundle_id: None,
        limit: args.positive("limit")?.unwrap_or(100),
    };
    context.on_device(|session, call| async move { session.logs(query, &call).await.map(Reply::text) })
}

fn trace(_: &mut Args, context: Context) -> Result<Job, Failure> {
    context.on_device(|session, _| async move {
        let (status, trail) = (session.status(), session.trail());
        let lines: String = trail.iter().map(|entry| format!("\n{}", json!(entry))).collect();
        let text = format!("{status}\nthe latest {}:{lines}", trail.len());
        Ok(Reply::text(text).with_json(json!({"file": status.audit_file, "entries": trail})))
    })
}
