//! Reads a crate's modules: what each defines, what it brings into scope, and the paths it names.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

/// The names in `a::b::c`.
pub type Segments = Vec<String>;

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    pub defines: BTreeSet<String>,
    /// What each `use` brings in, and under which name. A glob's name is `*`.
    pub aliases: Vec<(String, Segments)>,
    /// The paths in its code and in its private `use` items. A re-export is not among them.
    pub mentions: BTreeSet<Segments>,
}

/// Every module of the crate whose root is `file`, by its path. Unit tests are left out.
pub fn read_crate(file: &Path) -> BTreeMap<Segments, Module> {
    let mut modules = BTreeMap::new();
    read_file(&mut modules, Vec::new(), file, file.parent().unwrap());
    modules
}

fn read_file(modules: &mut BTreeMap<Segments, Module>, path: Segments, file: &Path, folder: &Path) {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    let parsed = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    read_items(modules, path, file, folder, &parsed.items);
}

/// The files of this module's children lie in `folder`.
fn read_items(
    modules: &mut BTreeMap<Segments, Module>,
    path: Segments,
    file: &Path,
    folder: &Path,
    items: &[Item],
) {
    let mut module = Module {
        file: file.into(),
        ..Module::default()
    };
    for item in items {
        let Item::Mod(child) = item else {
            module
                .defines
                .extend(name_of(item).map(|name| name.to_string()));
            module.visit_item(item);
            continue;
        };
        if child.attrs.iter().any(is_for_tests) {
            continue;
        }
        let name = child.ident.to_string();
        let folder = folder.join(&name);
        let path = [&path[..], &[name]].concat();
        let beside = folder.with_extension("rs");
        match &child.content {
            Some((_, items)) => read_items(modules, path, file, &folder, items),
            None if beside.exists() => read_file(modules, path, &beside, &folder),
            None => read_file(modules, path, &folder.join("mod.rs"), &folder),
        }
    }
    modules.insert(path, module);
}

fn is_for_tests(attribute: &Attribute) -> bool {
    let condition = attribute.parse_args::<syn::Ident>();
    attribute.path().is_ident("cfg") && condition.is_ok_and(|condition| condition == "test")
}

fn name_of(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

fn aliases_in(tree: &UseTree, prefix: &[String]) -> Vec<(String, Segments)> {
    let with = |name: &syn::Ident| match name == "self" && !prefix.is_empty() {
        true => prefix.to_vec(),
        false => [prefix, &[name.to_string()]].concat(),
    };
    match tree {
        UseTree::Path(step) => aliases_in(&step.tree, &with(&step.ident)),
        UseTree::Name(leaf) => vec![(with(&leaf.ident).pop().unwrap(), with(&leaf.ident))],
        UseTree::Rename(leaf) => vec![(leaf.rename.to_string(), with(&leaf.ident))],
        UseTree::Glob(_) => vec![("*".into(), prefix.to_vec())],
        UseTree::Group(group) => (group.items.iter())
            .flat_map(|tree| aliases_in(tree, prefix))
            .collect(),
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if item.attrs.iter().any(is_for_tests) {
            return;
        }
        let aliases = aliases_in(&item.tree, &[]);
        if matches!(item.vis, Visibility::Inherited) {
            (self.mentions).extend(aliases.iter().map(|(_, path)| path.clone()));
        }
        self.aliases.extend(aliases);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path
            .segments
            .iter()
            .map(|segment| segment.ident.to_string());
        self.mentions.insert(names.collect());
        visit::visit_path(self, path);
    }

    /// A macro's arguments have no grammar, so each run of names joined by `::` counts as a path.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let mut path = Vec::new();
        let mut colons = 0;
        for token in tokens.clone() {
            match &token {
                TokenTree::Ident(name) => {
                    if colons != 2 {
                        path.clear();
                    }
                    path.push(name.to_string());
                    if path.len() > 1 {
                        self.mentions.insert(path.clone());
                    }
                }
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                _ => {}
            }
            let is_colon = matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':');
            colons = if is_colon { colons + 1 } else { 0 };
        }
    }
}
