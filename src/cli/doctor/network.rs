//! The checks of the way to the Hub: origin, proxy, TLS, its answer, the clock and the key.

use std::sync::Arc;

use super::{Check, Verdict};
use crate::cli::exit::Stop;
use crate::cli::setting::Setting;
use crate::config::{self, Origin};
use crate::hub::{Account, Hub, Obstacle, Probe};
use crate::text::counted;
use crate::{http, submission};

/// Far above a slow answer, and far below the 15 minutes of an approval.
const TOLERATED_SKEW_SECONDS: i64 = 60;

pub async fn checks(setting: &Setting) -> Vec<Check> {
    let hub = match setting.hub() {
        Ok(hub) => hub,
        Err(why) => {
            let rest = ["Proxy", "TLS", "Hub", "Clock", "Key"];
            let rest = rest.map(|name| (name, Verdict::Skipped("needs the origin")));
            return [("Origin", Err(why).into())].into_iter().chain(rest).collect();
        }
    };
    let probe = match setting.snapshot {
        Some(_) if setting.key.is_none() => None,
        _ => Some(hub.probe().await),
    };
    let answered = probe.as_ref().and_then(|probe| probe.as_ref().ok());
    let obstacle = probe.as_ref().and_then(|probe| Some(probe.as_ref().err()?.0));
    let answer = match &probe {
        None => Verdict::Skipped("--snapshot does without it"),
        Some(Ok(Probe { listings, took, .. })) => Verdict::Fine(format!(
            "answered in {} ms, with {}",
            took.as_millis(),
            counted(*listings, "listing")
        )),
        Some(Err((_, failure))) => Verdict::Failed(failure.for_a_person()),
    };
    vec![
        ("Origin", Verdict::Fine(hub.origin().to_string())),
        ("Proxy", proxy(hub.origin(), obstacle)),
        ("TLS", tls(hub.origin(), answered.is_some(), obstacle)),
        ("Hub", answer),
        ("Clock", clock(answered)),
        ("Key", key(setting, hub, answered.is_some()).await),
    ]
}

fn proxy(origin: &Origin, obstacle: Option<Obstacle>) -> Verdict {
    Verdict::Fine(match http::proxy_for(origin) {
        Some(address) if obstacle == Some(Obstacle::Connection) => {
            return Verdict::Failed(format!(
                "No connection came of {address}. Check the address and password in HTTPS_PROXY, \
                 or exempt the Hub with NO_PROXY."
            ));
        }
        Some(address) => format!("through {address}"),
        None if origin.is_loopback() => "none, since the origin is loopback".into(),
        None => "none".into(),
    })
}

fn tls(origin: &Origin, has_answered: bool, obstacle: Option<Obstacle>) -> Verdict {
    match http::read_extra_roots() {
        _ if !origin.uses_tls() => Verdict::Fine("none, since the origin is loopback".into()),
        Err(why) => {
            Verdict::Failed(format!("{why}. Point it at a readable PEM file, or unset it."))
        }
        Ok(_) if obstacle == Some(Obstacle::Certificate) => Verdict::Failed(
            "The certificate is not trusted. Check the date; if a proxy inspects TLS, point \
             NODE_EXTRA_CA_CERTS at its root certificate."
                .into(),
        ),
        Ok(_) if !has_answered => Verdict::Skipped("needs the Hub's answer"),
        Ok(roots) => Verdict::Fine(format!(
            "verified by the system's roots, and {} from NODE_EXTRA_CA_CERTS",
            roots.len()
        )),
    }
}

fn clock(probe: Option<&Probe>) -> Verdict {
    match probe.and_then(|probe| probe.seconds_ahead) {
        None => Verdict::Skipped("needs the Hub's time"),
        Some(skew) if skew.abs() <= TOLERATED_SKEW_SECONDS => {
            Verdict::Fine("within a minute of the Hub's".into())
        }
        Some(skew) => Verdict::Failed(format!(
            "{} s {} the Hub's, which skews deadlines and budgets. Set the time, or turn on its \
             automatic setting.",
            skew.abs(),
            if skew > 0 { "ahead of" } else { "behind" }
        )),
    }
}

async fn key(setting: &Setting, hub: Arc<Hub>, has_answered: bool) -> Verdict {
    let Some(key) = setting.key.clone() else {
        return if config::is_key_set() {
            Verdict::Failed(
                "RFPHUB_API_KEY holds no usable key. Set a real one, or unset it.".into(),
            )
        } else {
            Verdict::Fine("none; RFPHUB_API_KEY is needed only to submit".into())
        };
    };
    if !has_answered {
        return Verdict::Skipped("needs the Hub's answer");
    }
    let checked = Account::new(hub, key).profile().await.and_then(|profile| {
        submission::may_submit(&profile)?;
        Ok(format!("may submit; its scopes are {}", profile.scope_names()))
    });
    checked.map_err(Stop::in_plain_words).into()
}
