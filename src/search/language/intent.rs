//! Which kinds of funding a question asks for, from words such as `grants` or `prize`.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::stem;
use crate::standard::{FundingType, member};

/// A funding type, with bounties split: hunting bugs and doing a paid task have little in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Grant,
    Hackathon,
    BugBounty,
    Task,
    Accelerator,
    Investment,
    Rfp,
    Unknown,
}

impl Kind {
    pub fn of(record: &Value) -> Self {
        match member(record, "fundingType") {
            Some(FundingType::Grant) => Self::Grant,
            Some(FundingType::Hackathon) => Self::Hackathon,
            Some(FundingType::Bounty) if record["fundingDetails"]["bountyKind"] == "task" => {
                Self::Task
            }
            Some(FundingType::Bounty) => Self::BugBounty,
            Some(FundingType::Accelerator) => Self::Accelerator,
            Some(FundingType::VcFund) => Self::Investment,
            Some(FundingType::Rfp) => Self::Rfp,
            None => Self::Unknown,
        }
    }

    /// Indexed with each listing, so that it is found by what it is even if its text never says.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Grant => &["grant"],
            Self::Hackathon => &["hackathon"],
            Self::BugBounty => &["bug bounty"],
            Self::Task => &["task bounty"],
            Self::Accelerator => &["accelerator"],
            Self::Investment => &["vc fund", "venture capital", "investment"],
            Self::Rfp => &["rfp", "request for proposals"],
            Self::Unknown => &[],
        }
    }
}

/// How well each [`Kind`], in its order, answers a question.
#[derive(Debug, Clone, Copy)]
pub struct Fit {
    by_kind: [f32; 7],
    /// Whether the question names a kind outright.
    is_explicit: bool,
}

/// Words, whether they name a kind outright or only hint, and the fit of each kind.
#[rustfmt::skip]
const CUES: [(&str, Cue, [f32; 7]); 9] = [
    //                                                    grant hack  bug   task  accel vc    rfp
    ("grant microgrant subsidy",             Cue::Names, [1.0,  0.3,  0.1,  0.4,  0.55, 0.55, 0.8]),
    ("hackathon buildathon hackaton",        Cue::Names, [0.2,  1.0,  0.1,  0.3,  0.3,  0.1,  0.2]),
    ("bounty",                               Cue::Names, [0.25, 0.25, 1.0,  1.0,  0.1,  0.1,  0.4]),
    ("accelerator incubator",                Cue::Names, [0.5,  0.3,  0.1,  0.1,  1.0,  0.8,  0.3]),
    ("vc investor investment invest venture", Cue::Names, [0.75, 0.4,  0.1,  0.1,  1.0,  1.0,  0.3]),
    ("rfp",                                  Cue::Names, [0.55, 0.2,  0.1,  0.7,  0.2,  0.2,  1.0]),
    ("bug vulnerability exploit whitehat",   Cue::Hints, [0.4,  0.3,  1.0,  0.5,  0.2,  0.2,  0.4]),
    ("prize competition compete weekend",    Cue::Hints, [0.5,  1.0,  0.3,  0.6,  0.5,  0.3,  0.4]),
    (SEEKING,                                Cue::Leans, [1.0,  0.6,  0.25, 0.7,  0.95, 0.95, 0.95]),
];
/// A bug bounty names its topic, but pays for something else.
const UNCUED: [f32; 7] = [1.0, 1.0, 0.8, 1.0, 1.0, 1.0, 1.0];
/// Someone who says these wants support for their own work, which a bug bounty is not.
const SEEKING: &str =
    "fund money pay paid cash support sponsor build team startup project we our my";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cue {
    Leans,
    Hints,
    Names,
}

impl Fit {
    /// The plainest cues decide. Several of them widen the choice.
    pub fn of(words: &[String]) -> Self {
        let found: Vec<_> = words.iter().filter_map(|word| cue_of(&stem(word))).collect();
        let plainest = found.iter().map(|(cue, _)| *cue).max();
        let deciding =
            found.into_iter().filter(|(cue, _)| Some(*cue) == plainest).map(|(_, fit)| fit);
        let widest = deciding.reduce(|a, b| std::array::from_fn(|kind| a[kind].max(b[kind])));
        Self { by_kind: widest.unwrap_or(UNCUED), is_explicit: plainest == Some(Cue::Names) }
    }

    pub fn rules_out(&self, kind: Kind) -> bool {
        self.is_explicit && self.for_kind(kind) < 1.0
    }

    pub fn for_kind(&self, kind: Kind) -> f32 {
        self.by_kind.get(kind as usize).copied().unwrap_or(1.0)
    }
}

fn cue_of(stemmed: &str) -> Option<(Cue, [f32; 7])> {
    static BY_STEM: LazyLock<HashMap<String, (Cue, [f32; 7])>> = LazyLock::new(|| {
        let rows = CUES.iter().map(|&(words, cue, fit)| (words.split(' '), (cue, fit)));
        rows.flat_map(|(words, meaning)| words.map(move |word| (stem(word), meaning))).collect()
    });
    BY_STEM.get(stemmed).copied()
}

/// Whether a word says what kind of support is wanted, or that some is, rather than what for.
pub fn is_generic(word: &str) -> bool {
    const GENERIC: [&str; 14] = [
        "grant",
        "hackathon",
        "bounti",
        "bug",
        "program",
        "programm",
        "round",
        "appli",
        "work",
        "make",
        "run",
        "web3",
        "crypto",
        "blockchain",
    ];
    let stemmed = stem(word);
    GENERIC.contains(&stemmed.as_str())
        || cue_of(&stemmed).is_some_and(|(cue, _)| cue == Cue::Leans)
}
