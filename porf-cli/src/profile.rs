//! `porf profile`: runs a program that samples its own stack, and sums the samples by JS function and line.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitStatus};

use porf_build::steps::{SITE_PREFIX, Scratch, Site};

use crate::Result;

/// How many rows each table has at most.
const ROWS: usize = 20;
const OUTSIDE: &str = "(outside JS)";

/// A stack of JS frames, outermost first, and the seconds that it stands for.
pub struct Sample<'s> {
    frames: Vec<(&'s Site, u32)>,
    seconds: f64,
}

impl Sample<'_> {
    fn functions(&self) -> Vec<String> {
        let functions: Vec<_> = self.frames.iter().flat_map(|(site, _)| &site.functions).cloned().collect();
        if functions.is_empty() { vec![OUTSIDE.into()] } else { functions }
    }

    fn lines(&self) -> Vec<String> {
        self.frames.iter().map(|(site, line)| format!("{}:{line}", site.file)).collect()
    }
}

pub fn record<'s>(program: &Path, arguments: &[OsString], sites: &'s [Site]) -> Result<(Vec<Sample<'s>>, ExitStatus)> {
    let scratch = Scratch::inside(program.parent().unwrap_or(program))?;
    let path = scratch.path().join("samples");
    let failed = |cause| format!("error: cannot profile the program: {cause}");
    let status = Command::new(program).args(arguments).env("PORF_SAMPLES", &path).status().map_err(failed)?;
    let bytes = fs::read(&path).map_err(failed)?;
    let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect();
    let (mut rest, mut records) = (&words[..], Vec::new());
    while let [time, count, after @ ..] = rest {
        let Some((addresses, after)) = after.split_at_checked(*count as usize) else { break };
        records.push((*time, addresses));
        rest = after;
    }

    let addresses: BTreeSet<_> = records.iter().flat_map(|record| record.1).copied().collect();
    let list = scratch.path().join("addresses");
    fs::write(&list, addresses.iter().map(|address| format!("{address:#x}\n")).collect::<String>()).map_err(failed)?;
    let frames = find_frames(program, fs::File::open(list).map_err(failed)?, sites)?;
    let mut before = 0;
    let sample = |&(time, addresses): &(u64, &[u64])| Sample {
        frames: addresses.iter().filter_map(|address| frames.get(address)).flatten().rev().copied().collect(),
        seconds: time.saturating_sub(std::mem::replace(&mut before, time)) as f64 / 1e9,
    };
    Ok((records.iter().map(sample).collect(), status))
}

/// By address, its frames, innermost first. There are several where the C compiler has inlined.
fn find_frames<'s>(
    program: &Path,
    addresses: fs::File,
    sites: &'s [Site],
) -> Result<HashMap<u64, Vec<(&'s Site, u32)>>> {
    let output = Command::new("addr2line").arg("-aie").arg(program).stdin(addresses).output();
    let output =
        output.map_err(|cause| format!("error: cannot run `addr2line`: {cause}\n  = help: install binutils"))?;
    if !output.status.success() {
        return Err(format!("error: `addr2line` failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let frame = |text: &str| {
        let (site, line) = text.rsplit_once(SITE_PREFIX)?.1.split_once(':')?;
        Some((sites.get(site.parse::<usize>().ok()?)?, line.split(' ').next()?.parse().unwrap_or(0)))
    };
    let (mut frames, mut address) = (HashMap::<_, Vec<_>>::new(), 0);
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        match line.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
            Some(next) => address = next,
            None => frames.entry(address).or_default().extend(frame(line)),
        }
    }
    Ok(frames)
}

pub fn report(samples: &[Sample]) -> String {
    let whole: f64 = samples.iter().map(|sample| sample.seconds).sum();
    let mut text = format!("{} samples, {:.0} ms of processor time\n", samples.len(), whole * 1e3);
    for (heading, stack) in [("Function", Sample::functions as fn(&_) -> _), ("Line", Sample::lines)] {
        let mut times = BTreeMap::<String, (f64, f64)>::new();
        for sample in samples {
            let stack: Vec<String> = stack(sample);
            for name in BTreeSet::from_iter(&stack) {
                let (own, total) = times.entry(name.clone()).or_default();
                *own += if Some(name) == stack.last() { sample.seconds } else { 0.0 };
                *total += sample.seconds;
            }
        }
        let mut rows = Vec::from_iter(times);
        rows.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let _ = writeln!(text, "\n{:>16}{:>16}  {heading}", "Self", "Total");
        for (name, (own, total)) in rows.into_iter().take(ROWS) {
            let [own, total] = [own, total].map(|time| format!("{:8.0} ms {:3.0}%", time * 1e3, time / whole * 100.0));
            let _ = writeln!(text, "{own}{total}  {name}");
        }
    }
    text
}

/// The "collapsed" format of flamegraph.pl and speedscope, in microseconds.
pub fn collapsed_stacks(samples: &[Sample]) -> String {
    let mut stacks = BTreeMap::<String, f64>::new();
    for sample in samples {
        let names: Vec<_> = sample.functions().iter().map(|name| name.replace(';', ",")).collect();
        *stacks.entry(names.join(";")).or_default() += sample.seconds;
    }
    stacks.iter().map(|(stack, seconds)| format!("{stack} {:.0}\n", seconds * 1e6)).collect()
}
