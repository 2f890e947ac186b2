//! What only the Hub can tell about a document. Asked at preview, briefly.

use super::invalid_document;
use crate::error::{Failure, Problem};
use crate::hub::{Account, Presence, Profile};

const MOST_PENDING: usize = 5;

/// Warnings, or the refusal of an id that the Hub is certain to refuse.
pub async fn ask(account: &Account, profile: &Profile, id: &str) -> Result<Vec<String>, Failure> {
    let (public, own, pending) = tokio::join!(
        account.anonymous().presence(id),
        account.presence(id),
        account.pending_count(profile)
    );
    let taken = |why: &str| {
        Err(invalid_document(vec![Problem::at("/id", format!("{why}; choose another"))]))
    };
    let mut warnings = Vec::new();
    match (&public, &own) {
        (Some(Presence::Merged), _) => return taken("belongs to a listing that was merged into another"),
        (Some(Presence::Found { .. }), Some(Presence::Absent)) => {
            return taken("belongs to a public listing that is not this account's");
        }
        (_, Some(Presence::Found { .. })) => warnings.push(
            "id_exists: this account already has a listing with this id, and this tool cannot edit \
             one; the Hub refuses the submission unless it is the same document"
                .to_owned(),
        ),
        _ => {}
    }
    if pending.is_some_and(|count| count >= MOST_PENDING) && !profile.in_verified_organization {
        warnings.push(format!(
            "pending_limit: this account has {MOST_PENDING} submissions in review, and the Hub \
             takes no more until one is decided"
        ));
    }
    if public.is_none() || own.is_none() || pending.is_none() {
        warnings.push(
            "lookup_failed: the Hub did not say in time whether the id is free and the account has \
             room, so it may still refuse the submission"
                .to_owned(),
        );
    }
    Ok(warnings)
}
