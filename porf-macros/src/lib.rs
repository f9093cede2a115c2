//! The implementation of `porf::porf_js!`. Use that one.

mod input;
mod report;
mod source;

use std::path::Path;
use std::{env, sync};

use input::Input;
use porf_build::steps::{
    Entry, EntryKind, Files, InlineWasm, Options, Program, UNOPTIMISED_ADVICE, Workshop, fingerprint, rust_bindings,
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

#[doc(hidden)]
#[proc_macro]
pub fn porf_js(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as Input);
    expand(&input).unwrap_or_else(|error| report::errors(&error, &input)).into()
}

fn expand(input: &Input) -> porf_build::Result<TokenStream> {
    let mut files = Files::beside(&input.span.unwrap().local_file().unwrap_or_default());
    // JS is tried first, so that it keeps its meaning where TypeScript has another (`a < b > (c)`).
    let [javascript, typescript] = &input.names;
    let program = match compile(input, javascript, &mut files) {
        // TypeScript would drop an unused import, and the error with it.
        Err(_) if !files.has_imports() => compile(input, typescript, &mut files),
        result => result,
    }?;
    program.compiled.warnings.iter().for_each(|warning| eprintln!("{}\n", report::relocate(warning, input)));

    let prefix = format!("js_{}", &fingerprint((env::var_os("CARGO_CRATE_NAME"), &program.compiled.wasm))[..20]);
    let library = will_link().then(|| Workshop::new(input.workshop.value()).library(&program, &prefix)).transpose()?;
    if let Some((_, false)) = library {
        static ONCE: sync::Once = sync::Once::new();
        ONCE.call_once(|| eprintln!("note: {UNOPTIMISED_ADVICE}\n"));
    }
    let bindings = rust_bindings(&program, &prefix, library.as_ref().map(|(name, _)| name.as_str()));

    let tokens = |text: &str| text.parse::<TokenStream>().expect("porf-build writes valid Rust");
    let (porf, code) = (&input.porf, tokens(&bindings.code));
    let imported = files.paths().map(Path::to_string_lossy);
    // The user's own keyword, so that `forbid(unsafe_code)` and searches for it see the block.
    let marker = input.unsafety.map(|word| quote::quote_spanned!(word.span=> #word {})).into_iter();
    let contents = quote! {
        #(#[allow(unused_unsafe, clippy::undocumented_unsafe_blocks)] const _: () = #marker;)*
        use #porf::__private::root as __porf;
        // Makes cargo rebuild the crate when one of these changes.
        #(const _: &[u8] = ::core::include_bytes!(#imported);)*
        #code
    };
    Ok(match &input.module {
        Some(header) => quote! {
            /// Functions compiled from JavaScript.
            #header { #contents }
        },
        None => {
            let module = format_ident!("__{prefix}");
            let items = bindings.items.iter().map(|name| tokens(name));
            quote! {
                mod #module { #contents }
                #[allow(unused_imports)]
                pub use #module::{#(#items),*};
            }
        }
    })
}

fn compile(input: &Input, name: &str, files: &mut Files) -> porf_build::Result<Program> {
    let entry = Entry { name: name.into(), text: input.source.text.clone(), kind: EntryKind::Detect };
    let inline_wasm = input.unsafety.map_or(InlineWasm::NotAllowed, |_| InlineWasm::Allowed { packages: Vec::new() });
    let options = Options { exports: true, inline_wasm, interruptible: input.is_interruptible, ..Options::default() };
    Program::compile(&[entry], files, &options)
}

/// False under `cargo check`, rustdoc and an editor, which need no machine code.
fn will_link() -> bool {
    let mut arguments = env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    let program = arguments.next().unwrap_or_default();
    let tool = Path::new(&program).file_stem().unwrap_or_default().to_string_lossy();
    let outputs: Vec<_> = arguments.filter(|argument| argument.starts_with("--emit=")).collect();
    let only_checks = !outputs.is_empty() && !outputs.iter().any(|list| list.contains("link"));
    !(only_checks || tool == "rustdoc" || tool.starts_with("rust-analyzer"))
}
