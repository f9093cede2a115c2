//! The macro's input: what `porf`'s wrapper puts first, and then what the user wrote.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Ident, LitStr, Token, Visibility, braced};

use crate::source::Source;

pub struct Input {
    /// The path of the `porf` crate.
    pub porf: TokenTree,
    pub workshop: LitStr,
    /// The `unsafe` that allows inline Wasm.
    pub unsafety: Option<Token![unsafe]>,
    /// Whether `#![interruptible]` comes before the JS.
    pub is_interruptible: bool,
    /// `pub mod name`, if the JS stands in one.
    pub module: Option<TokenStream>,
    pub source: Source,
    /// The first token of the JS.
    pub span: Span,
    /// What the compiler and stack traces call the text, when it is read as JS and as TypeScript.
    pub names: [String; 2],
}

impl Parse for Input {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (porf, workshop) = (input.parse()?, input.parse()?);
        let (module, tokens) = if module_header(&input.fork()).is_ok() {
            let header = module_header(input)?;
            let body;
            braced!(body in input);
            (Some(header), body.parse::<TokenStream>()?)
        } else {
            (None, input.parse()?)
        };
        let (is_interruptible, tokens) =
            after_interruptible.parse2(tokens.clone()).map_or((false, tokens), |js| (true, js));
        let (unsafety, tokens) =
            unsafe_block.parse2(tokens.clone()).map_or((None, tokens), |(word, js)| (Some(word), js));

        let span = tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span());
        let source = match syn::parse2::<LitStr>(tokens.clone()) {
            Ok(literal) => Source::from_literal(&literal),
            Err(_) => Source::from_tokens(tokens),
        };
        let file = span.unwrap().file();
        let name = file.rsplit(['/', '\\']).next().unwrap_or_default();
        Ok(Self {
            porf,
            workshop,
            unsafety,
            is_interruptible,
            module,
            source,
            span,
            names: [name.into(), format!("{name}.ts")],
        })
    }
}

fn after_interruptible(input: ParseStream) -> syn::Result<TokenStream> {
    let attribute;
    input.parse::<Token![#]>()?;
    input.parse::<Token![!]>()?;
    syn::bracketed!(attribute in input);
    if attribute.parse::<Ident>()? == "interruptible" { input.parse() } else { Err(input.error("expected an option")) }
}

/// `unsafe { ... }`, which is never valid JS on one line.
fn unsafe_block(input: ParseStream) -> syn::Result<(Token![unsafe], TokenStream)> {
    let (keyword, body) = (input.parse()?, input.parse::<proc_macro2::Group>()?);
    if body.delimiter() != proc_macro2::Delimiter::Brace {
        return Err(input.error("expected `{`"));
    }
    Ok((keyword, body.stream()))
}

fn module_header(input: ParseStream) -> syn::Result<TokenStream> {
    let attributes = Attribute::parse_outer(input)?;
    let (visibility, keyword, name) =
        (input.parse::<Visibility>()?, input.parse::<Token![mod]>()?, input.parse::<Ident>()?);
    // JS may have a variable called `mod`, as in `mod instanceof Set`.
    if !input.peek(syn::token::Brace) {
        return Err(input.error("expected `{`"));
    }
    Ok(quote!(#(#attributes)* #visibility #keyword #name))
}
