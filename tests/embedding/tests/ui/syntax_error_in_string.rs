porf::porf_js! { r#"
    function greet(name) {
        return `Hello, ${name +}`;
    }
"# }

fn main() {}
