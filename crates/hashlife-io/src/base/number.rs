//! A coordinate of any size that costs no more than a machine integer while it is small.

use std::fmt;
use std::io::{self, Write};
use std::ops::{Add, Sub};

use hashlife_core::BigInt;
use num_traits::ToPrimitive;

use crate::Result;
use crate::base::whole_number;

/// A whole number. It is `Big` only where it does not fit `Small`, so equal numbers compare equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Small(i64),
    Big(Box<BigInt>),
}

impl Number {
    pub(crate) const ZERO: Number = Number::Small(0);

    pub(crate) fn parse(text: &str) -> Result<Number> {
        text.parse().map(Number::Small).or_else(|_| whole_number(text).map(Number::from))
    }

    pub(crate) fn power_of_two(exponent: u32) -> Number {
        if exponent < 63 { Number::Small(1 << exponent) } else { (BigInt::from(1) << exponent).into() }
    }

    pub(crate) fn small(&self) -> Option<i64> {
        match self {
            Number::Small(value) => Some(*value),
            Number::Big(_) => None,
        }
    }

    pub(crate) fn big(&self) -> BigInt {
        match self {
            Number::Small(value) => (*value).into(),
            Number::Big(value) => (**value).clone(),
        }
    }

    pub(crate) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Number::Small(value) => out.write_all(itoa::Buffer::new().format(*value).as_bytes()),
            Number::Big(value) => write!(out, "{value}"),
        }
    }

    #[inline]
    fn combine(&self, other: &Number, small: fn(i64, i64) -> Option<i64>, big: fn(BigInt, BigInt) -> BigInt) -> Number {
        match self.small().zip(other.small()).and_then(|(a, b)| small(a, b)) {
            Some(value) => Number::Small(value),
            None => self.combine_big(other, big),
        }
    }

    #[cold]
    fn combine_big(&self, other: &Number, big: fn(BigInt, BigInt) -> BigInt) -> Number {
        big(self.big(), other.big()).into()
    }
}

impl From<BigInt> for Number {
    fn from(value: BigInt) -> Number {
        value.to_i64().map_or_else(|| Number::Big(Box::new(value)), Number::Small)
    }
}

impl Add for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: &Number) -> Number {
        self.combine(other, i64::checked_add, BigInt::add)
    }
}

impl Add<i64> for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: i64) -> Number {
        self + &Number::Small(other)
    }
}

impl Sub for &Number {
    type Output = Number;

    #[inline]
    fn sub(self, other: &Number) -> Number {
        self.combine(other, i64::checked_sub, BigInt::sub)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Small(value) => value.fmt(f),
            Number::Big(value) => value.fmt(f),
        }
    }
}
