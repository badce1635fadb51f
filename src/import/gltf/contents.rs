//! All that a file holds or refers to, unread, for those who write it again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::container::Container;
use super::extensions::MESHOPT;
use super::file::File;
use super::tidy;
use crate::error::{Result, require};
use crate::import::format::Format;
use crate::import::images::media_type;
use crate::import::message::{Within, invalid};
use crate::import::uri::{Folder, Resource};

pub(crate) struct Contents {
    pub json: Map<String, Value>,
    /// `None` for one that nothing needs and that has no data, such as the fallback of compressed views.
    pub buffers: Vec<Option<Vec<u8>>>,
    /// Those that can be read. As in loading, a missing one stops nothing.
    pub image_files: Vec<ImageFile>,
    /// The type and the bytes of each chunk that glTF does not define.
    pub other_chunks: Vec<([u8; 4], Vec<u8>)>,
}

pub(crate) struct ImageFile {
    /// The images that refer to it.
    pub images: Vec<usize>,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Contents {
    pub fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self> {
        require!(
            Format::of(bytes)? == Format::Gltf,
            "it is an FBX file, and only glTF and VRM files can be edited: export it as glTF"
        );
        let container = Container::split(bytes)?;
        File::read(&container, Folder(folder), |file| {
            let json = serde_json::from_str(container.json.trim_end_matches(['\0', ' ']));
            Ok(Self {
                json: json.map_err(invalid).within("its JSON cannot be copied")?,
                buffers: buffers(file)?,
                image_files: image_files(file),
                other_chunks: container.other_chunks()?,
            })
        })
    }
}

fn buffers(file: File) -> Result<Vec<Option<Vec<u8>>>> {
    let views = 0..file.document.views.len();
    let needed = BTreeSet::from_iter(views.flat_map(|view| buffer_of_view(file, view)));
    let read = |index| match file.buffers.get(index) {
        Err(error) if needed.contains(&index) => Err(error),
        bytes => Ok(bytes.ok().map(Vec::from)),
    };
    (0..file.document.buffers.len()).map(read).collect()
}

/// The buffer that a reader takes a view's data from.
fn buffer_of_view(file: File, index: usize) -> Result<usize> {
    #[derive(Deserialize)]
    struct View {
        buffer: usize,
        extensions: Option<Map<String, Value>>,
    }
    file.document.views.read(index, |mut view: View| {
        for name in MESHOPT {
            if let Some(View { buffer, .. }) = tidy::take_extension(view.extensions.as_mut(), name)?
            {
                return Ok(buffer);
            }
        }
        Ok(view.buffer)
    })
}

fn image_files(file: File) -> Vec<ImageFile> {
    #[derive(Deserialize)]
    struct Image {
        uri: String,
    }
    let list = &file.document.images;
    let mut users = BTreeMap::<(PathBuf, usize), Vec<usize>>::new();
    for index in 0..list.len() {
        let found = list.read(index, |image: Image| file.folder.find(&image.uri));
        if let Ok(Resource::File { path, length }) = found {
            users.entry((path, length)).or_default().push(index);
        }
    }
    let mut files = Vec::new();
    for ((path, length), images) in users {
        // A URI may lead to any file, and only an image belongs in the copy.
        if let Ok(bytes) = (Resource::File { path, length }).read(length)
            && let Some(media_type) = media_type(&bytes)
        {
            files.push(ImageFile {
                images,
                media_type,
                bytes,
            });
        }
    }
    files
}
