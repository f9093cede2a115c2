use porf_embedding_tests::awkward::{self, Context, Level, Self_};

struct Quiet;

impl awkward::Host for Quiet {
    fn r#type(
        &self,
        _: Context<'_>,
        text: String,
        number: Option<f64>,
        _: Option<porf::Value>,
    ) -> porf::Result<Option<awkward::Option>> {
        Ok(Some(awkward::Option { self_: text, r#type: Self_::Self_, a_b_: number.unwrap_or(2.0), a_b: None }))
    }

    fn drop(&self, _: Context<'_>) -> impl Future<Output = porf::Result<()>> + Send + 'static {
        std::future::ready(Ok(()))
    }

    fn call(&self, _: Context<'_>, _: porf::Value) -> porf::Result<()> {
        Ok(())
    }
}

#[test]
fn every_declaration_gets_a_name_that_compiles() -> porf::Result<()> {
    let mut js = awkward::Instance::new(Quiet)?;
    assert_eq!(js.ask()?, r#"[{"self":"s","type":"Self","a-b":2},null]"#);
    assert_eq!(js.echo(Self_::_1x, Level::TwoWords)?, (Self_::_1x, Level::TwoWords));
    assert_eq!(js.echo(Self_::日本, Level::Some_)?, (Self_::日本, Level::Some_));
    assert_eq!((awkward::VALUE.to_bits(), awkward::X), ((-0.0f64).to_bits(), 1e21));
    js.default().wait()?;
    assert_eq!(js.clone_new()?.handler(1)?, 2.0);
    Ok(())
}
