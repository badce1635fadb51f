//! A file's JSON: its version, the extensions that it requires, and its lists of unparsed items.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::extensions::{HARMLESS_SUBJECTS, READ_EXTENSIONS};
use super::tidy;
use crate::error::{Result, require};
use crate::import::message::{Within, invalid, quoted};
use crate::import::warnings::Warnings;
use crate::limits;

/// Values in the whole of a file's JSON, counted by the commas between them.
const MOST_VALUES: usize = 8_000_000;

pub(super) struct Document<'a> {
    pub scene: Option<usize>,
    /// Those of the file as a whole.
    pub extensions: BTreeMap<String, &'a RawValue>,
    pub accessors: JsonList<'a>,
    pub animations: JsonList<'a>,
    pub buffers: JsonList<'a>,
    pub images: JsonList<'a>,
    pub materials: JsonList<'a>,
    pub meshes: JsonList<'a>,
    pub nodes: JsonList<'a>,
    pub scenes: JsonList<'a>,
    pub skins: JsonList<'a>,
    pub textures: JsonList<'a>,
    pub views: JsonList<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(json: &'a str, warnings: &Warnings) -> Result<Self> {
        let commas = json.bytes().filter(|&byte| byte == b',').count();
        limits::check("JSON values", commas, MOST_VALUES)?;
        // Some exporters pad the JSON chunk with zeros, not spaces.
        let root = serde_json::from_str(json.trim_end_matches(['\0', ' ']));
        let root = Root(match root {
            Err(error) if error.is_eof() => Err(invalid(error)).within("its JSON is cut short"),
            other => other.map_err(invalid).within("its JSON is damaged"),
        }?);
        root.check_version()?;
        root.check_extensions(warnings)?;
        let for_looks = |key, item| {
            let list = warnings.tolerate(key, root.list(key, item));
            list.unwrap_or(JsonList {
                item,
                items: Vec::new(),
            })
        };
        Ok(Self {
            scene: root.get("scene", "an index")?,
            extensions: (root.get("extensions", "an object").ok().flatten()).unwrap_or_default(),
            accessors: root.list("accessors", "accessor")?,
            animations: root.list("animations", "animation")?,
            buffers: root.list("buffers", "buffer")?,
            images: for_looks("images", "image"),
            materials: for_looks("materials", "material"),
            meshes: root.list("meshes", "mesh")?,
            nodes: root.list("nodes", "node")?,
            scenes: root.list("scenes", "scene")?,
            skins: root.list("skins", "skin")?,
            textures: for_looks("textures", "texture"),
            views: root.list("bufferViews", "buffer view")?,
        })
    }
}

struct Root<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Root<'a> {
    fn get<T: Deserialize<'a>>(&self, key: &str, expected: &str) -> Result<Option<T>> {
        let json = self.0.get(key).map_or("null", |json| json.get());
        serde_json::from_str(json).map_err(|_| invalid(format_args!("{key:?} is not {expected}")))
    }

    fn list(&self, key: &str, item: &'static str) -> Result<JsonList<'a>> {
        let items: Vec<_> = self.get(key, "a list")?.unwrap_or_default();
        Ok(JsonList { item, items })
    }

    fn check_version(&self) -> Result<()> {
        #[derive(Deserialize)]
        struct Asset<'a> {
            /// Some exporters write a number.
            #[serde(borrow)]
            version: &'a RawValue,
        }
        let asset: Option<Asset> = self.get("asset", "an object with a version")?;
        require!(
            asset.is_some() || !self.0.contains_key("actors"),
            "it is a scene, not a model: a scene file's name ends in .json"
        );
        let asset =
            asset.ok_or_else(|| invalid("it is JSON, but not glTF: it has no \"asset\""))?;
        let version = asset.version.get().trim_matches('"');
        require!(
            version.split('.').next() == Some("2"),
            "it is glTF {:.20}, and only glTF 2.0 is read",
            version.escape_debug().to_string()
        );
        Ok(())
    }

    fn check_extensions(&self, warnings: &Warnings) -> Result<()> {
        let required: Option<Vec<String>> = self.get("extensionsRequired", "a list of names")?;
        for name in required.iter().flatten() {
            if READ_EXTENSIONS.contains(&name.as_str()) {
                continue;
            }
            let lower = name.to_ascii_lowercase();
            let name = quoted(name);
            require!(
                HARMLESS_SUBJECTS.iter().any(|word| lower.contains(word)),
                "it requires the extension {name}, which is not supported and may change its geometry"
            );
            warnings.add(format_args!(
                "ignored the required extension {name}, which changes no geometry"
            ));
        }
        Ok(())
    }
}

/// One of the file's top-level lists.
pub(super) struct JsonList<'a> {
    /// What messages call one of its items.
    item: &'static str,
    items: Vec<&'a RawValue>,
}

impl JsonList<'_> {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn check(&self, index: usize) -> Result<()> {
        let item = self.item;
        let count = self.len();
        require!(
            index < count,
            "{item} {index} does not exist: the file has {count}"
        );
        Ok(())
    }

    /// An item's `extras`, which [`read`](Self::read) leaves out. They are null unless they are valid.
    pub fn extras(&self, index: usize) -> serde_json::Value {
        #[derive(Deserialize)]
        struct Item {
            extras: serde_json::Value,
        }
        let item = (self.items.get(index)).and_then(|json| serde_json::from_str(json.get()).ok());
        item.map(|Item { extras }| extras).unwrap_or_default()
    }

    /// The `uri` of each item that has one.
    pub fn uris(&self) -> impl Iterator<Item = Cow<'_, str>> {
        #[derive(Deserialize)]
        struct Item<'a> {
            #[serde(borrow)]
            uri: Cow<'a, str>,
        }
        let uris = self
            .items
            .iter()
            .map(|json| serde_json::from_str(json.get()));
        uris.flatten().map(|Item { uri }| uri)
    }

    /// Parses an item and converts it. An error of either step names the item.
    pub fn read<J: DeserializeOwned, T>(
        &self,
        index: usize,
        convert: impl FnOnce(J) -> Result<T>,
    ) -> Result<T> {
        self.check(index)?;
        let converted = tidy::parse(self.items[index]).and_then(convert);
        converted.within(format_args!("{} {index}", self.item))
    }
}

/// A list whose items are each read once, however often the file refers to them.
pub(super) struct CachedList<'a, T> {
    list: &'a JsonList<'a>,
    results: Vec<OnceCell<Box<Result<T>>>>,
}

impl<'a, T> CachedList<'a, T> {
    pub fn new(list: &'a JsonList<'a>) -> Self {
        let results = (0..list.len()).map(|_| OnceCell::new()).collect();
        Self { list, results }
    }

    pub fn get<J: DeserializeOwned>(
        &self,
        index: usize,
        convert: impl FnOnce(J) -> Result<T>,
    ) -> Result<&T> {
        self.list.check(index)?;
        let result = self.results[index].get_or_init(|| self.list.read(index, convert).into());
        (**result).as_ref().map_err(Clone::clone)
    }
}
