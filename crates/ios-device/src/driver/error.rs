//! What can go wrong with a driver's call, and whether it may have run all the same.

/// A failed call.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct DriverError {
    /// What kind of thing went wrong.
    pub trouble: Trouble,
    /// The driver's own account, which may quote the screen.
    pub message: String,
}

/// The kinds of [`DriverError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    /// The address cannot be used.
    BadAddress,
    /// No connection could be made.
    Unreachable,
    /// The driver's session had gone before the call arrived.
    NoSession,
    /// The device is locked.
    Locked,
    /// A snapshot failed, or an element went away.
    NoSnapshot,
    /// What the call names is not there.
    Missing,
    /// The call was turned down before anything was done.
    Rejected,
    /// The connection ended before the reply did.
    ReplyLost,
    /// No reply came in time, and the call may still be queued.
    TimedOut,
    /// The driver's session went during the call.
    SessionEnded,
    /// The device failed, perhaps part-way.
    Failed,
    /// The reply is not in the driver's format.
    Garbled,
}

impl DriverError {
    /// Whether the device may have carried the call out. If so, a gesture must not be sent again.
    pub fn may_have_run(&self) -> bool {
        use Trouble::*;
        matches!(self.trouble, ReplyLost | TimedOut | SessionEnded | Failed | Garbled)
    }
}
