//! Tools that only look.

use std::fs;
use std::num::NonZero;
use std::time::Duration;

use ios_session::device::LogQuery;
use ios_session::screen::{Rect, View};
use ios_session::{Failure, PictureOptions};
use serde_json::json;
use uuid::Uuid;

use super::Access::Reads;
use super::{Args, Context, Element, Job, Tool, Toolset, arguments, invalid, tool};
use crate::reply::cannot;
use crate::{Reply, private_dir};

/// Roughly what one line of `find` costs.
const TOKENS_A_MATCH: usize = 20;

arguments! {
    struct Observe {
        #[positional, note("keep only matches")] query: Option<String>,
        #[note("x, y, width, height")] region: Option<Vec<f64>>,
        #[note("tokens")] budget: Option<NonZero<usize>>,
        #[note("add #id and [x,y WxH]")] include_elements: bool,
        #[note("also read the picture's words")] ocr: bool,
    }
    struct Screenshot { annotate_refs: bool, #[note("as a file")] full_size: bool }
    struct Find { text: String, limit: Option<NonZero<usize>>, #[note("tokens")] budget: Option<NonZero<usize>> }
    struct Logs { since_s: Option<Duration>, predicate: Option<String>, limit: Option<NonZero<usize>> }
}

pub(super) fn tools() -> Vec<Tool> {
    vec![
        tool("observe", Reads, "Read the screen, one element a line. Actions already return it.")
            .job(observe),
        tool("screenshot", Reads, "A picture of the screen, for layout or unlabelled controls.")
            .job(screenshot),
        tool("read_text", Reads, "The uncut text of the screen or one element.").job(read_text).verb("read"),
        tool("find", Reads, "Search the whole tree, hidden and off-screen nodes included.").job(find),
        tool("get_logs", Reads, "Recent log lines of the app in front, or those matching an NSPredicate.")
            .job(logs)
            .verb("logs"),
        tool("export_trace", Reads, "This session's audit trail.").job(trace).verb("trace"),
        tool("tree", Reads, "The page source as XML, redacted.").job(tree).opt_in(Toolset::Accessibility),
        tool("accessibility_audit", Reads, "Run XCTest's accessibility audit on this screen.")
            .job(audit)
            .opt_in(Toolset::Accessibility),
    ]
}

fn observe(args: Observe, context: Context) -> Result<Job, Failure> {
    let region = match args.region.as_deref() {
        None => None,
        Some(&[x, y, width, height]) if width > 0.0 && height > 0.0 => Some(Rect { x, y, width, height }),
        Some(_) => return Err(invalid("region must be x, y, width and height, with a size above 0")),
    };
    context.on_device(move |session, call| async move {
        if args.ocr {
            session.use_ocr(&call).await?;
        }
        let budget = args.budget.map_or(session.view().budget, NonZero::get);
        let view = View { budget, query: args.query, region, coordinates: args.include_elements };
        let seen = session.observe_elements(&view, &call).await?;
        Ok(Reply::text(&seen.screen).with_json(json!(seen)))
    })
}

fn screenshot(args: Screenshot, context: Context) -> Result<Job, Failure> {
    let options = PictureOptions { annotate: args.annotate_refs, full_size: args.full_size };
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

fn read_text(element: Element, context: Context) -> Result<Job, Failure> {
    let target = element.optional()?;
    context.on_device(|session, call| async move {
        session.read_text(target.as_ref(), &call).await.map(Reply::text)
    })
}

fn find(Find { text, limit, budget }: Find, context: Context) -> Result<Job, Failure> {
    let affordable = budget.map_or(usize::MAX, |budget| budget.get().div_ceil(TOKENS_A_MATCH));
    let limit = limit.map_or(20, NonZero::get).min(affordable);
    context.on_device(
        move |session, call| async move { session.find(&text, limit, &call).await.map(Reply::text) },
    )
}

fn logs(args: Logs, context: Context) -> Result<Job, Failure> {
    let query = LogQuery {
        since: args.since_s.unwrap_or(Duration::from_secs(60)),
        predicate: args.predicate,
        bundle_id: None,
        limit: args.limit.map_or(100, NonZero::get),
    };
    context.on_device(|session, call| async move { session.logs(query, &call).await.map(Reply::text) })
}

fn tree(_: Args, context: Context) -> Result<Job, Failure> {
    context.on_device(|session, call| async move { session.page_source(&call).await.map(Reply::text) })
}

fn audit(_: Args, context: Context) -> Result<Job, Failure> {
    context
        .on_device(|session, call| async move { session.accessibility_audit(&call).await.map(Reply::text) })
}

fn trace(_: Args, context: Context) -> Result<Job, Failure> {
    context.on_device(|session, _| async move {
        let (status, trail) = (session.status(), session.trail());
        let lines: String = trail.iter().map(|entry| format!("\n{}", json!(entry))).collect();
        let text = format!("{status}\nthe latest {}:{lines}", trail.len());
        Ok(Reply::text(text).with_json(json!({"file": status.audit_file, "entries": trail})))
    })
}
