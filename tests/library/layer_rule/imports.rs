//! Follows each path in a crate, through any re-exports, to the module that defines the item.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::modules::{Module, Segments, read_crate};

/// One end of an import.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// As in `detect::mesh::probes`, or the name of another crate.
    pub module: String,
    /// Relative to the folder of the crate's root. Another crate has none.
    pub file: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub user: Place,
    pub source: Place,
    pub item: String,
}

/// What each file of the crate whose root is `root` takes from another file or crate.
pub fn imports(root: &Path) -> BTreeSet<Import> {
    let modules = read_crate(root);
    let place = |module: &Segments| {
        let file = modules[module].file.strip_prefix(root.parent().unwrap());
        Place {
            module: module.join("::"),
            file: Some(file.unwrap().display().to_string()),
        }
    };
    let mut imports = BTreeSet::new();
    for (path, module) in &modules {
        for mention in &module.mentions {
            let mut resolver = Resolver {
                modules: &modules,
                open: Vec::new(),
            };
            let (source, item) = match resolver.resolve(path, mention) {
                Target::Item(source, item) => (place(&source), item),
                Target::Foreign(module) => (Place { module, file: None }, mention.join("::")),
                // What is taken from a module shows in the paths that go through it.
                Target::Module(_) => continue,
            };
            let user = place(path);
            if source.file != user.file {
                imports.insert(Import { user, source, item });
            }
        }
    }
    imports
}

enum Target {
    Module(Segments),
    Item(Segments, String),
    /// A path that starts with this name, which is not ours: another crate, a local or the prelude.
    Foreign(String),
}

struct Resolver<'a> {
    modules: &'a BTreeMap<Segments, Module>,
    /// The names that are being looked up, since globs may lead round in a circle.
    open: Vec<(Segments, String)>,
}

impl Resolver<'_> {
    fn resolve(&mut self, from: &[String], path: &[String]) -> Target {
        let mut module = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => module.clear(),
                "self" => {}
                "super" => drop(module.pop()),
                _ => match self.look_up(&module, name, index + 1 == path.len()) {
                    Some(Target::Module(next)) => module = next,
                    Some(target) => return target,
                    None if index == 0 => return Target::Foreign(name.clone()),
                    // A macro has defined it.
                    None => return Target::Item(module, name.clone()),
                },
            }
        }
        Target::Module(module)
    }

    /// A function may share its name with a module. It is meant only at the end of a path.
    fn look_up(&mut self, path: &[String], name: &str, is_last: bool) -> Option<Target> {
        let child = [path, &[name.into()]].concat();
        let child = (self.modules.contains_key(&child)).then_some(Target::Module(child));
        if child.is_some() && !is_last {
            return child;
        }
        if self.modules[path].defines.contains(name) {
            return Some(Target::Item(path.to_vec(), name.into()));
        }
        let key = (path.to_vec(), name.to_owned());
        if self.open.contains(&key) {
            return child;
        }
        self.open.push(key);
        let aliases = &self.modules[path].aliases;
        let named = |wanted| aliases.iter().filter(move |(alias, _)| alias == wanted);
        let aliased = (named(name).next()).map(|(_, source)| self.resolve(path, source));
        let found = aliased.or(child).or_else(|| {
            named("*").find_map(|(_, source)| match self.resolve(path, source) {
                Target::Module(source) => self.look_up(&source, name, is_last),
                _ => None,
            })
        });
        self.open.pop();
        found
    }
}
