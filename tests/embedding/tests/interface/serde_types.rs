use std::collections::BTreeMap;

use porf::{Result, Serde};
use porf_embedding_tests::shop::{self, evaluate, identity};
use porf_embedding_tests::values;
use serde::{Deserialize, Serialize};

use crate::declared::{ORDER, order};
use crate::{failure, stressed};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Dot,
    Circle(f32),
    Line(i8, i8),
    Box { width: u16 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Drawing {
    first_letter: char,
    shapes: Vec<Shape>,
    layers: BTreeMap<i32, Option<String>>,
    title: Option<String>,
    nothing: (),
    wide: (i128, u128),
}

#[test]
fn every_form_goes_in_and_comes_out() -> Result<()> {
    let drawing = Drawing {
        first_letter: '🦀',
        shapes: vec![Shape::Dot, Shape::Circle(0.1), Shape::Line(-1, 1), Shape::Box { width: 9 }],
        layers: [(-1, Some("ground".into())), (2, None)].into(),
        title: None,
        nothing: (),
        wide: (i128::MIN, u128::MAX),
    };
    let mut js = stressed()?;
    let value = js.identity(Serde(&drawing))?;
    assert_eq!(value.keys()?, ["firstLetter", "shapes", "layers", "nothing", "wide"]);
    assert_eq!(value.get("shapes")?.get(3)?.get("Box")?.get("width")?.to::<u16>()?, 9);
    assert_eq!(value.deserialize::<Drawing>()?, drawing);
    assert_eq!(values::identity(Serde(&drawing))?.deserialize::<Drawing>()?, drawing);
    Ok(())
}

#[test]
fn it_agrees_with_json() -> Result<()> {
    let json: serde_json::Value = serde_json::from_str(ORDER).unwrap();
    let mut js = stressed()?;
    assert_eq!(js.evaluate(ORDER)?.deserialize::<serde_json::Value>()?, json);
    assert_eq!(js.identity(Serde(&json))?.to::<shop::Order>()?, order());
    assert_eq!(serde_json::from_str::<shop::Order>(ORDER).unwrap(), order());
    assert_eq!(js.identity(Serde(order()))?.to::<shop::Order>()?, order());
    Ok(())
}

#[test]
fn collections_and_bigints_are_read_too() -> Result<()> {
    assert_eq!(evaluate("map")?.deserialize::<BTreeMap<u8, Vec<char>>>()?, [(1, vec!['a', 'b'])].into());
    let mut js = stressed()?;
    assert_eq!(js.to_value(&[1.5f32, 2.0])?.deserialize::<[f64; 2]>()?, [1.5, 2.0]);
    assert_eq!(evaluate("big")?.deserialize::<u64>()?, 1 << 63);
    Ok(())
}

#[test]
fn a_loss_is_an_error_that_names_the_field() -> Result<()> {
    assert_eq!(
        failure(identity(Serde(BTreeMap::from([("ids", [0, (1u64 << 53) + 1])])))),
        "value.ids[1]: 9007199254740993 is beyond the integers that a JS number holds exactly"
    );
    let shapes = |text| evaluate(text)?.deserialize::<Vec<Shape>>();
    assert_eq!(
        failure(shapes(r#"["Dot", {"Box": {"width": 2.5}}]"#)),
        "[1].Box.width: 2.5 cannot be converted to `u16` exactly"
    );
    assert_eq!(failure(shapes(r#"[{"Box": {}}]"#)), "[0].Box: missing field `width`");
    assert_eq!(failure(shapes(r#"[{"Line": [1, 2, 3]}]"#)), "[0].Line: invalid length 3, expected fewer items");
    assert_eq!(
        failure(evaluate("date")?.deserialize::<serde_json::Value>()),
        "only a plain object can be converted to `map`"
    );

    let cycle = evaluate("{}")?;
    cycle.set("again", &cycle)?;
    assert_eq!(
        cycle.deserialize::<serde_json::Value>().unwrap_err().message(),
        "the value contains itself, or is nested too deeply"
    );
    Ok(())
}
