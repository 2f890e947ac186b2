//! A person's approval: what it binds, its files, granting it and spending it.

mod binding;
mod claim;
mod files;
mod grant;
mod inventory;

use jiff::SignedDuration;

pub use binding::{ApprovalId, Binding, Sealed, canonical};
pub use claim::Claim;
pub use files::Stage;
pub use grant::{GrantError, Review};
pub use inventory::Waiting;

use crate::config::Launcher;
use crate::state::StateDir;

/// How long a preview waits for its approval, and an approval for its commit.
pub const WINDOW: SignedDuration = SignedDuration::from_mins(15);

pub struct Approvals {
    state: StateDir,
    launcher: Launcher,
}

impl Approvals {
    pub fn new(state: StateDir, launcher: Launcher) -> Self {
        Self { state, launcher }
    }

    pub fn submissions_command(&self, binding: &Binding) -> String {
        self.launcher.command_at(&binding.api_origin, &["submissions"])
    }

    /// Always names the state directory: a terminal's home need not be the client's.
    pub fn approve_command(&self, id: &ApprovalId) -> String {
        let state = self.state.path().to_string_lossy();
        self.launcher.command(&["--state-dir", &state, "approve", id.as_str()])
    }
}
