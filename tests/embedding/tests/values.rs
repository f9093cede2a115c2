//! What crosses between Rust and JS.

use porf::{Clamped, ErrorKind, Kind, Result, ReturnValue, tags};
use porf_embedding_tests::values::*;

fn text(result: Result<ReturnValue>) -> String {
    result.and_then(String::try_from).unwrap()
}

#[test]
fn numbers_cross_exactly() -> Result<()> {
    let sum = add(1, 2.5)?;
    assert_eq!((sum.value, sum.r#type), (3.5, 1));
    assert_eq!(identity(-0.0)?.value.to_bits(), (-0.0f64).to_bits());
    assert_eq!(add(i32::MAX, u32::MAX)?.value, 6_442_450_942.0);
    assert_eq!(identity((1u64 << 53) - 1)?.value, 9_007_199_254_740_991.0);
    for error in [identity(1u64 << 53), identity(i64::MIN), identity(usize::MAX)] {
        assert_eq!(error.unwrap_err().kind(), ErrorKind::Conversion);
    }
    Ok(())
}

#[test]
fn no_nan_passes_for_another_type() -> Result<()> {
    for high in 0xffff_ffe0..=0xffff_ffffu64 {
        let nan = f64::from_bits(high << 32 | 0x1234);
        assert_eq!(text(type_of(nan)), "number");
        assert!(f64::try_from(add(nan, 1)?)?.is_nan());
        assert!(f64::try_from(sum(&[nan])?)?.is_nan());
    }
    Ok(())
}

#[test]
fn other_primitives_cross() -> Result<()> {
    assert!(bool::try_from(identity(true)?)?);
    assert_eq!(text(type_of(())), "undefined");
    assert_eq!(text(type_of(None::<&str>)), "undefined");
    assert_eq!(text(identity(Some("some"))), "some");
    assert_eq!(identity(ReturnValue::NULL)?.kind(), Kind::Null);
    for sample in ["", "plain", "a\0b", "café", "日本語", "🦀"] {
        assert_eq!(text(add(sample, String::from("!"))), format!("{sample}!"));
    }
    Ok(())
}

#[test]
fn results_have_porffors_tags() -> Result<()> {
    use Kind::*;
    let results = (0..12).map(sample).collect::<Result<Vec<_>>>()?;
    assert_eq!(results.iter().map(|one| one.r#type).collect::<Vec<_>>(), [0, 7, 2, 1, 4, 195, 67, 5, 6, 72, 84, 7]);
    let kinds = [Undefined, Null, Boolean, Number, BigInt, String, String, Symbol, Function, Array, TypedArray, Object];
    assert_eq!(results.iter().map(|one| one.kind()).collect::<Vec<_>>(), kinds);
    assert_eq!(
        format!("{:?}", &results[..8]),
        r#"[Undefined, Null, Boolean(true), Number(1.5), BigInt(10), String("a"), String("€"), Symbol]"#
    );
    assert_eq!(format!("{:?} {:?}", identity(3)?, porf::Value::from(-0.0)), "Number(3.0) Number(-0.0)");
    assert_eq!(format!("{} {} {}", results[1], results[9], results[11]), "null 1,2 [object Object]");
    assert_eq!(format!("{} {:.2} {:>4}", identity(1e21)?, identity(1.5)?, identity("ab")?), "1e+21 1.50   ab");
    Ok(())
}

#[test]
fn a_conversion_never_loses_anything() -> Result<()> {
    assert_eq!(u8::try_from(identity(255)?)?, 255);
    assert_eq!(f32::try_from(identity(0.5)?)?, 0.5);
    let errors = [
        (u8::try_from(identity(256)?).err(), "256 cannot be converted to `u8` exactly"),
        (u32::try_from(identity(-1)?).err(), "-1 cannot be converted to `u32` exactly"),
        (i32::try_from(identity(f64::NAN)?).err(), "NaN cannot be converted to `i32` exactly"),
        (i64::try_from(identity(2f64.powi(63))?).err(), "9223372036854776000 cannot be converted to `i64` exactly"),
        (f32::try_from(identity(0.1)?).err(), "0.1 cannot be converted to `f32` exactly"),
        (f64::try_from(identity("1")?).err(), "a JS value of kind String cannot be converted to `f64`"),
        (String::try_from(identity(1)?).err(), "a JS value of kind Number cannot be converted to `String`"),
        (
            String::try_from(first_unit("🦀")?).err(),
            "a JS string with a lone surrogate cannot be converted to `String`",
        ),
    ];
    for (error, message) in errors {
        assert_eq!(error.as_ref().map(|error| (error.kind(), error.message())), Some((ErrorKind::Conversion, message)));
    }
    Ok(())
}

#[test]
fn slices_are_typed_arrays() -> Result<()> {
    let names = [
        (class_name(&[0u8]), "Uint8"),
        (class_name(Clamped(&[0])), "Uint8Clamped"),
        (class_name(&[0i8][..]), "Int8"),
        (class_name(&mut [0u16]), "Uint16"),
        (class_name(&mut [0i16][..]), "Int16"),
        (class_name(&Vec::<u32>::new()), "Uint32"),
        (class_name(&mut Vec::<i32>::new()), "Int32"),
        (class_name(&[0u64]), "BigUint64"),
        (class_name(&[0i64]), "BigInt64"),
        (class_name(&[0f32]), "Float32"),
        (class_name(&[0f64]), "Float64"),
    ];
    for (found, name) in names {
        assert_eq!(text(found), format!("[object {name}Array]"));
    }
    let mut target = [0u8; 3];
    scale(&mut target[..2], &[1.5, 200.0, 7.0], 2)?;
    assert_eq!(target, [3, 144, 0]);
    scale(Clamped(&mut target), &[1.25, 200.0, -7.0], 2)?;
    assert_eq!(target, [2, 255, 0]);
    Ok(())
}

#[test]
fn js_cannot_change_a_shared_slice() -> Result<()> {
    for how in 0..8 {
        let (shared, mut exclusive) = (std::hint::black_box([2u8, 1]), [2u8, 1]);
        overwrite(&mut exclusive, how)?;
        assert_ne!(exclusive, [2, 1], "way {how} writes nothing");
        assert_eq!(overwrite(&shared, how).unwrap_err().name(), "TypeError", "way {how}");
        assert_eq!(*std::hint::black_box(&shared), [2, 1]);
    }
    Ok(())
}

#[test]
fn a_throw_is_an_error_and_the_instance_lives_on() -> Result<()> {
    let error = raise_custom("line 3").unwrap_err();
    assert_eq!((error.kind(), error.name(), error.message()), (ErrorKind::Thrown, "ParseError", "line 3"));
    assert_eq!(error.to_string(), "ParseError: line 3");
    assert!(error.stack().contains("\n    at raiseCustom (values.js:"), "{}", error.stack());
    assert_eq!(raise(42).unwrap_err().to_string(), "42");
    assert_eq!(raise(()).unwrap_err().to_string(), "undefined");
    assert_eq!(manhattan(()).unwrap_err().name(), "TypeError");
    assert_eq!(add(1, 1)?.value, 2.0);
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
    Ok(())
}

#[test]
fn a_ticket_lasts_for_64_more() -> Result<()> {
    let mut js = Instance::with_options(porf::Options::new().collect_always())?;
    let (point, label) = (js.make_point(3, 4)?, js.add("a", "b")?);
    for _ in 0..62 {
        js.make_point(0, 0)?;
    }
    assert_eq!(js.manhattan(point)?.value, 7.0);
    js.make_point(0, 0)?;
    assert_eq!(js.manhattan(point).unwrap_err().name(), "TypeError");
    assert_eq!(String::try_from(label).unwrap_err().kind(), ErrorKind::Stale);
    Ok(())
}

#[test]
fn a_foreign_or_forged_ticket_is_an_error() -> Result<()> {
    let mut other = Instance::new()?;
    let label = other.add("a", "b")?;
    assert_eq!(identity(label).unwrap_err().name(), "TypeError");
    let elsewhere = std::thread::spawn(move || String::try_from(label)).join().unwrap();
    assert_eq!(elsewhere.unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(String::try_from(label)?, "ab");
    drop(other);
    assert_eq!(String::try_from(label).unwrap_err().kind(), ErrorKind::Stale);

    let real = make_point(1, 2)?.value;
    for value in [real + 1.0, 1.0, -1.0, 0.5, 1e300, f64::NAN] {
        for r#type in [tags::STRING, tags::OBJECT, tags::FUNCTION, tags::TYPED_ARRAY, tags::THROW, 999] {
            let forged = ReturnValue { value, r#type };
            assert!(identity(forged).is_err() && String::try_from(forged).is_err(), "{value} as {type}");
        }
    }
    assert!(String::try_from(ReturnValue { value: real, r#type: tags::STRING }).is_err());
    assert_eq!(add(ReturnValue { value: 7.0, r#type: tags::BOOLEAN }, 0)?.value, 1.0);
    Ok(())
}
