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

pub fn iso(time: f64) -> String {
    let [year, month, date, hours, minutes, seconds, milliseconds] = fields(time);
    let year = if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
    format!("{year}-{:02}-{date:02}T{hours:02}:{minutes:02}:{seconds:02}.{milliseconds:03}Z", month + 1)
}

pub fn utc(time: f64) -> String {
    let [year, month, date, hours, minutes, seconds, _] = fields(time);
    let (day, month, year) = (DAY_NAMES[calendar::weekday(time)], MONTH_NAMES[month as usize], year_text(year));
    format!("{day}, {date:02} {month} {year} {hours:02}:{minutes:02}:{seconds:02} GMT")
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
