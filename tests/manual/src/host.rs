use std::collections::HashMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use closures::{on_change, sum_over};

porf::include_js!(closures);
porf::include_js!(pages);
porf::include_js!(shop);

#[test]
fn imports() -> porf::Result<()> {
    let prices = Prices(HashMap::from([("tea".into(), 3.0), ("milk".into(), 1.0)]));

    struct Prices(HashMap<String, f64>);

    impl shop::Host for Prices {
        fn price_of(&self, _: shop::Context<'_>, name: String) -> porf::Result<f64> {
            self.0.get(&name).copied().ok_or_else(|| porf::Error::named("RangeError", "no such item"))
        }
    }

    let mut js = shop::Instance::new(prices)?;
    js.total(&["tea", "milk"])?;
    assert_eq!(js.total(&["tea", "milk"])?, 4.0);
    assert_eq!(js.total(&["gold"]).unwrap_err().name(), "RangeError");
    Ok(())
}

#[test]
fn lent_and_kept_closures() -> porf::Result<()> {
    let (weights, (sender, receiver)) = ([1.0, 2.0, 4.0], std::sync::mpsc::channel());
    sum_over(3, |index| Ok(weights[index as usize]))?;
    on_change(move |text| sender.send(text).map_err(porf::Error::other))?;
    assert_eq!(receiver.try_recv().unwrap(), "changed");
    Ok(())
}

#[derive(Clone)]
struct Client;

impl Client {
    async fn get(&self, address: &str) -> std::io::Result<String> {
        Ok(address.repeat(2))
    }
}

#[test]
#[allow(non_local_definitions, reason = "the example is one piece")]
fn futures() -> porf::Result<()> {
    let mut js = pages::Instance::new(Client)?;
    let mut example = pin!(async {
        impl pages::Host for Client {
            fn download(
                &self,
                _: pages::Context<'_>,
                address: String,
            ) -> impl Future<Output = porf::Result<String>> + Send + 'static {
                let client = self.clone();
                async move { client.get(&address).await.map_err(porf::Error::other) }
            }
        }

        let size = js.size("index.html").await?;
        assert_eq!(size, 20.0);
        Ok(())
    });
    loop {
        if let Poll::Ready(result) = example.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}
