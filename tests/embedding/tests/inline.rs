//! `porf_js!` in every place and form.

#![forbid(unsafe_code)]

use porf::{Kind, Result, porf_js};

porf_js! {
    function add(a, b) { return a + b; }
}

// The same text as in the library, which is linked into this program too.
porf_js! {
    function double(x) { return x * 2; }
}

porf_js! {}

#[test]
fn it_works_at_module_level_and_in_a_dependency() -> Result<()> {
    assert_eq!(add(double(1)?, porf_embedding_tests::double(2)?)?.value, 6.0);
    Ok(())
}

#[test]
fn it_works_in_a_function_and_may_repeat_a_name_or_a_text() -> Result<()> {
    porf_js! { function add(a, b) { return a + b + 100; } }
    porf_js! { function double(x) { return x * 2; } }
    assert_eq!((add(1, 2)?.value, crate::add(1, 2)?.value, double(2)?.value), (103.0, 3.0, 4.0));
    Ok(())
}

#[test]
fn line_breaks_end_statements() -> Result<()> {
    porf_js! {
        function nothing() {
            return
            1
        }

        function steps(a, b) {
            a
            ++b
            return a * 10 + b
        }
    }
    assert_eq!((nothing()?.kind(), steps(1, 1)?.value), (Kind::Undefined, 12.0));
    Ok(())
}

#[test]
fn operators_and_literals_survive_rusts_lexer() -> Result<()> {
    porf_js! {
        /** A doc comment is only a comment. */
        function all($x) {
            /// And so is this.
            class Box { #item = 1; get item() { return this.#item; } }
            let none = null;
            none ??= -8;
            none >>>= 28;
            const same = (a) => a === 1 && a !== "1";
            const items = [none, 2 ** 3, $x - -1, $x + +"1", .5, 1.e2, 0xff, 1_0, 'c', ...[new Box().item], same($x)];
            return items.join(" ") + ({}).a?.b + "\t\"é\u{1F980}";
        }
    }
    assert_eq!(String::try_from(all(1)?)?, "15 8 2 2 0.5 100 255 10 c 1 trueundefined\t\"é🦀");
    Ok(())
}

#[test]
fn a_raw_string_holds_any_js() -> Result<()> {
    porf_js! { r#"
        function quote(text) { return `${'"'}${text}\\`; }
    "# }
    assert_eq!(String::try_from(quote("a")?)?, "\"a\\");
    Ok(())
}

#[test]
fn types_are_allowed_and_js_keeps_its_meaning() -> Result<()> {
    porf_js! { function first(xs: Float64Array): number { return xs[0]; } }
    porf_js! { function compare(a, b, c) { return a < b > (c); } }
    assert_eq!(first(&[1.5])?, 1.5);
    assert!(bool::try_from(compare(1, 2, 0)?)?);
    Ok(())
}

#[test]
fn a_stack_names_the_line_of_the_rust_file() {
    porf_js! { function fail() { throw new Error("here"); } }
    assert_eq!(fail().unwrap_err().stack(), format!("Error: here\n    at fail (inline.rs:{})", line!() - 1));
}

macro_rules! define {
    ($name:ident, $operator:tt, $constant:expr, { $($before:tt)* }) => {
        porf_js! {
            function $name(x) {
                $($before)*;
                return $constant $operator x
            }
        }
    };
}

#[test]
fn macro_rules_may_fill_in_parts() -> Result<()> {
    define!(triple, *, 1 + 2, {});
    define!(from_ten, -, 10, {
        let y = x
        x = y * 2
    });
    assert_eq!((triple(5)?.value, from_ten(1)?.value), (15.0, 8.0));
    Ok(())
}

#[test]
fn imports_are_relative_to_the_rust_file() -> Result<()> {
    porf_js! {
        import { square } from "../js/geometry/powers.js";
        export const fourth = (x) => square(square(x));
    }
    assert_eq!(fourth(2)?.value, 16.0);
    Ok(())
}
