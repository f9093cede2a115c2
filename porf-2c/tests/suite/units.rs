//! How functions are laid out in units.

use porf_2c::{Options, Unit};

/// A chain of calls. The function at `edited` is longer, and has a new one before it.
fn chain(edited: Option<usize>) -> Vec<Unit> {
    let mut text =
        "(module (@custom \"2c.hints\" \"trusted\\nhosted\") (memory 1) (export \"f\" (func $step0))".to_owned();
    for at in 0..400 {
        let extra = if edited == Some(at) { "(call $added) ".repeat(10) } else { String::new() };
        text += if edited == Some(at) { "(func $added)" } else { "" };
        text += &format!("(func $step{at} {extra} (i32.store (i32.const {at}) (i32.const 1)) (call $step{}))", at + 1);
    }
    crate::translate(&(text + "(func $step400))"), &Options { unit_size: Some(2000), ..Options::default() }).units
}

#[test]
fn an_edit_changes_few_units() {
    let before = chain(None);
    assert!((12..30).contains(&before.len()), "{} units", before.len());
    let changed: usize =
        (0..400).step_by(40).map(|at| chain(Some(at)).iter().filter(|unit| !before.contains(unit)).count()).sum();
    assert!(changed <= 20, "ten edits changed {changed} units");
}

#[test]
fn linkage_follows_use() {
    let text = r#"(module (@custom "2c.hints" "trusted\nhosted\ninline 0\ncold 1")
      (func $small) (func $rare (call $small)) (func $private) (func $unused)
      (func $entry (export "entry") (call $small) (call $rare) (call $private)))"#;
    let units = crate::translate(text, &Options { unit_size: Some(100_000), ..Options::default() }).units;
    let [hot, cold] = &units[..] else { panic!("{} units", units.len()) };
    assert!(!hot.cold && cold.cold);
    for unit in &units {
        assert!(unit.source.contains("static ALWAYS_INLINE void small(u8*);"));
        assert!(unit.source.contains("HIDDEN void module_fn_rare(u8*);"));
        assert!(!unit.source.contains("void unused"));
    }
    assert!(hot.source.contains("static void private(u8*);") && !cold.source.contains("private"));
}
