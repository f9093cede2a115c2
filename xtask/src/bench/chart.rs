//! Keeps each run's times relative to Node's, and draws the latest as a dot for each engine on each program.

use std::fmt::Write;
use std::fs;

use anyhow::{Result, bail, ensure};

use super::engines::Engine;
use crate::shell::{root, workshop};

const SETS: [&str; 4] = ["numeric", "dynamic", "packages", "startup"];
/// The axis has the powers of two from the first to the second. A dot beyond it is drawn at its end.
const EXPONENTS: (i32, i32) = (-4, 5);
const LEFT: f64 = 130.0;
const OCTAVE: f64 = 66.0;
const ROW: f64 = 17.0;
/// Okabe and Ito's colours, which stay apart under colour blindness.
const COLOURS: [&str; 7] = ["#999999", "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#cc79a7", "#d55e00"];

/// Each figure is of a program and an engine.
pub fn keep<'a>(set: &str, ratios: impl Iterator<Item = (&'a str, &'a str, f64)>) -> Result<()> {
    let lines: String = ratios.map(|(program, engine, ratio)| format!("{program}\t{engine}\t{ratio}\n")).collect();
    Ok(fs::write(workshop("figures")?.join(set), lines)?)
}

fn across(ratio: f64) -> f64 {
    let (low, high) = (f64::from(EXPONENTS.0), f64::from(EXPONENTS.1));
    LEFT + OCTAVE * (ratio.log2().clamp(low, high) - low)
}

pub fn draw() -> Result<()> {
    let (node, right) = (Engine::Node.name(), across(f64::INFINITY));
    let (mut body, mut engines, mut y) = (String::new(), Vec::<String>::new(), 3.0 * ROW);
    for set in SETS {
        let Ok(figures) = fs::read_to_string(workshop("figures")?.join(set)) else { continue };
        y += 1.5 * ROW;
        writeln!(body, r#"<text x="8" y="{y}" font-weight="bold">{set}</text>"#)?;
        let mut previous = "";
        for line in figures.lines() {
            let [program, engine, ratio] = line.split('\t').collect::<Vec<_>>()[..] else {
                bail!("`{line}` is no figure")
            };
            if std::mem::replace(&mut previous, program) != program {
                y += ROW;
                writeln!(
                    body,
                    r##"<text x="16" y="{y}">{program}</text><path d="M{LEFT} {y}H{right}" stroke="#eee"/>"##
                )?;
            }
            let ratio: f64 = ratio.parse()?;
            if engine != node && !ratio.is_nan() {
                let index = engines.iter().position(|known| known == engine).unwrap_or_else(|| {
                    engines.push(engine.into());
                    engines.len() - 1
                });
                body += &dot(across(ratio), y, index, &format!("{engine}: {ratio:.2}"));
            }
        }
    }
    ensure!(!engines.is_empty(), "there are no figures: run `cargo xtask bench` first");

    let (width, height, top) = (right + 30.0, y + ROW, 4.0 * ROW);
    let mut svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" "#);
    writeln!(svg, r#"font-family="sans-serif" font-size="12"><style>text {{ dominant-baseline: middle }}</style>"#)?;
    writeln!(svg, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    writeln!(svg, r#"<text x="8" y="12" font-weight="bold">Time relative to {node}; further left is faster</text>"#)?;
    let mut x = 14.0;
    for (index, engine) in engines.iter().enumerate() {
        writeln!(svg, r#"{}<text x="{}" y="34">{engine}</text>"#, dot(x, 34.0, index, engine), x + 9.0)?;
        x += 30.0 + 6.5 * engine.len() as f64;
    }
    for exponent in EXPONENTS.0..=EXPONENTS.1 {
        let (x, colour) = (across(2f64.powi(exponent)), if exponent == 0 { "#333" } else { "#ddd" });
        let label = format!("{}{}", if exponent < 0 { "1/" } else { "" }, 1 << exponent.abs());
        writeln!(svg, r#"<path d="M{x} {top}V{y}" stroke="{colour}"/>"#)?;
        writeln!(svg, r#"<text x="{x}" y="{}" text-anchor="middle">{label}</text>"#, top - 9.0)?;
    }
    Ok(fs::write(root().join("docs/performance.svg"), svg + &body + "</svg>\n")?)
}

fn dot(x: f64, y: f64, engine: usize, title: &str) -> String {
    let colour = COLOURS[engine % COLOURS.len()];
    format!(
        "<circle cx=\"{x:.1}\" cy=\"{y}\" r=\"4.5\" fill=\"{colour}\" opacity=\"0.85\"><title>{title}</title></circle>\n"
    )
}
