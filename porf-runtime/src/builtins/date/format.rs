//! Valid time values as text.

use alloc::format;
use alloc::string::String;

use super::calendar::{self, MINUTE, MONTH_NAMES, Zone};

const DAY_NAMES: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

fn fields(time: f64) -> [i32; 7] {
    calendar::split(time).map(|field| field as i32)
}

fn year_text(year: i32) -> String {
    format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs())
}

/// Puts the digits of numbers, which are not negative, in place of the runs of zeroes.
fn fill<const N: usize>(template: impl Into<String>, numbers: [i32; N]) -> String {
    let mut bytes = template.into().into_bytes();
    for (run, mut number) in bytes.split_mut(|&byte| byte != b'0').filter(|run| !run.is_empty()).zip(numbers) {
        for digit in run.iter_mut().rev() {
            (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
        }
    }
    String::from_utf8(bytes).unwrap_or_default()
}

pub fn iso(time: f64) -> String {
    let [year, month, date, hours, minutes, seconds, milliseconds] = fields(time);
    let numbers = [year.abs(), month + 1, date, hours, minutes, seconds, milliseconds];
    match year {
        ..0 => fill("-000000-00-00T00:00:00.000Z", numbers),
        0..=9999 => fill("0000-00-00T00:00:00.000Z", numbers),
        _ => fill("+000000-00-00T00:00:00.000Z", numbers),
    }
}

pub fn utc(time: f64) -> String {
    let [year, month, date, hours, minutes, seconds, _] = fields(time);
    let (day, month) = (DAY_NAMES[calendar::weekday(time)], MONTH_NAMES[month as usize]);
    let (sign, digits) = (if year < 0 { " -" } else { " " }, year.abs().max(1000).ilog10() as usize + 1);
    let template = [day, ", 00 ", month, sign, &"000000"[..digits], " 00:00:00 GMT"].concat();
    fill(template, [date, year.abs(), hours, minutes, seconds])
}

pub fn date(time: f64, zone: Zone) -> String {
    let local = zone.to_local(time);
    let [year, month, date, ..] = fields(local);
    format!("{} {} {date:02} {}", DAY_NAMES[calendar::weekday(local)], MONTH_NAMES[month as usize], year_text(year))
}

pub fn time(time: f64, zone: Zone) -> String {
    let [_, _, _, hours, minutes, seconds, _] = fields(zone.to_local(time));
    let offset = (zone.0(time) / MINUTE) as i32;
    format!("{hours:02}:{minutes:02}:{seconds:02} GMT{:+05}", offset / 60 * 100 + offset % 60)
}

/// As in the locale `en-US`.
pub fn locale_date(time: f64, zone: Zone) -> String {
    let [year, month, date, ..] = fields(zone.to_local(time));
    format!("{}/{date}/{year}", month + 1)
}

/// As in the locale `en-US`.
pub fn locale_time(time: f64, zone: Zone) -> String {
    let [_, _, _, hours, minutes, seconds, _] = fields(zone.to_local(time));
    format!("{}:{minutes:02}:{seconds:02} {}", (hours + 11) % 12 + 1, if hours < 12 { "AM" } else { "PM" })
}
