use calling::{make_basket, reprice, scale_all};

porf::include_js!(calling);
porf::include_js!(geometry);

#[test]
fn arguments() -> porf::Result<()> {
    let mut values = [1.0, 2.0];
    assert_eq!(scale_all(&mut values, 3)?.r#type, 0);
    assert_eq!(values, [3.0, 6.0]);
    Ok(())
}

#[test]
fn values() -> porf::Result<()> {
    let basket = make_basket()?;
    basket.set("owner", "Ada")?;
    basket.invoke("add", ("milk", 2))?;
    let first: String = basket.get("items")?.get(0)?.to()?;
    assert_eq!(first, "milk for Ada");
    Ok(())
}

#[test]
fn with_serde() -> porf::Result<()> {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Order {
        price: u32,
    }
    let order = Order { price: 4 };
    let order: Order = reprice(porf::Serde(&order))?.deserialize()?;
    assert_eq!(order.price, 8);
    Ok(())
}

#[test]
#[allow(clippy::undocumented_unsafe_blocks, reason = "the memory is that of this module, and is used while it is lent")]
fn from_c() -> porf::Result<()> {
    unsafe extern "C" {
        fn square_diagonal(memory: *mut u8, side: f64) -> porf::ReturnValue;
    }
    let mut js = geometry::Instance::new()?;
    let diagonal = js.call_raw(|memory| unsafe { square_diagonal(memory, 1.0) })?;
    assert_eq!(diagonal.value, 2f64.sqrt());
    Ok(())
}

#[test]
fn with_jsdoc() -> porf::Result<()> {
    assert_eq!(calling::walk(&calling::Point { x: 1.0, label: None }, None)?.x, 2.0);
    Ok(())
}
