//! A library that embeds JS by both routes. Its tests are other crates, so they also test depending on one.
//!
//! The macro works in a doctest, beside the library's own:
//!
//! ```
//! porf::porf_js! { function negate(x) { return -x; } }
//! assert_eq!(negate(porf_embedding_tests::double(4)?)?.value, -8.0);
//! # Ok::<(), porf::Error>(())
//! ```

#![forbid(unsafe_code)]
#![deny(missing_docs)]

porf::include_js!(pub awkward);
porf::include_js!(pub documented);
porf::include_js!(pub endless);
porf::include_js!(pub geometry);
porf::include_js!(pub hosted);
porf::include_js!(pub hungry);
porf::include_js!(pub names);
porf::include_js!(pub scripts);
porf::include_js!(pub shop);
porf::include_js!(pub state);
porf::include_js!(pub values);

porf::porf_js! {
    function double(x) { return x * 2; }
}

#[test]
fn the_macro_works_in_a_unit_test() {
    assert_eq!(double(21).unwrap().value, 42.0);
}
