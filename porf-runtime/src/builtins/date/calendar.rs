//! Time values, and the fields of the proleptic Gregorian calendar.

pub const MINUTE: f64 = 60_000.0;
pub const DAY: f64 = 86_400_000.0;
pub const MAX_TIME: f64 = 8.64e15;

/// Indices into [`Fields`].
pub const YEAR: usize = 0;
pub const MONTH: usize = 1;
pub const DATE: usize = 2;
pub const HOURS: usize = 3;
pub const MINUTES: usize = 4;
pub const SECONDS: usize = 5;
pub const MILLISECONDS: usize = 6;

/// From the year to the milliseconds, as `Date`'s methods take them.
pub type Fields = [f64; 7];

pub const MONTH_NAMES: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

// The sums below count years from March, so that a leap day comes last, and in cycles of 400 years.
const CYCLE_DAYS: i64 = 146_097;
const EPOCH_FROM_YEAR_ZERO: i64 = 719_468;

fn days_before_year(year_of_cycle: i64) -> i64 {
    year_of_cycle * 365 + year_of_cycle / 4 - year_of_cycle / 100
}

fn days_before_month(months_from_march: i64) -> i64 {
    (153 * months_from_march + 2) / 5
}

/// The fields of a finite time.
pub fn split(time: f64) -> Fields {
    let (day, within) = ((time as i64).div_euclid(DAY as i64), (time as i64).rem_euclid(DAY as i64));
    let day = day + EPOCH_FROM_YEAR_ZERO;
    let (cycle, day) = (day.div_euclid(CYCLE_DAYS), day.rem_euclid(CYCLE_DAYS));
    let year = (day - day / 1460 + day / 36_524 - day / (CYCLE_DAYS - 1)) / 365;
    let day = day - days_before_year(year);
    let month = (5 * day + 2) / 153;
    let (year, date) = (400 * cycle + year + (month + 2) / 12, day - days_before_month(month) + 1);
    [year, (month + 2) % 12, date, within / 3_600_000, within / 60_000 % 60, within / 1000 % 60, within % 1000]
        .map(|field| field as f64)
}

/// MakeDate of MakeDay and MakeTime, in the order of operations that the standard fixes.
pub fn join(fields: Fields) -> f64 {
    let [year, month, date, hours, minutes, seconds, milliseconds] = fields.map(libm::trunc);
    let months = year * 12.0 + month - 2.0;
    if !fields.iter().all(|field| field.is_finite()) || !(-1e12..1e12).contains(&months) {
        return f64::NAN;
    }
    let (year, month) = ((months as i64).div_euclid(12), (months as i64).rem_euclid(12));
    let first = year.div_euclid(400) * CYCLE_DAYS + days_before_year(year.rem_euclid(400)) + days_before_month(month);
    let day = (first - EPOCH_FROM_YEAR_ZERO) as f64 + date - 1.0;
    day * DAY + (hours * 3_600_000.0 + minutes * MINUTE + seconds * 1000.0 + milliseconds)
}

/// From 0, which is Sunday.
pub fn weekday(time: f64) -> usize {
    ((time as i64).div_euclid(DAY as i64) + 4).rem_euclid(7) as usize
}

/// TimeClip.
pub fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { libm::trunc(time) + 0.0 } else { f64::NAN }
}

/// MakeFullYear.
pub fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&libm::trunc(year)) { 1900.0 + libm::trunc(year) } else { year }
}

/// The local time zone: the milliseconds that it adds to a time in UTC.
#[derive(Clone, Copy)]
pub struct Zone(pub fn(f64) -> f64);

impl Zone {
    pub const UTC: Self = Self(|_| 0.0);

    pub fn to_local(self, time: f64) -> f64 {
        time + self.0(time)
    }

    /// A local time that is repeated or skipped is read with the offset from before the change.
    pub fn to_utc(self, local: f64) -> f64 {
        if !(-MAX_TIME - DAY..=MAX_TIME + DAY).contains(&local) {
            return f64::NAN;
        }
        let (before, after) = (self.0(local - DAY), self.0(local + DAY));
        let holds = |offset: f64| self.0(local - offset) == offset;
        local - if before == after || holds(before) || !holds(after) { before } else { after }
    }
}
