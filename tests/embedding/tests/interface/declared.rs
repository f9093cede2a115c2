use porf::{ErrorKind, Kind, Options, Result};
use porf_embedding_tests::documented::{self, Heading, Point, Priced};
use porf_embedding_tests::shop::{self, *};

use crate::{failure, stressed};

pub fn order() -> Order {
    let item = |name: &str, unit_price, count| Item { name: name.into(), unit_price, count };
    Order {
        items: vec![item("tea", 250.0, 2), item("crème", 99.0, 1)],
        shipping: Shipping::NextDay,
        note: None,
        coupon: None,
        window: (9.0, 17.5),
        tags: [("gift".into(), true), ("7".into(), false), ("__proto__".into(), true)].into(),
    }
}

pub const ORDER: &str = concat!(
    r#"{"items":[{"unitPrice":250,"name":"tea","count":2},{"unitPrice":99,"name":"crème","count":1}],"#,
    r#""shipping":"next-day","coupon":null,"window":[9,17.5],"tags":{"7":false,"__proto__":true,"gift":true}}"#
);

#[test]
fn structs_and_enums_cross_both_ways() -> Result<()> {
    for mut js in [stressed()?, Instance::new()?] {
        assert_eq!(js.total(&order())?, 1099.0);
        assert_eq!(js.describe(&order())?, ORDER);
        assert_eq!(js.parse(ORDER)?, order());
        assert_eq!(js.identity(&order())?.to::<Order>()?, order());
    }
    assert_eq!((raise(Level::Low)?, raise(Level::Usual)?), (Level::Usual, Level::High));
    assert_eq!(centre(&CentreBox { low: 1.0, high: 2.0 })?, CentreResult { at: 1.5 });
    Ok(())
}

#[test]
fn primitives_arrays_and_tuples_cross() -> Result<()> {
    let mut js = stressed()?;
    assert_eq!(js.shout(&["a", "é"])?, ["A", "É"]);
    assert_eq!(js.shout(&[String::from("ß")])?, ["SS"]);
    assert_eq!(js.swap((1.5, "x".into()))?, ("x".into(), 1.5));
    assert_eq!((js.halve(-8)?, js.square(-(1 << 62))?), (-4, 1 << 124));
    assert_eq!(js.greet(None, None)?, "undefined .");
    assert_eq!(js.greet(Some("Ada"), Some("!"))?, "Ada !");
    assert_eq!(js.holes(2usize)?, [None, None]);
    Ok(())
}

#[test]
fn typed_arrays_are_lent_as_arguments_and_copied_as_results() -> Result<()> {
    assert_eq!(mean(&[1.0, 2.0])?, 1.5);
    assert_eq!(middle(&vec![1, 2, 3, 4])?, [2, 3]);
    let mut pixels = [100, 200];
    brighten(&mut pixels, ())?;
    assert_eq!(pixels, [200, 255]);
    assert_eq!(brighten(&pixels, 1).unwrap_err().name(), "TypeError");
    Ok(())
}

#[test]
fn a_result_that_contradicts_its_type_names_the_field() {
    for (from, to, expected) in [
        (r#""count":1"#, r#""count":1.5"#, "result.items[1].count: 1.5 cannot be converted to `u32` exactly"),
        (r#""name":"tea","#, "", "result.items[0].name: a JS value of kind Undefined cannot be converted to `String`"),
        ("next-day", "soon", r#"result.shipping: "soon" is not a `Shipping`"#),
        ("[9,17.5]", "[9]", "result.window: an array of 1 cannot be converted to a tuple of 2"),
        (r#""gift":true"#, r#""gift":1"#, "result.tags.gift: a JS value of kind Number cannot be converted to `bool`"),
        (ORDER, "null", "result: a JS value of kind Null cannot be converted to `Order`"),
    ] {
        assert_eq!(failure(parse(&ORDER.replace(from, to))), expected);
    }
    let error = halve(5).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::Conversion, "result"));
}

#[test]
fn nothing_is_lost_silently() {
    assert_eq!(failure(first_unit("🦀")), "result: a JS string with a lone surrogate cannot be converted to `String`");
    assert_eq!(failure(square(1 << 64)), "result: the BigInt does not fit in 128 bits");
    assert_eq!(failure(raise(Level::High)), "result: 10 is not a `Level`");
    assert_eq!(
        failure(holes((1u64 << 53) + 1)),
        "length: 9007199254740993 is beyond the integers that a JS number holds exactly"
    );
}

#[test]
fn a_struct_may_hold_itself_but_a_value_may_not() -> Result<()> {
    let link = |value, next: Option<Chain>| Chain { value, next: next.map(Box::new) };
    assert_eq!(reverse(&link(1.0, Some(link(2.0, None))))?, link(2.0, Some(link(1.0, None))));
    assert_eq!(ring().unwrap_err().message(), "the value contains itself, or is nested too deeply");
    Ok(())
}

#[test]
fn a_result_that_would_fill_the_hosts_memory_is_an_error() -> Result<()> {
    assert_eq!(failure(holes(u32::MAX)), "result: a sparse array of 4294967295 is too long");
    assert_eq!(Instance::with_options(Options::new().memory_limit(4 << 20))?.vast().unwrap_err().name(), "RangeError");
    Ok(())
}

#[test]
fn literals_are_constants_and_other_variables_are_read() -> Result<()> {
    const SIGN: &str = shop::CURRENCY_SIGN;
    assert_eq!((MAX_ITEMS, SIGN), (10.0, "€"));
    let mut js = Instance::new()?;
    js.total(&order())?;
    assert_eq!((js.rates()?, js.calls()?), (vec![2.0, 1.0], 1.0));
    Ok(())
}

#[test]
fn jsdoc_declares_types_too() -> Result<()> {
    let start = Point { x: 0.0, y: 0.0, label: Some("home".into()) };
    assert_eq!(documented::walk(&start, Heading::North, None)?, Point { y: 1.0, ..start.clone() });
    assert_eq!(documented::walk(&start, Heading::East, Some(3.0))?.x, 3.0);
    assert_eq!(documented::count_nulls(&[None, Some(1.0), None])?, 2.0);
    assert!(documented::any_free(&[Priced { unit_price: 0.0 }])?);
    assert_eq!(documented::vague(1, 2)?.kind(), Kind::Number);
    Ok(())
}

#[test]
fn the_macro_reads_annotations_and_both_kinds_of_comment() -> Result<()> {
    porf::porf_js! {
        interface Size { width: number; height: number }

        /// @param {string} text
        /// @returns {boolean}
        function isEmpty(text) { return text === ""; }

        /** @returns {u8} */
        function seven() { return 7; }

        function area(size: Size): number { return size.width * size.height; }
    }
    assert_eq!((is_empty("")?, seven()?, area(&Size { width: 2.0, height: 3.0 })?), (true, 7, 6.0));
    Ok(())
}

#[test]
fn doc_comments_carry_over() {
    let (documented, shop) = (
        include_str!(concat!(env!("OUT_DIR"), "/porf/documented.rs")),
        include_str!(concat!(env!("OUT_DIR"), "/porf/shop.rs")),
    );
    for text in [
        r"Takes some steps.\n\n- `from`: Where to start.\n\nReturns: Where they end.",
        "A place on the map.",
        "Eastwards.",
    ] {
        assert!(documented.contains(&format!("#[doc = \"{text}\"]")), "{text}");
    }
    for text in ["How an order travels.", "In cents.", "Holds money."] {
        assert!(shop.contains(&format!("#[doc = \"{text}\"]")), "{text}");
    }
}

#[test]
fn a_declared_type_is_only_a_hint() -> Result<()> {
    porf::porf_js! {
        interface Size { width: number }
        function double(size: Size, factor: number): unknown { return size.width + factor; }
        function lie(): unknown { return [double({ width: "1" } as any, 2), double(Object.create({ width: 1 }), 0.5)]; }
        function negate(x: number): number { return -x; }
    }
    assert_eq!(double(&Size { width: 1.5 }, 2)?.to::<f64>()?, 3.5);
    assert_eq!(lie()?.to::<(String, f64)>()?, ("12".into(), 1.5));
    for x in [0.0, -0.0, 1.0, 0.5, -2147483648.0, 9007199254740992.0, 1e300, f64::NEG_INFINITY] {
        assert_eq!(negate(x)?.to_bits(), (-x).to_bits(), "{x}");
    }
    Ok(())
}

#[test]
fn text_in_any_script_crosses_at_any_length() -> Result<()> {
    for (length, odd) in (0..40).flat_map(|length| ["", "é", "ÿ", "Ā", "世", "🦀"].map(|odd| (length, odd))) {
        for text in ["a".repeat(length) + odd, odd.to_owned() + &"a".repeat(length)] {
            let value = identity(text.as_str())?;
            assert_eq!((value.length()?, value.to::<String>()?), (text.encode_utf16().count(), text));
        }
    }
    Ok(())
}
