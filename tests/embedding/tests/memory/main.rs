//! What happens when memory runs out, and that it does not run out by itself.

mod allocator;
mod exhaustion;
#[cfg(target_os = "linux")]
mod soak;

/// Runs one test again in a process of its own, after a shell command. Gives true in that process.
#[cfg(target_os = "linux")]
fn is_alone(test: &str, preparation: &str) -> bool {
    const ALONE: &str = "PORF_TEST_IS_ALONE";
    if std::env::var_os(ALONE).is_some() {
        return true;
    }
    let mut again = std::process::Command::new("sh");
    again
        .arg("-c")
        .arg(format!("{preparation} && exec \"$0\" --nocapture {test}"))
        .arg(std::env::current_exe().unwrap());
    let output = again.env(ALONE, "1").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("1 passed"), "{output:?}");
    print!("{printed}");
    false
}
