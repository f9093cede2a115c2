use std::sync::mpsc;

porf::include_js!(bits);
porf::include_js!(defines);
porf::include_js!(typed);
porf::include_js!(upper);

#[test]
fn declared_types() -> porf::Result<()> {
    let item = typed::Item { name: "tea".into(), unit_price: 3.0, note: None };
    assert_eq!(typed::total(&[item], typed::Shipping::NextDay)?, 8.0);
    Ok(())
}

#[test]
fn inline_wasm() -> porf::Result<()> {
    let mut floats = [0.0, 0.0, 0.0, 0.0, 1.0, 4.0, 9.0, 16.0];
    bits::roots(&mut floats)?;
    assert_eq!(floats[..4], [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(bits::count_ones(7)?.value, 3.0);
    Ok(())
}

#[test]
fn defined_names() -> porf::Result<()> {
    assert_eq!(defines::mode()?.to_string(), "development false");
    Ok(())
}

#[test]
fn files() -> porf::Result<()> {
    let (sender, lines) = mpsc::channel();
    upper::Instance::with_options(porf::Options::new().console(move |_, line| _ = sender.send(line.to_owned())))?;
    assert!(lines.try_recv().unwrap().starts_with("FUNCTION CHECK(AGE)"));
    Ok(())
}

#[test]
fn an_instance_of_2c() {
    unsafe extern "C" {
        safe fn instance_example() -> i32;
    }
    let statuses = include_str!(concat!(env!("OUT_DIR"), "/module.h")).split("WASM_OK").nth(1).unwrap();
    let trap = statuses.split(',').position(|name| name.contains("WASM_TRAP_DIVIDE_BY_ZERO"));
    assert_eq!(Some(instance_example() as usize), trap);
}
