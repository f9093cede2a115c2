#[path = "../crossings.rs"]
mod harness;

use harness::{Engine, time};

porf::include_js!(crossings);

porf::porf_js! {
    mod limited {
        #![interruptible]
        function add(a: number, b: number): number { return a + b; }
        function sum(values: Float64Array): number {
            let total = 0;
            for (let i = 0; i < values.length; i++) total += values[i];
            return total;
        }
    }
}

struct Adder;

impl crossings::Host for Adder {
    fn add_in_rust(&self, _: crossings::Context<'_>, a: f64, b: f64) -> porf::Result<f64> {
        Ok(a + b)
    }
}

impl Engine for crossings::Instance {
    fn add(&mut self, a: f64, b: f64) -> f64 {
        self.add(a, b).unwrap()
    }

    fn exclaim(&mut self, text: &str) -> String {
        self.exclaim(text).unwrap()
    }

    fn call_rust(&mut self, count: u32) -> f64 {
        self.call_rust(count).unwrap()
    }

    fn sum(&mut self, values: &[f64]) -> f64 {
        self.sum(values).unwrap()
    }

    fn reversed(&mut self, values: &[f64]) -> Vec<f64> {
        self.reversed(values).unwrap()
    }

    fn later(&mut self, value: f64) -> f64 {
        self.later(value).wait().unwrap()
    }

    fn counter(&mut self) -> impl FnMut(f64) -> f64 {
        let counter = self.make_counter().unwrap();
        move |step| counter.advance(step).unwrap()
    }

    fn add_in_new_instance(&mut self, a: f64, b: f64) -> f64 {
        Self::new(Adder).unwrap().add(a, b).unwrap()
    }
}

impl harness::SerdeEngine for crossings::Instance {
    fn promote_untyped<T: serde::Serialize + serde::de::DeserializeOwned>(&mut self, people: &T) -> T {
        self.promote_untyped(porf::Serde(people)).unwrap().deserialize().unwrap()
    }
}

fn people(score: f64) -> Vec<crossings::Person> {
    let declared = |harness::Person { id, name, email, score, active }| crossings::Person {
        id: id.into(),
        name,
        email,
        score,
        active,
    };
    harness::people(10_000, score).into_iter().map(declared).collect()
}

fn main() -> porf::Result<()> {
    let mut js = crossings::Instance::new(Adder)?;
    harness::run(&mut js);
    harness::run_serde(&mut js);
    let (before, after) = (people(1.5), people(2.5));
    time("five fields in and out, declared", 1, &after[0], || js.promote(&before[0]).unwrap());
    time("10,000 of those, declared", 1, &after, || js.promote_all(&before).unwrap());

    let mut js = limited::Instance::with_options(porf::Options::new().time_limit(std::time::Duration::from_secs(1)))?;
    let values: Vec<_> = (0..1_000_000).map(f64::from).collect();
    time("numbers in and out, with a time limit", 1, &3.5, || js.add(1.5, 2).unwrap());
    time("sum of the slice, with a time limit", 1, &values.iter().sum(), || js.sum(&values).unwrap());
    Ok(())
}
