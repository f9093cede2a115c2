porf::include_js!(kernels);
porf::include_js!(pub validation);

porf::porf_js! {
    function add(a, b) { return a + b; }
}

porf::porf_js! { r#"
    function greet(name) { return `Hello, ${name}!`; }
"# }

porf::porf_js! {
    pub mod tickets {
        let last = 0;
        function next() { return ++last; }
    }
}

#[test]
fn both_routes() -> porf::Result<()> {
    assert_eq!((kernels::fib(10)?.value, add(1, 2)?.value), (55.0, 3.0));
    assert_eq!(validation::check(-1)?.to_string(), "age is negative");
    assert_eq!(greet("Ada")?.to_string(), "Hello, Ada!");
    assert_eq!((tickets::next()?.value, tickets::next()?.value), (1.0, 2.0));
    Ok(())
}
