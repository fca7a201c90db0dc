//! Dates for `os.time` and `os.date`, in UTC like Argo CD's controller.

use time::{Duration, Month, UtcDateTime, Weekday};

use super::template::{self, Piece};
use super::{Budget, Failure};

const EPOCH: UtcDateTime = UtcDateTime::UNIX_EPOCH;
const DAY: i64 = 86_400;

/// The calendar repeats every 400 years, which takes the library's ±9999 years to Go's whole range.
const CYCLE_YEARS: i64 = 400;
const CYCLE_SECONDS: i64 = 146_097 * DAY;

/// Go counts unsigned from here, so anything earlier wraps round to the far future.
const EARLIEST_YEAR: i64 = -292_277_022_400;
const EARLIEST_TIME: i64 = -9_223_372_028_741_760_000;

/// A date and time of day. Fields out of range carry over: month 14 is next February.
pub struct Date {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
}

impl Date {
    pub fn from_unix(time: i64) -> Self {
        let time = wrapped(time, EARLIEST_TIME);
        let cycles = time.div_euclid(CYCLE_SECONDS.into()) as i64;
        let within = time.rem_euclid(CYCLE_SECONDS.into()) as i64;
        let date = EPOCH.saturating_add(Duration::seconds(within));
        Self {
            year: i64::from(date.year()) + cycles * CYCLE_YEARS,
            month: u8::from(date.month()).into(),
            day: date.day().into(),
            hour: date.hour().into(),
            minute: date.minute().into(),
            second: date.second().into(),
        }
    }

    /// Seconds since 1970, wrapping on overflow as in Go.
    pub fn to_unix(&self) -> i64 {
        self.seconds() as i64
    }

    /// 0 for Sunday.
    pub fn weekday(&self) -> usize {
        const THURSDAY: i128 = 4;
        (self.seconds().div_euclid(DAY.into()) + THURSDAY).rem_euclid(7) as usize
    }

    fn seconds(&self) -> i128 {
        let months = self.month.wrapping_sub(1);
        let year = wrapped(self.year.wrapping_add(months.div_euclid(12)), EARLIEST_YEAR);
        let month = Month::January.nth_next(months.rem_euclid(12) as u8);
        let first =
            time::Date::from_calendar_date(year.rem_euclid(CYCLE_YEARS.into()) as i32, month, 1)
                .expect("every month has a first day");
        let parts = [
            (year.div_euclid(CYCLE_YEARS.into()) as i64, CYCLE_SECONDS),
            ((first - EPOCH.date()).whole_seconds() - DAY, 1),
            (self.day, DAY),
            (self.hour, 3600),
            (self.minute, 60),
            (self.second, 1),
        ];
        let seconds = |(count, unit)| i128::from(count) * i128::from(unit);
        parts.into_iter().map(seconds).sum()
    }

    /// What `%letter` stands for. The odd ones, `%a` and `%x`, are gopher-lua's.
    fn field(&self, letter: u8) -> Option<String> {
        let Self {
            year,
            month,
            day,
            hour,
            minute,
            second,
        } = *self;
        let month_name = Month::January.nth_next(month as u8 - 1).to_string();
        let short_year = year.abs() % 100;
        let year_width = if year < 0 { 5 } else { 4 };
        Some(match letter {
            b'a' => "mon".into(),
            b'A' => Weekday::Sunday.nth_next(self.weekday() as u8).to_string(),
            b'b' => month_name[..3].into(),
            b'B' => month_name,
            b'c' => format!("{day:02} {month_name:.3} {short_year:02} {hour:02}:{minute:02} UTC"),
            b'd' => format!("{day:02}"),
            b'F' => format!("{year:0year_width$}-{month:02}-{day:02}"),
            b'H' => format!("{hour:02}"),
            b'I' => format!("{:02}", (hour + 11) % 12 + 1),
            b'm' => format!("{month:02}"),
            b'M' => format!("{minute:02}"),
            b'p' => if hour < 12 { "AM" } else { "PM" }.into(),
            b'P' => if hour < 12 { "am" } else { "pm" }.into(),
            b'S' => format!("{second:02}"),
            b'w' => self.weekday().to_string(),
            b'x' => format!("{hour:02}/{minute:02}/{second:02}"),
            b'X' => format!("{hour:02}:{minute:02}:{second:02}"),
            b'y' => format!("{short_year:02}"),
            b'Y' => format!("{year:0year_width$}"),
            b'z' => "+0000".into(),
            b'Z' => "UTC".into(),
            _ => return None,
        })
    }
}

fn wrapped(value: i64, earliest: i64) -> i128 {
    i128::from(value) + if value < earliest { 1 << 64 } else { 0 }
}

/// `os.date(layout, time)`. An escape that gopher-lua does not know stays as it is.
pub fn format(layout: &[u8], time: i64, budget: &mut Budget) -> Result<Vec<u8>, Failure> {
    const FIELD_NANOSECONDS: u64 = 150;
    let date = Date::from_unix(time);
    let mut output = Vec::new();
    for piece in template::pieces(layout) {
        match piece {
            Piece::Text(text) => budget.append(&mut output, text)?,
            Piece::Escape(letter) => {
                budget.spend(FIELD_NANOSECONDS)?;
                let field = date.field(letter).map_or(vec![b'%', letter], Vec::from);
                budget.append(&mut output, &field)?;
            }
        }
    }
    Ok(output)
}
