//! Why the policy says no.

use crate::By;

/// An action or a read that the policy does not allow.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The app is blocked, or missing from the allowlist.
    #[error("{bundle_id} is off limits ({rule}); press home or open another app")]
    AppNotAllowed {
        /// The app.
        bundle_id: String,
        /// The setting that keeps it out.
        rule: &'static str,
    },
    /// The session is halted.
    #[error("the session is halted: {reason}; {}", by.remedy())]
    Halted {
        /// Why it was halted.
        reason: String,
        /// Who may lift the halt.
        by: By,
    },
    /// The approval was given too long ago.
    #[error("the approval has expired; try the action again to ask afresh")]
    ApprovalExpired,
    /// The action or the screen is not the one that was approved.
    #[error("the screen or the action changed after it was approved; look again, then ask afresh")]
    ScreenChanged,
}
