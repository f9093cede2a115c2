//! What programs of several kinds link.

use porf_abi::builtins::natives;
use porf_abi::functions::RuntimeFn;
use porf_abi::reach::{Uses, reach};

fn linked(names: &[&str], functions: &[RuntimeFn], computed_names: bool) -> Vec<&'static str> {
    let names: Vec<_> = names.iter().map(|name| name.to_string()).collect();
    reach(&Uses { names: &names, intrinsics: &[], functions, computed_names })
        .natives
        .iter()
        .map(|native| native.path)
        .collect()
}

#[test]
fn addition_links_little_more_than_conversions() {
    let paths = linked(&["add"], &[RuntimeFn::Add], false);
    assert!(paths.contains(&"object_prototype::to_string") && paths.len() < 30, "{paths:?}");
}

#[test]
fn a_function_needs_both_its_object_and_its_name() {
    let links_has = |names: &[&str]| linked(names, &[], false).contains(&"reflect::has");
    assert_eq!([links_has(&["Reflect", "has"]), links_has(&["Reflect"]), links_has(&["has"])], [true, false, false]);
}

#[test]
fn a_symbol_method_is_linked_by_syntax_or_by_the_symbol() {
    let links =
        |names: &[&str], functions: &[RuntimeFn]| linked(names, functions, false).contains(&"function::has_instance");
    assert!(links(&[], &[RuntimeFn::InstanceOf]) && links(&["Symbol", "hasInstance"], &[]) && !links(&["Symbol"], &[]));
}

#[test]
fn computed_names_and_reflection_link_all_that_an_object_has() {
    for paths in [linked(&[], &[], true), linked(&["Reflect", "get"], &[], false)] {
        assert!(
            paths.contains(&"function::bind")
                && paths.contains(&"object::assign")
                && !paths.contains(&"proxy::construct")
        );
    }
}

#[test]
fn every_native_can_be_reached() {
    let paths = linked(&["globalThis"], RuntimeFn::ALL, true);
    let missed: Vec<_> = natives().into_iter().filter(|native| !paths.contains(&native.path)).collect();
    assert_eq!(missed, []);
}
