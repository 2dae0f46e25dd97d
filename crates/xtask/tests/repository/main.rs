//! The repository's own housekeeping, and the real `xtask` binary.

mod dist;
mod links;
