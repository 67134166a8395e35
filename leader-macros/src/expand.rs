//! From an invocation to a module.

use std::path::PathBuf;

use leader_compiler::codegen::Generated;
use leader_compiler::{Module, Override, Source, compile_module};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Error, LitStr};

use crate::errors;
use crate::header::{self, Header, Setting};
use crate::inline::Inline;
use crate::manifest;
use crate::sizes::{Size, Sizes};

/// What is running the macro.
#[derive(Clone, Copy)]
pub(crate) enum Host {
    Compiler,
    /// It wants only names and types, and gives no token a position.
    Editor,
}

impl Host {
    pub(crate) fn current() -> Host {
        // To rustc, the call is some text in `leader-core`, and so ends after it starts.
        let call = Span::call_site();
        if call.start() == call.end() { Host::Editor } else { Host::Compiler }
    }
}

/// `core` is the path by which the caller reaches `leader-core`.
pub(crate) fn expand(core: &TokenStream, input: TokenStream, host: Host) -> syn::Result<TokenStream> {
    let (header, body) = header::split(input)?;
    let overrides = header.settings.iter().map(to_override).collect::<syn::Result<Vec<_>>>()?;
    let sizes = Sizes::among(&header.settings)?;
    let each_size = sizes.as_ref().map(|sizes| sizes.each(&overrides)).unwrap_or_default();
    let (source, inline) = match &header.path {
        Some(_) if !body.is_empty() => {
            return Err(Error::new_spanned(body, "a model is either in a file or inline, not both"));
        }
        Some(path) => (read(path)?, None),
        None => {
            let file =
                body.clone().into_iter().next().map_or(header.name.span(), |first| first.span()).file();
            let inline = match (Inline::new(body.clone()), host) {
                (Err(_), Host::Editor) => {
                    Inline::guessed(body, each_size.first().map_or(&overrides, |it| &it.overrides))
                }
                (exact, _) => exact?,
            };
            (inline.source(file), Some(inline))
        }
    };
    let compile = |overrides: &[Override]| {
        let compiled = compile_module(&source, overrides);
        compiled
            .map(|it| model_items(core, &it))
            .map_err(|it| errors::of(&it, &source, inline.as_ref(), &header))
    };
    let items = match &sizes {
        None => compile(&overrides)?,
        Some(sizes) => {
            let mut items = sizes.items(core, &each_size);
            for Size { module, overrides, .. } in &each_size {
                let model = compile(overrides)?;
                items.extend(quote!(#[doc = "The model in one size."] pub mod #module { #model }));
            }
            items
        }
    };
    let files = source.files().iter().filter(|file| file.location.is_some());
    let dependencies = files.map(|file| depend_on(&file.path));
    let Header { attributes, visibility, name, .. } = &header;
    let is_documented = attributes.iter().any(|attribute| attribute.path().is_ident("doc"));
    let documentation = (!is_documented).then(|| quote!(#[doc = "A model that `rules!` compiled."]));
    Ok(quote! {
        #(#attributes)*
        #documentation
        #visibility mod #name {
            #(#dependencies)*
            #items
        }
    })
}

fn to_override(setting: &Setting) -> syn::Result<Override> {
    let value = Inline::new(setting.value.clone())?.text().trim().to_owned();
    Ok(Override { name: setting.name.unraw().to_string(), value })
}

fn read(path: &LitStr) -> syn::Result<Source> {
    let full = manifest::folder().join(path.value());
    match Source::read(&full) {
        Ok(source) => Ok(source.shown_as(path.value()).with_includes(&manifest::folder())),
        Err(error) => Err(Error::new(path.span(), format!("cannot read {}: {error}", full.display()))),
    }
}

/// Makes Cargo rebuild the crate when the file changes. The bytes never reach the binary.
fn depend_on(path: &str) -> TokenStream {
    let full = match PathBuf::from(path).is_absolute() {
        true => quote!(#path),
        false => quote!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #path)),
    };
    quote!(
        const _: &[u8] = ::core::include_bytes!(#full);
    )
}

fn model_items(core: &TokenStream, compiled: &Module) -> TokenStream {
    let Module { generated: Generated { kernel, description }, traced, types } = compiled;
    quote! {
        /// The model, for `Checker::new`.
        #[derive(Clone, Copy, Debug, Default)]
        pub struct Model;

        impl #core::Model for Model {
            type State = State;

            fn define(&self) -> #core::Definition<'_, State> {
                static DESCRIPTION: #core::description::Embedded =
                    #core::description::Embedded::new(#description);
                let kernel = &#core::kernel::WithTracing(compiled::Kernel, traced::Kernel);
                #core::Definition::generated(kernel, DESCRIPTION.get(), externs())
            }
        }

        impl #core::typed::Typed for Model {
            type Rule = Rule;
            type Start = Start;
        }

        #[allow(unused_imports)]
        use #core::typed::{self, support};
        #types

        mod compiled {
            use #core::kernel as rt;
            #kernel
        }

        mod traced {
            use #core::kernel as rt;
            #traced
        }
    }
}

// A compile-fail test is built in another folder, from which no relative path is sure to lead here.
#[cfg(test)]
mod tests {
    use super::*;

    fn errors(input: TokenStream) -> Vec<String> {
        expand(&quote!(::leader_core), input, Host::Compiler)
            .err()
            .into_iter()
            .flatten()
            .map(|error| error.to_string())
            .collect()
    }

    #[test]
    fn a_mistake_in_a_file_shows_its_path_position_and_line() {
        let errors = errors(quote!(mod broken = "tests/broken.m";));
        let first = "expected `boolean`, found `integer`
 --> tests/broken.m:2:25
  |
2 | startstate begin lit := 1; end;
  |                         ^";
        assert_eq!((errors.len(), errors[0].as_str()), (2, first));
    }

    #[test]
    fn a_mistake_in_an_included_file_shows_that_file() {
        let errors = errors(quote!(mod outer; include "tests/broken.m";));
        assert!(errors[0].contains("--> tests/broken.m:2:25"), "{errors:?}");
    }

    #[test]
    fn cargo_watches_an_included_file() {
        let input = quote!(mod outer; include "tests/lamp.m";);
        let module = expand(&quote!(::leader_core), input, Host::Compiler).unwrap().to_string();
        assert!(module.contains(&depend_on("tests/lamp.m").to_string()));
    }

    #[test]
    fn a_missing_file_shows_where_it_was_looked_for() {
        let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("lost.m");
        assert!(
            errors(quote!(mod lost = "lost.m";))[0].starts_with(&format!("cannot read {}", path.display()))
        );
    }

    #[test]
    fn tokens_with_no_positions_make_a_model_but_no_line_comment() {
        assert_eq!(
            errors(quote!(mod made; var n: 0 .. 1; startstate n := 0 end; rule n = 0 ==> end)),
            [""; 0]
        );
        let dashes = [proc_macro2::Spacing::Joint; 2].map(|spacing| proc_macro2::Punct::new('-', spacing));
        assert!(
            errors(quote!(mod made; startstate end #(#dashes)* invariant false))[0]
                .contains("no line numbers")
        );
    }

    /// The model that an editor sees in some text, as words.
    fn guessed(text: &str) -> String {
        words(Inline::guessed(text.parse().unwrap(), &[]).text())
    }

    fn words(text: &str) -> String {
        text.split_whitespace().collect()
    }

    #[test]
    fn an_editor_finds_the_ends_of_comments_without_positions() {
        let model = r#"
            -- A lock, which the clients take in turn.
            -- Note: the type of a client is a range (for now)
            const Clients: 2; -- it could be 9, or more.
            type Client: 1 .. Clients; -- see the rule "take"
                 Phase: enum {
                     Idle, -- wants nothing
                     Waiting, -- has asked
                     Holding -- in the critical section
                 };
            -------- the state --------
            var -- all of it
                phase: array [Client] of Phase; -- where each client is
                -- if the lock is taken, then so is this flag
                taken: boolean;--glued
            -- at the start: all idle
            startstate taken := false; for c: Client do phase[c] := Idle; end; end;
            ruleset c: Client do -- one for each
                rule "ask" phase[c] = Idle ==> phase[c] := Waiting; end;
                rule "take" phase[c] = Waiting -- has asked
                    & !taken -- and it is free
                ==> -- then
                    taken := true; -- taken = true from now on
                    phase[c] := Holding;
                end; -- that was all
            end;
            -- nothing more
        "#;
        let code = model.lines().map(|line| line.split("--").next().unwrap());
        assert_eq!(guessed(model), words(&String::from_iter(code)));
    }

    #[test]
    fn an_editor_keeps_what_stands_before_a_mistake() {
        let typing = "var n: 0 .. 3; -- the count\n startstate n := 0; end; rule n := m + ; end;";
        assert_eq!(guessed(typing), words("var n: 0 .. 3; startstate n := 0; end; startstate end"));
    }
}
