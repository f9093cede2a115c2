//! Turns porf's messages into rustc's, on the user's tokens.

use porf_build::{Diagnostic, Error};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::input::Input;

pub fn errors(error: &Error, input: &Input) -> TokenStream {
    error.diagnostics().iter().filter(|one| one.is_error()).map(|one| compile_error(one, input)).collect()
}

fn compile_error(diagnostic: &Diagnostic, input: &Input) -> TokenStream {
    let location = diagnostic.location.as_ref().filter(|location| input.names.contains(&location.file));
    let Some((first, last)) = location.and_then(|location| input.source.spans(&location.range)) else {
        // Rust cannot point into a string or at an imported file, so the message brings its own snippet.
        let text = relocate(diagnostic, input).to_string();
        return syn::Error::new(input.span, text.trim_start_matches("error: ")).into_compile_error();
    };
    let label = diagnostic.label.iter().map(|label| format!(": {label}"));
    let help = diagnostic.help.iter().map(|help| format!("\nhelp: {help}"));
    let message = diagnostic.message.clone() + &label.chain(help).collect::<String>();
    let (first, last) = (quote_spanned!(first=> _), quote_spanned!(last=> _));
    syn::Error::new_spanned(quote!(#first #last), message).into_compile_error()
}

/// Names the Rust file in a message about the macro's own text.
pub fn relocate(diagnostic: &Diagnostic, input: &Input) -> Diagnostic {
    let mut diagnostic = diagnostic.clone();
    if let Some(location) = diagnostic.location.as_mut().filter(|location| input.names.contains(&location.file)) {
        location.file = input.span.unwrap().file();
    }
    diagnostic
}
