//! A file's JSON and data in memory, and what every edit does to them: finding items, and appending.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::error::Result;
use crate::import::gltf::contents::{Contents, ImageFile};
use crate::import::message::invalid;

/// glTF aligns chunks, and the elements of vertex attributes, to this many bytes. It suits every component type.
pub(super) const ALIGNMENT: usize = 4;

pub(super) type Object = Map<String, Value>;

#[derive(Clone)]
pub(super) struct Document {
    /// An object. The `uri` and `byteLength` of buffers with data are settled only when it is written.
    pub json: Value,
    /// The data of each buffer that has any.
    pub buffers: Vec<Option<Vec<u8>>>,
    /// The type and the bytes of each chunk that glTF does not define.
    pub other_chunks: Vec<([u8; 4], Vec<u8>)>,
}

impl Document {
    /// Takes in all that the file refers to.
    pub fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self> {
        let contents = Contents::read(bytes, folder)?;
        let mut document = Self {
            json: contents.json.into(),
            buffers: contents.buffers,
            other_chunks: contents.other_chunks,
        };
        for file in contents.image_files {
            document.embed(file)?;
        }
        Ok(document)
    }

    fn embed(&mut self, file: ImageFile) -> Result<()> {
        let view = self.append_view(&file.bytes, Object::new())?;
        for index in file.images {
            let image = self.object(&format!("/images/{index}"))?;
            image.shift_remove("uri");
            image.insert("bufferView".into(), view.into());
            image.insert("mimeType".into(), file.media_type.into());
        }
        Ok(())
    }

    /// The object at a JSON pointer, such as `/meshes/0`.
    pub fn object(&mut self, pointer: &str) -> Result<&mut Object> {
        object_at(&mut self.json, pointer)
    }

    /// Adds an item to a top-level list, and gives its index.
    pub fn append(&mut self, list: &str, item: Value) -> Result<usize> {
        let items = self.object("")?.entry(list).or_insert(Value::Null);
        if items.is_null() {
            *items = json!([]);
        }
        let items = (items.as_array_mut())
            .ok_or_else(|| invalid(format_args!("{list:?} is not a list")))?;
        items.push(item);
        Ok(items.len() - 1)
    }

    /// Stores bytes after those of the first buffer that has any. `view` holds the view's other keys.
    pub fn append_view(&mut self, bytes: &[u8], mut view: Object) -> Result<usize> {
        let buffer = match self.buffers.iter().position(Option::is_some) {
            Some(first) => first,
            None => {
                self.buffers.push(None);
                self.append("buffers", json!({}))?
            }
        };
        let data = self.buffers[buffer].get_or_insert_default();
        data.resize(data.len().next_multiple_of(ALIGNMENT), 0);
        view.insert("buffer".into(), buffer.into());
        view.insert("byteOffset".into(), data.len().into());
        view.insert("byteLength".into(), bytes.len().into());
        data.extend(bytes);
        self.append("bufferViews", view.into())
    }
}

pub(super) fn object_at<'a>(json: &'a mut Value, pointer: &str) -> Result<&'a mut Object> {
    let object = json.pointer_mut(pointer).and_then(Value::as_object_mut);
    object.ok_or_else(|| invalid(format_args!("its {pointer} is not a JSON object")))
}

/// An object of these keys and numbers.
pub(super) fn object_of<const N: usize>(members: [(&str, usize); N]) -> Object {
    Object::from_iter(members.map(|(key, number)| (key.into(), number.into())))
}
