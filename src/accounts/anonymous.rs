//! The rate limit of callers who have only an address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, PoisonError};

use jiff::Timestamp;

use super::usage::{Tally, end_of};
use crate::error::Failure;

/// The end of the minute being counted, and its callers. Emptied each minute, so it cannot grow.
#[derive(Default)]
pub struct AddressLimiter(Mutex<(i64, HashMap<IpAddr, Tally>)>);

impl AddressLimiter {
    pub fn admit(&self, address: IpAddr, per_minute: u32, now: Timestamp) -> Result<(), Failure> {
        let (minute, tallies) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *minute < end_of(60, now) {
            (*minute, *tallies) = (end_of(60, now), HashMap::new());
        }
        tallies.entry(subscriber(address)).or_default().count_call(per_minute, now)
    }
}

/// One IPv6 subscriber has a whole /64 to pick addresses from.
fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_dated_in_the_minute_before_does_not_restart_the_count() {
        let (limiter, address) = (AddressLimiter::default(), Ipv6Addr::LOCALHOST.into());
        let admits = |second| limiter.admit(address, 1, Timestamp::constant(second, 0)).is_ok();
        assert_eq!([60, 59, 61, 120].map(admits), [true, false, false, true]);
    }
}
