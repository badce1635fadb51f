//! Files that give places more finely than f32 holds them.

use glam::{DMat4, DVec3};
use occlide::unstable::{model_data, pose_all, posed};
use occlide::{Actors, Model};
use serde_json::json;

use crate::fbx_writer::{Fbx, property};
use crate::posing::{assert_near, triangle_at};
use crate::writer::Gltf;

/// An f32 has steps of 3 and of 25 cm here.
const SITE: [f64; 3] = [388_096.37, 12.5, -3_948_995.61];

/// The corners of an actor of the model, in world space.
fn corners_in_world(model: &Model) -> Vec<[f64; 3]> {
    let mut actors = Actors::new();
    let id = actors.add_model(model);
    let actor = actors.spawn(id).unwrap();
    pose_all(&mut actors).unwrap();
    let pose = posed(&actors, actor).unwrap();
    let skin = |&vertex: &u32| {
        let near = model_data(model).surface.skin_vertex(
            vertex as usize,
            pose.palette,
            pose.morph_weights,
        );
        (pose.position + near.as_dvec3()).into()
    };
    model.triangles().as_flattened().iter().map(skin).collect()
}

#[test]
fn a_gltf_node_keeps_its_whole_translation() {
    let matrix = DMat4::from_translation(SITE.into()).to_cols_array();
    for (key, value) in [("translation", json!(SITE)), ("matrix", json!(matrix))] {
        let mut file = Gltf::triangle();
        file.json["nodes"][0][key] = value;
        assert_near(&corners_in_world(&file.load()), &triangle_at(SITE));
    }
}

#[test]
fn an_fbx_file_keeps_far_vertices_nodes_and_skins() {
    let place = || [property("Lcl Translation", SITE)];
    let mut by_vertices = Fbx::in_metres();
    let node = by_vertices.node("pier", 0, []);
    by_vertices.mesh(node, &triangle_at(SITE), &[&[0, 1, 2]]);

    let mut by_node = Fbx::in_metres();
    let node = by_node.node("pier", 0, place());
    by_node.mesh(node, &triangle_at([0.0; 3]), &[&[0, 1, 2]]);

    let mut by_skin = Fbx::in_metres();
    let (node, bone) = (
        by_skin.node("pier", 0, []),
        by_skin.node("bone", 0, place()),
    );
    let mesh = by_skin.mesh(node, &triangle_at(SITE), &[&[0, 1, 2]]);
    let skin = by_skin.skin(mesh);
    by_skin.cluster(
        skin,
        bone,
        DMat4::from_translation(DVec3::from(SITE)),
        &[(0, 1.0), (1, 1.0)],
    );

    for model in [by_vertices, by_node, by_skin].iter().flat_map(Fbx::load) {
        assert_near(&corners_in_world(&model), &triangle_at(SITE));
    }
}
