//! Progress notifications, for a client that asked for them.

use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};

#[derive(Default)]
pub struct Progress(Option<(Peer<RoleServer>, ProgressToken)>);

impl Progress {
    pub fn of(context: &RequestContext<RoleServer>) -> Self {
        Self(context.meta.get_progress_token().map(|token| (context.peer.clone(), token)))
    }

    /// Does not wait for the client to read it.
    pub fn report(&self, step: u32, message: &str) {
        if let Some((peer, token)) = self.0.clone() {
            let mut notification = ProgressNotificationParam::new(token, step.into());
            notification.message = Some(message.into());
            tokio::spawn(async move { peer.notify_progress(notification).await });
        }
    }
}
