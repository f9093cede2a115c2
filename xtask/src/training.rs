//! Trains a package's driver on other inputs than those that it is tested and timed with.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::Run;

/// A driver generates its inputs from a seed. Training has another, and a sixth of the rounds.
const CHANGES: [(&str, &str); 2] = [("seed = 0x2545f491", "seed = 0x1234567"), ("run(ROUNDS)", "run(ROUNDS / 6)")];

pub fn train(mut porf: Command, driver: &Path, profile: &Path) -> Result<()> {
    let mut text = fs::read_to_string(driver)?;
    for (timed, trained) in CHANGES {
        ensure!(text.contains(timed), "{} has no `{timed}`", driver.display());
        text = text.replace(timed, trained);
    }
    // It must lie beside the driver to find the packages, and must not be taken for one.
    let copy = driver.with_extension("training.mts");
    fs::write(&copy, text)?;
    let trained = porf.arg("train").arg(&copy).arg(profile).read();
    fs::remove_file(copy)?;
    trained.map(drop)
}
