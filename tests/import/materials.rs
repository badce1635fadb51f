//! Colours and images, and that no fault in them stops a load.

use std::io::Cursor;

use glam::Vec2;
use image::ImageFormat;
use occlide::Model;
use occlide::unstable::model_data;
use serde_json::json;

use crate::posing::assert_at_rest;
use crate::writer::{Gltf, TRIANGLE, append, data_uri};

pub fn png() -> Vec<u8> {
    encoded(ImageFormat::Png)
}

fn encoded(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::RgbImage::new(2, 2);
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn painted() -> Gltf {
    let mut file = Gltf::triangle();
    file.attribute("NORMAL", &[[0.0_f32, 0.0, 1.0]; 3]);
    file.attribute("COLOR_0", &[[1.0_f32, 0.2, 0.0]; 3]);
    file.attribute("TEXCOORD_0", &[[0.0_f32; 2]; 3]);
    file.attribute("TEXCOORD_1", &[[1.0_f32, 0.25]; 3]);
    file.json["images"] = json!([{"bufferView": file.view(&png())}]);
    file.json["textures"] = json!([{"source": 0}]);
    file.json["materials"] = json!([{
        "alphaMode": "MASK",
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 1, 0, 1],
            "baseColorTexture": {"index": 0, "texCoord": 1},
        },
    }]);
    file.primitive()["material"] = json!(0);
    file
}

#[test]
fn base_colour_image_and_vertex_colours_are_kept() {
    let model = painted().load();
    let data = model_data(&model);
    let material =
        &data.appearance.materials[data.surface.meshes[0].submeshes[0].material.unwrap()];
    assert_eq!(material.base_colour, [0.5, 1.0, 0.0, 1.0]);
    assert_eq!(material.alpha_cutoff, 0.5);
    assert_eq!(data.appearance.images[material.image.unwrap()], png());
    assert_eq!(data.surface.paints[2].colour, [255, 51, 0, 255]);
    assert_eq!(data.surface.paints[2].uv, Vec2::new(1.0, 0.25));
    assert!(model.warnings().is_empty());
}

#[test]
fn a_diffuse_colour_stands_for_the_base_colour() {
    let mut file = painted();
    let diffuse = json!({"diffuseFactor": [0, 0, 1, 1], "diffuseTexture": {"index": 0}});
    file.json["materials"][0] =
        json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": diffuse}});
    let model = file.load();
    let material = &model_data(&model).appearance.materials[0];
    assert_eq!(
        (material.base_colour, material.image),
        ([0.0, 0.0, 1.0, 1.0], Some(0))
    );
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves() {
    let mut file = painted();
    let transform =
        json!({"scale": [2, 4], "rotation": std::f32::consts::FRAC_PI_2, "offset": [10, 20]});
    let texture = &mut file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
    texture["extensions"]["KHR_texture_transform"] = transform;
    let uv = model_data(&file.load()).surface.paints[0].uv;
    assert!(uv.abs_diff_eq(Vec2::new(11.0, 18.0), 1e-5), "{uv}");
}

#[test]
fn images_come_from_files_and_data_uris_and_a_missing_one_is_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("skin.png"), png()).unwrap();
    let load_with_image = |uri: &str| {
        let mut file = painted();
        let path = folder.path().join("model.glb");
        file.json["images"][0] = json!({"uri": uri});
        std::fs::write(&path, file.glb()).unwrap();
        Model::load(path).unwrap()
    };
    for uri in ["skin.png", &data_uri(&png())] {
        assert_eq!(model_data(&load_with_image(uri)).appearance.images, [png()]);
    }
    let expected = "left out a texture: its file \"gone.png\": no such file";
    assert_eq!(load_with_image("gone.png").warnings(), [expected]);
}

#[test]
fn webp_tga_and_bmp_images_are_read() {
    for format in [ImageFormat::WebP, ImageFormat::Tga, ImageFormat::Bmp] {
        let mut file = painted();
        file.json["images"][0]["bufferView"] = file.view(&encoded(format)).into();
        file.json["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
        file.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
        let model = file.load();
        assert_eq!(model.warnings(), [""; 0]);
        let image = occlide::unstable::image_reader(&model_data(&model).appearance.images[0]);
        assert_eq!(image.unwrap().decode().unwrap().width(), 2);
    }
}

#[test]
fn faults_of_one_kind_make_one_warning() {
    let mut file = painted();
    for index in 1..=3 {
        let source = file.push("images", json!({"uri": format!("{index}.png")}));
        file.push("textures", json!({"source": source}));
        let mut primitive = file.primitive().clone();
        primitive["material"] = file
            .push(
                "materials",
                json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}}),
            )
            .into();
        append(&mut file.json["meshes"][0]["primitives"], primitive);
    }
    let [warning] = &file.load().warnings().to_vec()[..] else {
        panic!("not one warning")
    };
    assert!(
        warning.contains("1.png") && warning.ends_with("(and 2 more like it)"),
        "{warning}"
    );
}

#[test]
fn faults_in_how_a_model_looks_are_warnings() {
    for (pointer, value, warning) in [
        ("/images/0/bufferView", json!(0), "not a readable PNG, JPEG"),
        (
            "/images/0/bufferView",
            json!(99),
            "buffer view 99 does not exist",
        ),
        ("/images", json!({}), "\"images\" is not a list"),
        ("/textures/0", json!({}), "no PNG, JPEG or WebP image"),
        ("/textures", json!([]), "texture 0 does not exist"),
        (
            "/materials/0/pbrMetallicRoughness/baseColorFactor",
            json!("red"),
            "baseColorFactor",
        ),
        (
            "/meshes/0/primitives/0/material",
            json!(5),
            "material 5 does not exist",
        ),
        ("/accessors/1/count", json!(2), "left out normals"),
        (
            "/accessors/2/type",
            json!("VEC2"),
            "left out vertex colours",
        ),
        (
            "/accessors/4/count",
            json!(4_000_000_000_u32),
            "left out texture coordinates",
        ),
    ] {
        let mut file = painted();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_at_rest(&file, &TRIANGLE);
        let warnings = file.load().warnings().join("\n");
        assert!(warnings.contains(warning), "{pointer}: {warnings}");
    }
}
