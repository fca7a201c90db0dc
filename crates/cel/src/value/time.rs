//! Timestamps and durations, read and written as Go does.

use std::fmt;
use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

use crate::digits::is_digits;

pub const SECOND: i64 = 1_000_000_000;
/// The years 1 to 9999, in Unix seconds.
pub const SECONDS: RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;
const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
/// The calendar repeats after 400 years.
const CYCLE: i64 = 146_097 * 86_400;

#[derive(Clone, Copy, Debug)]
pub struct Time {
    pub seconds: i64,
    pub fraction: u32,
    /// Seconds east of UTC. It changes only how the time is written.
    pub offset: i32,
}

impl Time {
    pub fn utc(seconds: i64) -> Time {
        Time {
            seconds,
            fraction: 0,
            offset: 0,
        }
    }

    /// RFC 3339 as Go reads it, which differs from the standard at the edges.
    pub fn parse(text: &str) -> Option<Time> {
        let (day, rest) = text.split_once('T')?;
        let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
        let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
        let [year, month, day] = numbers(day, '-', [4, 2, 2])?;
        let [hour, minute, second] =
            numbers(clock, ':', [2; 3]).or(numbers(clock, ':', [1, 2, 2]))?;
        let offset = match zone.split_at(1) {
            ("Z", "") => 0,
            ("Z", _) => return None,
            (sign, rest) => {
                let [hours, minutes] =
                    numbers(rest, ':', [2; 2]).filter(|&[h, m]| h <= 24 && m <= 60)?;
                (i32::from(hours) * 60 + i32::from(minutes)) * if sign == "-" { -60 } else { 60 }
            }
        };
        if !is_digits(fraction) {
            return None;
        }
        let local = DateTime::new(
            year,
            month as i8,
            day as i8,
            hour as i8,
            minute as i8,
            second as i8,
            0,
        );
        Some(Time {
            seconds: local.ok()?.duration_since(EPOCH).as_secs() - i64::from(offset),
            fraction: format!("{fraction:0<9.9}").parse().ok()?,
            offset,
        })
    }

    pub fn nanoseconds(self) -> i128 {
        i128::from(self.seconds) * i128::from(SECOND) + i128::from(self.fraction)
    }

    pub fn plus(self, nanoseconds: i128) -> Option<Time> {
        let sum = self.nanoseconds() + nanoseconds;
        let seconds = sum.div_euclid(SECOND.into()) as i64;
        let fraction = sum.rem_euclid(SECOND.into()) as u32;
        SECONDS.contains(&seconds).then_some(Time {
            seconds,
            fraction,
            ..self
        })
    }

    /// The year, and the rest of the local time. jiff's own years stop short of CEL's, so the
    /// second part is in a year with the same calendar.
    pub fn local(self) -> (i64, DateTime) {
        let seconds = self.seconds + i64::from(self.offset);
        let local = EPOCH.saturating_add(SignedDuration::from_secs(seconds.rem_euclid(CYCLE)));
        (
            i64::from(local.year()) + 400 * seconds.div_euclid(CYCLE),
            local,
        )
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, local) = self.local();
        let fraction = format!(".{:09}", self.fraction);
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        write!(
            f,
            "{year:04}-{:02}-{:02}T{}{fraction}",
            local.month(),
            local.day(),
            local.time()
        )?;
        let minutes = self.offset.abs() / 60;
        match self.offset {
            0 => f.write_str("Z"),
            ..0 => write!(f, "-{:02}:{:02}", minutes / 60, minutes % 60),
            _ => write!(f, "+{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}

fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i16; N]> {
    let mut parts = text.split(separator);
    let mut numbers = [0; N];
    for (number, width) in numbers.iter_mut().zip(widths) {
        *number = parts
            .next()
            .filter(|part| part.len() == width && is_digits(part))?
            .parse()
            .ok()?;
    }
    parts.next().is_none().then_some(numbers)
}

/// `1h30m`, `-1.5s` and the like, in nanoseconds. There are no days.
pub fn parse_duration(text: &str) -> Option<i64> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total: i128 = 0;
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let unit = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => 3_600 * SECOND,
            _ => return None,
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if !is_digits(&[whole, fraction].concat()) {
            return None;
        }
        let whole: u64 = format!("0{whole}").parse().ok()?;
        let fraction: i128 = format!("{fraction:0<18.18}").parse().ok()?;
        total = total.checked_add(
            i128::from(whole) * i128::from(unit) + fraction * i128::from(unit) / 10_i128.pow(18),
        )?;
        if after.is_empty() {
            return if text.starts_with('-') { -total } else { total }
                .try_into()
                .ok();
        }
        rest = after;
    }
}

pub fn duration_text(nanoseconds: i64) -> String {
    format!(
        "{}s",
        (nanoseconds / SECOND) as f64 + (nanoseconds % SECOND) as f64 / 1e9
    )
}
