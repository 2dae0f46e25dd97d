//! What a run reports: the model's claim, and apart from it, what the device showed.

use std::fmt;

use ios_mcp::SafeText;
use ios_mcp::screen::Tier;
use ios_mcp::session::batch::Played;
use serde::Serialize;

use crate::Usage;

/// The whole account of one goal. Its `Display` is a few plain lines.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    /// What was asked.
    pub goal: SafeText,
    /// The device that it ran on.
    pub device: String,
    /// The model that had the last word.
    pub model: String,
    /// How far the result is borne out. Only [`Verdict::Verified`] is success.
    pub verdict: Verdict,
    /// Why the run ended.
    pub ending: Ending,
    /// The error, limit or last words behind that ending.
    pub detail: Option<SafeText>,
    /// The model's last claim, in its own words and unchecked.
    pub claim: Option<Claim>,
    /// The answer, only if the run is verified and a screen showed these words.
    pub answer: Option<SafeText>,
    /// What the device showed of the checks and of every value that the run set, and what the judge found.
    pub findings: Vec<Finding>,
    /// Every step that ran, without the claim's checks.
    pub steps: Vec<StepRecord>,
    /// What the run took.
    pub counters: Counters,
}

/// How far a result is borne out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The model claimed success, the device bears out its checks, and the judge finds the goal met.
    Verified,
    /// There is no claim, or nothing that proves it.
    Unverified,
    /// The model claimed success, and the device or the judge says otherwise.
    Contradicted,
    /// The model said that it failed.
    Failed,
}

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The model said that it was done.
    Claimed,
    /// The model only talked, even when reminded.
    Prose,
    /// A person stopped it.
    Stopped,
    /// A person aborted it.
    Aborted,
    /// It used all of its turns.
    OutOfTurns,
    /// It used all of its actions.
    OutOfActions,
    /// It used all of its money.
    OutOfMoney,
    /// The session was halted.
    Halted,
    /// The model or its provider's filter declined.
    ModelDeclined,
    /// The model could not be reached, or rejected the request.
    ModelFailed,
    /// The device could not be used.
    DeviceFailed,
}

/// What the model said of its own work.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Claim {
    /// Whether it says that the goal was met.
    pub success: bool,
    /// Its account.
    pub summary: SafeText,
    /// Its answer, if the goal asked for one.
    pub answer: Option<SafeText>,
}

/// One thing that was looked into. Its `Display` is one line.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// What it is about.
    pub source: Source,
    /// What came of looking.
    pub standing: Standing,
    /// Whether it counts towards success: a check, a quotation or a part of the goal that holds.
    pub is_proof: bool,
    /// What the device showed.
    pub evidence: SafeText,
}

/// What a finding is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A check that the model listed.
    Check,
    /// The model's answer.
    Answer,
    /// A value that the run set.
    Value,
    /// A step that failed and was not made good.
    Step,
    /// A part of the goal, or a change outside it, as the judge found it.
    Goal,
}

/// What came of looking into something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It is so on the screen now.
    Holds,
    /// It was so when last in view, and has not been looked at since.
    LastSeen,
    /// The check does not hold as worded, and is taken for a wrong guess at an app's words: a newer one holds in its place.
    Replaced,
    /// There is no telling.
    Unknown,
    /// It is not so.
    Fails,
}

/// A step that ran.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StepRecord {
    /// What it did, or why it failed.
    pub summary: SafeText,
    /// Whether it was an action rather than an expectation.
    pub is_action: bool,
    /// What came of it.
    pub played: Played,
    /// How its target was found.
    pub tier: Option<Tier>,
}

/// What a run has taken so far. Its `Display` is one line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Counters {
    /// Replies of the acting model.
    pub turns: u32,
    /// Replies of the judge, whose tokens and cost are in the totals.
    pub judge_turns: u32,
    /// Actions tried on the device.
    pub actions: u32,
    /// Requests that were made again.
    pub retries: u32,
    /// Tool calls that were malformed, invented or repeated in vain.
    pub bad_calls: u32,
    /// Claims of success that did not stand.
    pub rejected_claims: u32,
    /// Tokens, as the provider counted them.
    pub usage: Usage,
    /// US dollars; `None` if a price or a count of tokens is unknown.
    pub cost_usd: Option<f64>,
}

impl Report {
    /// Whether the device bears out a claim of success.
    pub fn is_verified(&self) -> bool {
        self.verdict == Verdict::Verified
    }

    /// The verdict and its reason, in one line.
    pub fn headline(&self) -> &'static str {
        let is_partly_past = self.findings.iter().any(|finding| finding.standing == Standing::LastSeen);
        match self.verdict {
            Verdict::Verified if is_partly_past => "verified, in part as last seen",
            Verdict::Verified => "verified",
            Verdict::Contradicted => "contradicted: the model claimed success, and the device says otherwise",
            Verdict::Failed => "failed: the model could not do it",
            Verdict::Unverified if self.ending == Ending::Claimed => {
                "unverified: the model claimed success, and nothing proves it"
            }
            Verdict::Unverified => "unverified",
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        if self.ending != Ending::Claimed {
            let detail = self.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
            writeln!(f, "{}{detail}", self.ending)?;
        }
        self.answer.iter().try_for_each(|answer| writeln!(f, "answer: {answer}"))?;
        self.findings.iter().try_for_each(|finding| writeln!(f, "  {finding}"))?;
        self.claim.iter().try_for_each(|claim| writeln!(f, "the model says: {}", claim.summary))?;
        write!(f, "{}, on {}", self.counters, self.device)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Claimed => "the model finished",
            Self::Prose => "the model only talked, and made no claim to check",
            Self::Stopped => "stopped",
            Self::Aborted => "aborted",
            Self::OutOfTurns => "out of turns",
            Self::OutOfActions => "out of actions",
            Self::OutOfMoney => "out of money",
            Self::Halted => "the session is halted",
            Self::ModelDeclined => "the model refused",
            Self::ModelFailed => "the model request failed",
            Self::DeviceFailed => "the device failed",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let standing = match self.standing {
            Standing::Holds => "holds",
            Standing::LastSeen => "last seen",
            Standing::Replaced => "replaced",
            Standing::Unknown => "unknown",
            Standing::Fails => "fails",
        };
        write!(f, "{standing}: {}", self.evidence)
    }
}

impl fmt::Display for Counters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let count = |number: u32, noun| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
        let Usage { input, output, .. } = self.usage;
        write!(f, "{}, {}, ", count(self.turns, "turn"), count(self.actions, "action"))?;
        match input {
            0 if self.turns > 0 => f.write_str("tokens unknown, ")?,
            _ => write!(f, "{input} tokens in, {output} out, ")?,
        }
        match self.cost_usd {
            Some(cost) => write!(f, "${cost:.4}"),
            None => f.write_str("cost unknown"),
        }
    }
}
