//! What commands are built from. Each asks only for what it uses.

use std::sync::Arc;

use super::exit::Stop;
use crate::approval::Approvals;
use crate::config::{self, Launcher};
use crate::hub::Hub;
use crate::search::Searcher;
use crate::state::StateDir;
use crate::text::ApiKey;

pub struct Setting {
    pub key: Option<ApiKey>,
    pub launcher: Launcher,
    pub state_dir: Option<String>,
    pub snapshot: Option<String>,
}

impl Setting {
    pub fn hub(&self) -> Result<Arc<Hub>, Stop> {
        Ok(Arc::new(Hub::new(config::origin(self.key.as_ref())?)))
    }

    pub fn state(&self) -> Result<StateDir, Stop> {
        Ok(StateDir::new(config::state_path(self.state_dir.as_deref())?))
    }

    pub fn searcher(&self, hub: Arc<Hub>) -> Result<Arc<Searcher>, Stop> {
        let snapshot = self
            .snapshot
            .as_deref()
            .map(|path| config::absolute_path("--snapshot", path))
            .transpose()?;
        Ok(Arc::new(Searcher::new(hub, self.state()?, snapshot)))
    }

    pub fn approvals(&self) -> Result<Approvals, Stop> {
        // Unused here, but a refused origin is a mistake that every verb reports alike.
        config::origin(self.key.as_ref())?;
        self.approvals_at_any_origin()
    }

    pub fn approvals_at_any_origin(&self) -> Result<Approvals, Stop> {
        Ok(Approvals::new(self.state()?, self.launcher.clone()))
    }
}
