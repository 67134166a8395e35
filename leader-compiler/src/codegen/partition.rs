//! Divides a kernel among crates that rustc can build side by side, since it checks and optimises
//! one crate on one core.
//!
//! Each function has a home in one part, and the others call it by its symbol. A function that is
//! small enough to inline is copied into each part that calls it.

use std::cmp::Reverse;
use std::collections::HashMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The least text, in bytes, that repays a rustc of its own.
const SMALLEST_PART: usize = 100_000;
/// The most text of a function that is copied, with that of the copied functions that it calls.
const LARGEST_COPIED: usize = 2_000;
/// The text that takes as long to build as the loop over a batch, which the first part has.
const ENTRY_SIZE: usize = 40_000;

enum Item {
    Function {
        name: String,
        signature: String,
        text: String,
    },
    Module {
        name: String,
        header: String,
        items: Vec<Item>,
    },
    /// An `impl`, which only the first part has.
    Entry(String),
    /// An import, a type or a constant, which every part has.
    Shared(String),
}

/// The functions that have one name, in any module.
#[derive(Default)]
struct Node {
    size: usize,
    callees: Vec<usize>,
    must_inline: bool,
    is_copied: bool,
    home: Option<usize>,
}

/// The items of a kernel in up to `most` parts, which link together. The first has its `Kernel`.
pub fn partition(kernel: TokenStream, most: usize) -> Vec<String> {
    let items = parse(kernel);
    let (mut functions, mut entries) = (Vec::new(), Vec::new());
    collect(&items, &mut functions, &mut entries);
    let mut numbers = HashMap::new();
    for &(name, _) in &functions {
        let next = numbers.len();
        numbers.entry(name).or_insert(next);
    }
    let named_in = |text: &str| -> Vec<usize> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.filter_map(|word| numbers.get(word).copied()).collect()
    };
    let mut nodes: Vec<Node> = numbers.keys().map(|_| Node::default()).collect();
    for &(name, text) in &functions {
        let node = &mut nodes[numbers[name]];
        node.size += text.len();
        node.callees.extend(named_in(text));
        node.must_inline |= text.split('{').next().is_some_and(|head| head.contains("always"));
    }
    let total: usize = nodes.iter().map(|node| node.size).sum();
    let roots: Vec<usize> = entries.into_iter().flat_map(named_in).collect();
    let parts = place(&mut nodes, &roots, (total / SMALLEST_PART).clamp(1, most));
    let write = |(part, defined): (usize, &Vec<bool>)| {
        let role = |name: &str| (defined[numbers[name]], nodes[numbers[name]].home);
        print(&items, "leader", part, parts.len() > 1, &role)
    };
    parts.iter().enumerate().map(write).collect()
}

/// Gives functions their homes, the largest first, and says which functions each part defines.
fn place(nodes: &mut [Node], roots: &[usize], count: usize) -> Vec<Vec<bool>> {
    // A function is nearly always written after those that it calls.
    let mut inlined = vec![0; nodes.len()];
    for (number, node) in nodes.iter_mut().enumerate() {
        node.callees.sort_unstable();
        node.callees.dedup();
        let size = node.size + node.callees.iter().map(|&callee| inlined[callee]).sum::<usize>();
        node.is_copied = size <= LARGEST_COPIED || node.must_inline;
        inlined[number] = if node.is_copied { size.min(LARGEST_COPIED) } else { 0 };
    }
    let mut order: Vec<usize> = (0..nodes.len()).filter(|&number| !nodes[number].is_copied).collect();
    order.extend(roots);
    order.sort_by_key(|&number| (!nodes[number].must_inline, Reverse(nodes[number].size), number));
    order.dedup();

    let (mut parts, mut loads) = (vec![vec![false; nodes.len()]; count], vec![0; count]);
    loads[0] = ENTRY_SIZE;
    for number in order {
        let lightest = (0..count).min_by_key(|&part| loads[part]).unwrap_or(0);
        let part = if nodes[number].must_inline { 0 } else { lightest };
        nodes[number].home = Some(part);
        let mut wanted = vec![number];
        while let Some(number) = wanted.pop() {
            if !std::mem::replace(&mut parts[part][number], true) {
                loads[part] += nodes[number].size;
                wanted.extend(nodes[number].callees.iter().filter(|&&callee| nodes[callee].is_copied));
            }
        }
    }
    parts
}

fn parse(tokens: TokenStream) -> Vec<Item> {
    let tokens = Vec::from_iter(tokens);
    let ends_item = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        token => matches!(token, TokenTree::Punct(punct) if punct.as_char() == ';'),
    };
    let text = |tokens: &[TokenTree]| TokenStream::from_iter(tokens.iter().cloned()).to_string();
    let item = |item: &[TokenTree]| {
        let keyword = item.iter().position(|token| matches!(token, TokenTree::Ident(word) if word != "pub"));
        let (Some(keyword), [head @ .., TokenTree::Group(body)]) = (keyword, item) else {
            return Item::Shared(text(item));
        };
        let name = item[keyword + 1].to_string();
        match item[keyword].to_string().as_str() {
            "mod" => Item::Module { name, header: text(head), items: parse(body.stream()) },
            "impl" => Item::Entry(text(item)),
            // A generic function has no symbol.
            "fn" if !text(&head[keyword..]).contains("impl ") => {
                Item::Function { name, signature: text(&head[keyword..]), text: text(item) }
            }
            _ => Item::Shared(text(item)),
        }
    };
    tokens.split_inclusive(ends_item).map(item).collect()
}

fn collect<'a>(items: &'a [Item], functions: &mut Vec<(&'a str, &'a str)>, entries: &mut Vec<&'a str>) {
    for item in items {
        match item {
            Item::Function { name, text, .. } => functions.push((name, text)),
            Item::Module { items, .. } => collect(items, functions, entries),
            Item::Entry(text) => entries.push(text),
            Item::Shared(_) => {}
        }
    }
}

/// The text of one part. `role` says whether it defines a function, and where that is at home.
fn print(
    items: &[Item],
    path: &str,
    part: usize,
    is_divided: bool,
    role: &dyn Fn(&str) -> (bool, Option<usize>),
) -> String {
    let print_item = |item: &Item| match item {
        Item::Function { name, signature, text } => match role(name) {
            (true, home) if is_divided && home == Some(part) => {
                format!("#[unsafe(export_name = \"{path}_{name}\")] {text}\n")
            }
            (true, _) => format!("{text}\n"),
            (false, Some(_)) => {
                format!(
                    "unsafe extern \"Rust\" {{ #[link_name = \"{path}_{name}\"] pub safe {signature}; }}\n"
                )
            }
            (false, None) => String::new(),
        },
        Item::Module { name, header, items } => {
            format!("{header} {{\n{}}}\n", print(items, &format!("{path}_{name}"), part, is_divided, role))
        }
        Item::Entry(_) if part > 0 => String::new(),
        Item::Entry(text) | Item::Shared(text) => format!("{text}\n"),
    };
    items.iter().map(print_item).collect()
}
