//! Windows security descriptors in their text form, such as `O:BAD:P(A;;FA;;;SY)`.

/// The system and the administrators, who like root can take any file anyway.
const SUPERUSERS: [&str; 2] = ["SY", "BA"];
/// These stand for whoever owns the file.
const OWNER_ALIASES: [&str; 2] = ["CO", "OW"];

/// Full access for `user` alone, with nothing inherited, and the same for all that is made inside.
pub fn only_for(user: &str) -> String {
    format!("O:{user}D:P(A;OICI;FA;;;{user})")
}

/// What an elevated process creates is owned by the administrators.
pub fn is_owned_by(descriptor: &str, user: &str) -> bool {
    let owner = descriptor.strip_prefix("O:").and_then(|rest| rest.split("D:").next());
    owner.is_some_and(|owner| owner == user || SUPERUSERS.contains(&owner))
}

pub fn is_private_to(descriptor: &str, user: &str) -> bool {
    let admits_no_other = |entry: &str| match entry.split(';').collect::<Vec<_>>()[..] {
        ["D", ..] => true,
        ["A", _, _, _, _, who] => {
            who == user || SUPERUSERS.contains(&who) || OWNER_ALIASES.contains(&who)
        }
        _ => false,
    };
    // A descriptor without a list admits everyone.
    let entries = descriptor.split_once('(').and_then(|(_, list)| list.strip_suffix(')'));
    is_owned_by(descriptor, user)
        && entries.is_some_and(|entries| entries.split(")(").all(admits_no_other))
}

#[cfg(test)]
mod tests {
    use super::*;

    const USER: &str = "S-1-5-21-7-1001";

    #[test]
    fn our_own_descriptor_and_a_profile_folder_are_private() {
        let profile = format!("O:BAD:AI(A;OICIID;FA;;;SY)(A;ID;FA;;;BA)(A;ID;FA;;;{USER})");
        assert!(is_private_to(&only_for(USER), USER));
        assert!(is_private_to(&profile, USER));
    }

    #[test]
    fn another_owner_another_reader_or_no_list_is_not() {
        for descriptor in [
            format!("O:{USER}2D:(A;;FA;;;{USER})"),
            format!("O:{USER}D:(A;;FA;;;{USER})(A;;FR;;;WD)"),
            format!("O:{USER}D:(A;;FA;;;{USER})(XA;;FR;;;WD;(Member_of {{SID(BU)}}))"),
            format!("O:{USER}D:NO_ACCESS_CONTROL"),
            format!("O:{USER}"),
        ] {
            assert!(!is_private_to(&descriptor, USER), "{descriptor}");
        }
    }
}
