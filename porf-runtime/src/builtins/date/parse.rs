//! `Date.parse`: the standard's format, and otherwise the loose forms that browsers and Node agree on.

use super::calendar::{
    self, DATE, Fields, HOURS, MILLISECONDS, MINUTE, MINUTES, MONTH, MONTH_NAMES, SECONDS, YEAR, Zone,
};
use crate::View;

/// Offsets in hours.
const ZONE_NAMES: [(&str, i8); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

struct Parsed {
    fields: Fields,
    /// In minutes; `None` for local time.
    offset: Option<f64>,
}

pub fn parse(text: View, zone: Zone) -> f64 {
    let scanner = Scanner { text, at: 0 };
    let Some(Parsed { fields, offset }) = standard(scanner).or_else(|| loose(scanner)) else { return f64::NAN };
    let [_, month, date, hours, minutes, seconds, milliseconds] = fields;
    let is_date = (0.0..12.0).contains(&month) && (1.0..=31.0).contains(&date);
    let is_time = hours < 24.0 && minutes < 60.0 && seconds < 60.0;
    if !(is_date && (is_time || [hours, minutes, seconds, milliseconds] == [24.0, 0.0, 0.0, 0.0])) {
        return f64::NAN;
    }
    let time = calendar::join(fields);
    calendar::clip(offset.map_or_else(|| zone.to_utc(time), |offset| time - offset * MINUTE))
}

#[derive(Clone, Copy)]
struct Scanner<'a> {
    text: View<'a>,
    at: usize,
}

impl<'a> Scanner<'a> {
    /// In lower case, and with white space outside ASCII as a space and any other such character as a letter.
    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).map(|unit| match unit {
            ..128 => (unit as u8).to_ascii_lowercase(),
            _ if crate::is_whitespace(unit) => b' ',
            _ => b'x',
        })
    }

    fn eat(&mut self, expected: u8) -> bool {
        let found = self.peek() == Some(expected);
        self.at += usize::from(found);
        found
    }

    fn take_while(&mut self, test: fn(&u8) -> bool) -> View<'a> {
        let start = self.at;
        while self.peek().as_ref().is_some_and(test) {
            self.at += 1;
        }
        self.text.slice(start..self.at)
    }

    /// A run of digits: its value and length.
    fn number(&mut self) -> Option<(f64, usize)> {
        let digits = self.take_while(u8::is_ascii_digit);
        (!digits.is_empty()).then(|| (value(digits), digits.len()))
    }

    fn digits(&mut self, count: usize) -> Option<f64> {
        self.number().filter(|number| number.1 == count).map(|number| number.0)
    }

    fn sign(&mut self) -> Option<f64> {
        if self.eat(b'-') { Some(-1.0) } else { self.eat(b'+').then_some(1.0) }
    }

    /// What follows the hours and a colon.
    fn rest_of_time(&mut self, fields: &mut Fields, field: impl Fn(&mut Self) -> Option<f64>) -> Option<()> {
        fields[MINUTES] = field(self)?;
        if self.eat(b':') {
            fields[SECONDS] = field(self)?;
            if self.eat(b'.') {
                let digits = self.take_while(u8::is_ascii_digit);
                let count = digits.len().min(3);
                fields[MILLISECONDS] = value(digits.slice(0..count)) * [100.0, 10.0, 1.0][count.checked_sub(1)?];
            }
        }
        Some(())
    }

    /// `hh:mm`, `hhmm` or `hh`, in minutes.
    fn offset(&mut self) -> Option<f64> {
        let (number, length) = self.number().filter(|number| number.1 <= 4)?;
        let (hours, minutes) = match length {
            _ if self.eat(b':') => (number, self.digits(2)?),
            ..=2 => (number, 0.0),
            _ => (libm::floor(number / 100.0), f64::from(number as u32 % 100)),
        };
        (hours < 24.0 && minutes < 60.0).then_some(hours * 60.0 + minutes)
    }
}

fn value(digits: View) -> f64 {
    digits.units().fold(0.0, |value, digit| value * 10.0 + f64::from(digit - u16::from(b'0')))
}

fn standard(mut text: Scanner) -> Option<Parsed> {
    let mut fields = [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    fields[YEAR] = match text.sign() {
        Some(sign) => text.digits(6).map(|year| if year == 0.0 && sign < 0.0 { f64::NAN } else { sign * year })?,
        None => text.digits(4)?,
    };
    if text.eat(b'-') {
        fields[MONTH] = text.digits(2)? - 1.0;
        if text.eat(b'-') {
            fields[DATE] = text.digits(2)?;
        }
    }
    let mut offset = Some(0.0);
    if text.eat(b't') {
        fields[HOURS] = text.digits(2)?;
        text.eat(b':').then_some(())?;
        text.rest_of_time(&mut fields, |text| text.digits(2))?;
        offset = match text.sign() {
            Some(sign) => Some(sign * text.offset()?),
            None => text.eat(b'z').then_some(0.0),
        };
    }
    text.peek().is_none().then_some(Parsed { fields, offset })
}

/// Reads words and numbers in any order, such as `Tue Mar 05 2024 10:00 GMT+0100 (CET)` and `3/5/2024, 10:00 PM`.
fn loose(mut text: Scanner) -> Option<Parsed> {
    let (mut fields, mut offset) = ([0.0; 7], None);
    let (mut numbers, mut count) = ([(0.0, 0); 3], 0);
    let (mut month, mut has_time, mut after_space) = (None, false, true);
    while let Some(next) = text.peek() {
        match next {
            b'+' | b'-' if has_time || offset.is_some() => offset = Some(text.sign()? * text.offset()?),
            b'0'..=b'9' | b'-' if next != b'-' || after_space && count == 1 => {
                let (sign, (number, length)) = (text.sign().unwrap_or(1.0), text.number()?);
                if !has_time && text.eat(b':') {
                    (fields[HOURS], has_time) = (number, true);
                    text.rest_of_time(&mut fields, |text| Some(text.number()?.0))?;
                } else {
                    *numbers.get_mut(count)? = (sign * number, length);
                    count += 1;
                }
            }
            b'a'..=b'z' => {
                let word = text.take_while(u8::is_ascii_alphabetic);
                let starts = |name: &str| word.units().take(name.len()).map(|unit| unit | 32).eq(lower(name));
                let is = |name: &str| word.len() == name.len() && starts(name);
                if let Some(index) = MONTH_NAMES.iter().position(|name| starts(name)) {
                    month = Some(index as f64);
                } else if has_time && (is("am") || is("pm")) {
                    let hours = Some(fields[HOURS]).filter(|&hours| hours <= 12.0)?;
                    fields[HOURS] = f64::from(hours as u8 % 12) + if is("pm") { 12.0 } else { 0.0 };
                } else if let Some(zone) = ZONE_NAMES.iter().find(|zone| count > 0 && is(zone.0)) {
                    offset = Some(f64::from(zone.1) * 60.0);
                } else if count > 0 || has_time {
                    return None;
                }
            }
            b'(' => _ = text.take_while(|&unit| unit != b')'),
            _ => text.at += 1,
        }
        after_space = next == b' ';
    }

    let is_day = |number: (f64, usize)| number.1 <= 2 && (1.0..=31.0).contains(&number.0);
    let no_year = (2001.0, 4);
    let (year, month, date) = match (month, &numbers[..count]) {
        (Some(month), &[date]) if is_day(date) => (no_year, month, date.0),
        (Some(month), &[year]) => (year, month, 1.0),
        (Some(month), &[date, year]) if is_day(date) => (year, month, date.0),
        (Some(month), &[year, date]) => (year, month, date.0),
        (None, &[month, date]) if is_day(month) => (no_year, month.0 - 1.0, date.0),
        (None, &[year, month]) => (year, month.0 - 1.0, 1.0),
        (None, &[month, date, year]) if is_day(month) => (year, month.0 - 1.0, date.0),
        (None, &[year, month, date]) => (year, month.0 - 1.0, date.0),
        _ => return None,
    };
    let century = match year {
        (0.0..50.0, ..=2) => 2000.0,
        (50.0.., ..=2) => 1900.0,
        _ => 0.0,
    };
    (fields[YEAR], fields[MONTH], fields[DATE]) = (year.0 + century, month, date);
    Some(Parsed { fields, offset })
}

fn lower(name: &str) -> impl Iterator<Item = u16> {
    name.bytes().map(|byte| byte.to_ascii_lowercase().into())
}
