//! `GltfFile`: what a file keeps when it is written again, and what is refused.

use std::fs;

use occlide::export::GltfFile;
use occlide::unstable::model_data;
use occlide::{Error, Model, Result};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::posing::{NAME, corners};
use crate::writer::{Gltf, glb, grid};

impl Gltf {
    pub fn open(&self) -> GltfFile {
        GltfFile::from_bytes(NAME, &self.glb()).unwrap()
    }

    pub fn grid(side: u32) -> Self {
        let (positions, indices) = grid(side);
        let mut file = Self::with_positions(&positions);
        file.indices(&indices);
        file
    }
}

pub fn json_of(file: &GltfFile) -> Value {
    serde_json::from_slice(&file.to_gltf().unwrap()).unwrap()
}

/// Each chunk's type and bytes. It checks the lengths and the alignment on the way.
fn chunks(glb: &[u8]) -> Vec<(&[u8], &[u8])> {
    let word = |at: usize| u32::from_le_bytes(glb[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!(word(8), glb.len());
    let (mut chunks, mut at) = (Vec::new(), 12);
    while at < glb.len() {
        assert_eq!(word(at) % 4, 0);
        chunks.push((&glb[at + 4..at + 8], &glb[at + 8..][..word(at)]));
        at += 8 + word(at);
    }
    chunks
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, file: &str, cause: &str) {
    let error = result.unwrap_err();
    assert!(
        matches!(&error, Error::File { path, cause: said, .. } if path.ends_with(file) && said.contains(cause)),
        "{error:?}"
    );
}

#[test]
fn an_edit_only_appends_and_keeps_what_it_does_not_know() {
    let mut source = Gltf::grid(2);
    source.morph_target(&[[0.0, 0.0, 1.0]; 9]);
    let weights = source.scalars(&[0.0_f32, 1.0]);
    source.animate(0, "weights", "LINEAR", &[0.0, 1.0], weights);
    let odd = json!({"z": [null, 0.1, 1e-300, u64::MAX], "a": "騎士"});
    source.json["extensions"] = json!({"VRMC_vrm": {"meta": odd}, "ACME_thing": {"accessor": 1}});
    source.json["unknown"] = odd.clone();
    source.json["buffers"][0]["extras"] = odd.clone();
    source.primitive()["extras"] = odd;
    let text = source.json.to_string();
    let bytes = glb(&[
        (b"JSON", text.as_bytes()),
        (b"BIN\0", &source.binary),
        (b"NOTE", b"keep"),
    ]);
    let mut file = GltfFile::from_bytes(NAME, &bytes).unwrap();
    assert_eq!(file.to_glb().unwrap(), bytes);

    file.remove_triangles(&source.load(), &[3]).unwrap();
    let written = file.to_glb().unwrap();
    let [(_, text), (_, binary), note] = chunks(&written)[..] else {
        panic!("not three chunks");
    };
    assert_eq!(note, (&b"NOTE"[..], &b"keep"[..]));
    assert!(binary.starts_with(&source.binary));
    let mut json: Value = serde_json::from_slice(text).unwrap();
    for list in ["accessors", "bufferViews"] {
        json[list].as_array_mut().unwrap().pop();
    }
    source.primitive()["indices"] = source.json["accessors"].as_array().unwrap().len().into();
    source.primitive()["mode"] = json!(4);
    source.json["buffers"][0]["byteLength"] = (source.binary.len() + 7 * 3 * 2).into();
    assert_eq!(json, source.json);
    assert_fails(file.to_gltf(), NAME, "write it as .glb");
}

#[test]
fn buffers_and_images_in_other_files_are_embedded() {
    let folder = tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let mut source = Gltf::grid(2);
    source.attribute("TEXCOORD_0", &[[0.5_f32; 2]; 9]);
    source.push(
        "buffers",
        json!({"uri": "two.bin", "byteLength": source.binary.len()}),
    );
    source.json["bufferViews"][1]["buffer"] = json!(1);
    source.json["images"] = json!([
        {"uri": "a%20b.png", "name": "skin"}, {"uri": "./a b.png"}, {"uri": "gone.png"}, {"uri": "notes.txt"},
    ]);
    source.push("textures", json!({"source": 0}));
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    source.primitive()["material"] = source.push("materials", material).into();
    image::RgbImage::new(3, 2).save(path("a b.png")).unwrap();
    fs::write(path("notes.txt"), "no image").unwrap();
    fs::write(path("one.bin"), &source.binary).unwrap();
    fs::write(path("two.bin"), &source.binary).unwrap();
    fs::write(path("a.gltf"), source.text("one.bin")).unwrap();

    let model = Model::load(path("a.gltf")).unwrap();
    let file = GltfFile::open(path("a.gltf")).unwrap();
    for bytes in [file.to_glb(), file.to_gltf()] {
        let alone = Model::from_gltf(NAME, &bytes.unwrap()).unwrap();
        assert_eq!(corners(&alone, None), corners(&model, None));
        let images = &model_data(&alone).appearance.images;
        assert_eq!(*images, [fs::read(path("a b.png")).unwrap()]);
    }
    let expected = json!([
        {"name": "skin", "bufferView": 3, "mimeType": "image/png"},
        {"bufferView": 3, "mimeType": "image/png"},
        {"uri": "gone.png"},
        {"uri": "notes.txt"},
    ]);
    assert_eq!(json_of(&file)["images"], expected);

    fs::remove_file(path("two.bin")).unwrap();
    assert_fails(GltfFile::open(path("a.gltf")), "a.gltf", "two.bin");
}

#[test]
fn only_gltf_is_opened() {
    let fbx = GltfFile::from_bytes("a.fbx", b"Kaydara FBX Binary  \0");
    assert_fails(fbx, "a.fbx", "only glTF and VRM files can be edited");
    assert_fails(GltfFile::open("gone.glb"), "gone.glb", "no such file");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let source = Gltf::grid(1);
    let (model, mut file) = (source.load(), source.open());
    let before = file.to_glb().unwrap();
    let mut moved = source.clone();
    moved.binary[..4].copy_from_slice(&0.5_f32.to_le_bytes());
    for (model, triangles, cause) in [
        (&model, &[0, 2][..], "triangle 2 does not exist"),
        (&model, &[1, 0], "all its 2 triangles"),
        (&moved.load(), &[0], "was not loaded from it"),
        (&Gltf::grid(2).load(), &[0], "was not loaded from it"),
    ] {
        assert_fails(file.remove_triangles(model, triangles), NAME, cause);
        assert_eq!(file.to_glb().unwrap(), before);
    }
    file.remove_triangles(&model, &[]).unwrap();
    assert_eq!(file.to_glb().unwrap(), before);
    file.remove_triangles(&model, &[0, 0]).unwrap();
    assert_fails(file.remove_triangles(&model, &[1]), NAME, "edited since");
}
