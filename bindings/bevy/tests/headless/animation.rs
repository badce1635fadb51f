//! The meshes are where Bevy draws them: blended, morphed, and on each skin's own bind pose.

use std::path::{Path, PathBuf};

use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_occlide::{Cast, Collider};
use serde_json::json;

use crate::command::{check, number};
use crate::game::{Game, assert_near, asset, hit_of, scatter};

/// A mesh's vertices in world space, and its indices, by the sums of Bevy's vertex shader.
fn as_drawn(world: &World, entity: Entity) -> (Vec<Vec3>, Vec<usize>) {
    let handle = world.get::<Mesh3d>(entity).unwrap();
    let mesh = world.resource::<Assets<Mesh>>().get(handle).unwrap();
    let global = |entity| world.get::<GlobalTransform>(entity).unwrap().to_matrix();
    let matrix_of = |vertex: usize| {
        let (
            Some(skin),
            Some(VertexAttributeValues::Uint16x4(joints)),
            Some(VertexAttributeValues::Float32x4(weights)),
        ) = (
            world.get::<SkinnedMesh>(entity),
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX),
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT),
        )
        else {
            return global(entity);
        };
        let binds = world.resource::<Assets<SkinnedMeshInverseBindposes>>();
        let binds = binds.get(&skin.inverse_bindposes).unwrap();
        let shares = joints[vertex]
            .map(usize::from)
            .into_iter()
            .zip(weights[vertex]);
        (shares.map(|(joint, weight)| global(skin.joints[joint]) * binds[joint] * weight)).sum()
    };
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap();
    let positions = positions.as_float3().unwrap().iter().enumerate();
    (
        Vec::from_iter(
            positions.map(|(vertex, &at)| matrix_of(vertex).transform_point3(at.into())),
        ),
        mesh.indices().unwrap().iter().collect(),
    )
}

/// The share of `way` at which a ray meets a triangle, by Cramer's rule.
fn meeting(from: Vec3, way: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let Vec3 { x, y, z: share } = Mat3::from_cols(b - a, c - a, -way).inverse() * (from - a);
    (x >= 0.0 && y >= 0.0 && x + y <= 1.0 && (0.0..=1.0).contains(&share)).then_some(share)
}

#[test]
fn rays_meet_a_blend_of_clips_where_bevy_draws_it() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut game = Game::new();
    let knight = game.character(&asset("knight.glb"), 5, Collider::default());
    let stand = Transform::from_xyz(30.0, 0.0, -20.0).with_rotation(Quat::from_rotation_y(1.0));
    game.insert(knight, stand);
    let mut bones = std::collections::BTreeSet::new();
    for _ in 0..3 {
        let share = 0.3 + 0.4 * random.f32();
        game.pose(
            knight,
            &[(2, random.f32(), share), (4, random.f32(), 1.0 - share)],
        );
        game.settle();
        let entities = game.below::<Mesh3d>(knight);
        let drawn = Vec::from_iter(entities.iter().map(|&one| as_drawn(game.app.world(), one)));
        let triangles = drawn.iter().flat_map(|(vertices, indices)| {
            (indices.as_chunks::<3>().0.iter()).map(|corners| corners.map(|one| vertices[one]))
        });
        let triangles = Vec::from_iter(triangles);
        // Three rays are aimed at each mesh.
        let rays = Vec::from_iter(drawn.iter().cycle().take(9).map(|(vertices, _)| {
            let aim = vertices[random.usize(..vertices.len())] + 0.01 * scatter(&mut random);
            let way = 6.0 * scatter(&mut random).normalize();
            (aim - way / 2.0, way)
        }));
        let casts = Vec::from_iter(rays.iter().map(|&(from, way)| Cast::ray(from, from + way)));
        for (answer, (from, way)) in game.cast_all(&casts).iter().zip(rays) {
            let shares = triangles.iter().filter_map(|&one| meeting(from, way, one));
            let (expected, hit) = (shares.min_by(f32::total_cmp), hit_of(answer));
            assert_eq!(hit.is_some(), expected.is_some());
            let Some((hit, share)) = hit.zip(expected) else {
                continue;
            };
            assert_near(hit.distance, 6.0 * share, 1e-3);
            let mesh = entities
                .iter()
                .position(|&one| one == hit.spot.mesh)
                .unwrap();
            let [a, b, c] = hit.spot.vertices.map(|one| drawn[mesh].0[one as usize]);
            let on_triangle = Mat3::from_cols(a, b, c) * hit.spot.barycentric;
            assert_near(on_triangle.distance(hit.point), 0.0, 1e-3);
            let on_bone = game.global(hit.bone).transform_point(hit.spot.in_bone);
            assert_near(on_bone.distance(hit.point), 0.0, 1e-3);
            bones.insert(game.name(hit.bone));
        }
    }
    assert!(bones.len() > 4 && bones.contains("Shield"), "{bones:?}");
}

/// A unit cube of two primitives. Each morph target moves the face at +X out by 2.
///
/// With one target, it has a clip that does so in one second.
fn write_bellows(name: &str, has_normals: bool, targets: usize) -> PathBuf {
    let cube = Mesh::from(Cuboid::default());
    let [positions, normals] = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL]
        .map(|attribute| cube.attribute(attribute).unwrap().as_float3().unwrap());
    let moves = positions.iter().map(|at| [1.0 + at[0].signum(), 0.0, 0.0]);
    let floats = [
        positions,
        normals,
        &Vec::from_iter(moves),
        &[[0.0, 1.0, 0.0]],
    ]
    .concat();
    let indices = cube.indices().unwrap().iter().map(|index| index as u32);
    let words = floats
        .as_flattened()
        .iter()
        .map(|one| one.to_bits())
        .chain(indices);
    let bytes = Vec::from_iter(words.flat_map(u32::to_le_bytes));

    let vectors = |first: usize, min: [f32; 3], max: [f32; 3]| json!({"bufferView": 0, "byteOffset": 12 * first, "count": 24, "type": "VEC3", "componentType": 5126, "min": min, "max": max});
    let half = |first: usize| json!({"bufferView": 0, "byteOffset": 12 * 73 + 4 * first, "count": 18, "type": "SCALAR", "componentType": 5125});
    let mut attributes = json!({"POSITION": 0});
    if has_normals {
        attributes["NORMAL"] = 1.into();
    }
    let primitive = |indices: usize| json!({"attributes": attributes, "targets": vec![json!({"POSITION": 2}); targets], "indices": indices});
    let clip = json!({
        "samplers": [{"input": 3, "output": 3}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}],
    });
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "bellows", "mesh": 0}],
        "meshes": [{"primitives": [primitive(4), primitive(5)]}],
        "animations": Vec::from_iter((targets == 1).then_some(clip)),
        "accessors": [
            vectors(0, [-0.5; 3], [0.5; 3]),
            vectors(24, [-1.0; 3], [1.0; 3]),
            vectors(48, [0.0; 3], [2.0, 0.0, 0.0]),
            {"bufferView": 0, "byteOffset": 12 * 72, "count": 2, "type": "SCALAR", "componentType": 5126, "min": [0], "max": [1]},
            half(0),
            half(18),
        ],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"uri": format!("{name}.bin"), "byteLength": bytes.len()}],
    });
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.gltf"));
    std::fs::write(file.with_extension("bin"), bytes).unwrap();
    std::fs::write(&file, document.to_string()).unwrap();
    file
}

#[test]
fn a_morph_moves_the_surface_and_a_mesh_of_two_primitives_is_one_solid() {
    let file = write_bellows("bellows", true, 1);
    let mut game = Game::new();
    let bellows = game.character(&file, 1, Collider::default());
    let pebble = game.cube(0.2, Vec3::new(1.5, 0.0, 0.0), Collider::default());
    game.ready(&[pebble]);
    assert!(!game.touches(bellows, pebble));

    let (from, to) = (Vec3::new(5.0, 0.3, 0.2), Vec3::new(0.0, 0.3, 0.2));
    game.pose(bellows, &[(0, 0.5, 1.0)]);
    let distance = game.hit(Cast::ray(from, to)).unwrap().distance;
    assert_near(distance, 3.5, 1e-4);
    let scene = json!({
        "actors": [{"model": file, "clip": 0, "time": 0.5}],
        "probes": [{"from": from.to_array(), "to": to.to_array()}],
    });
    let hits = &check("bellows.json", &[scene], &[])[0]["hits"];
    assert_near(distance, number(&hits[0]["distance"]), 1e-4);
    let [contact] = game.collisions().between(bellows, pebble).unwrap().contacts[..] else {
        panic!("one pair of bones crosses");
    };
    assert_near(contact.point.x, 1.5, 1e-4);

    game.pose(bellows, &[(0, 1.0, 1.0)]);
    game.settle();
    let collision = game.collisions().between(bellows, pebble).unwrap();
    assert_eq!(collision.contained, Some(pebble));

    // A plank through the middle crosses both primitives, which have one bone.
    let plank = game.mesh(Cuboid::new(9.0, 0.1, 0.1), Vec3::Y * 0.3);
    game.insert(plank, Collider::default());
    game.ready(&[plank]);
    let collision = game.collisions().between(bellows, plank).unwrap();
    assert_eq!(collision.contacts.len(), 1);
    let bone = collision.contacts[0].bones[collision.side_of(bellows).unwrap()];
    assert_eq!(game.name(bone), "bellows");
    game.world().despawn(plank);

    for primitive in game.below::<Mesh3d>(bellows) {
        let weights = vec![0.25];
        game.insert(primitive, MeshMorphWeights::Value { weights });
    }
    assert_near(game.hit(Cast::ray(from, to)).unwrap().distance, 4.0, 1e-4);

    game.pose(bellows, &[]);
    game.place(pebble, Vec3::ZERO);
    assert!(game.touches(bellows, pebble));
    game.insert(bellows, Collider::default().surface_only());
    assert!(!game.touches(bellows, pebble));
}

/// Bevy gives such a mesh a vertex for each corner, and leaves its targets as they were.
#[test]
fn a_gltf_without_normals_collides_without_its_morph_targets() {
    let mut game = Game::new();
    // Three targets of 24 vertices would pass for four of a primitive's 18 corners.
    for targets in [1, 3] {
        let file = write_bellows(&format!("flat-{targets}"), false, targets);
        let bellows = game.character(&file, 0, Collider::default());
        for primitive in game.below::<Mesh3d>(bellows) {
            let weights = vec![0.5; targets];
            game.insert(primitive, MeshMorphWeights::Value { weights });
        }
        let ray = Cast::ray(Vec3::new(5.0, 0.3, 0.2), Vec3::new(0.0, 0.3, 0.2));
        assert_near(game.hit(ray).unwrap().distance, 4.5, 1e-4);
        let pebble = game.cube(0.2, Vec3::ZERO, Collider::default());
        game.ready(&[pebble]);
        let collision = game.collisions().between(bellows, pebble).unwrap();
        assert_eq!(collision.contained, Some(pebble));
        for done in [bellows, pebble] {
            game.world().despawn(done);
        }
    }
}

#[test]
fn a_mesh_without_indices_keeps_morph_targets_that_fit_it() {
    let moved = |by: Vec3| vec![MorphAttributes::new(by, Vec3::ZERO, Vec3::ZERO); 36];
    let mesh = Mesh::from(Cuboid::default())
        .with_duplicated_vertices()
        .with_morph_targets([moved(Vec3::Y), moved(Vec3::X)].concat());
    let mut game = Game::new();
    let cube = game.mesh(mesh, Vec3::ZERO);
    let weights = vec![0.0, 1.0];
    game.insert(
        cube,
        (Collider::default(), MeshMorphWeights::Value { weights }),
    );
    game.ready(&[cube]);
    let ray = Cast::ray(Vec3::new(5.0, 0.3, 0.2), Vec3::new(0.0, 0.3, 0.2));
    assert_near(game.hit(ray).unwrap().distance, 3.5, 1e-4);
}

/// A unit cube that follows one joint of its skin.
pub fn skinned_cube(game: &mut Game, joint: u16, skin: (Entity, Mat4)) -> Entity {
    let joints = VertexAttributeValues::Uint16x4(vec![[joint, 9, 9, 9]; 24]);
    let mesh = Mesh::from(Cuboid::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_WEIGHT,
            vec![[1.0f32, 0.0, 0.0, 0.0]; 24],
        );
    // A skinned mesh's own transform has no effect.
    let cube = game.mesh(mesh, Vec3::splat(100.0));
    let binds = SkinnedMeshInverseBindposes::from(vec![skin.1]);
    let skin = SkinnedMesh {
        inverse_bindposes: game.world().add_asset(binds),
        joints: vec![skin.0],
    };
    game.insert(cube, skin);
    cube
}

#[test]
fn two_skins_bind_one_joint_differently_and_it_may_lie_outside_the_collider() {
    let mut game = Game::new();
    let joint = game.world().spawn(Transform::default()).id();
    let root = (Collider::default(), Transform::from_xyz(0.0, 7.0, 0.0));
    let root = game.world().spawn(root).id();
    let cubes = [-2.0, 2.0].map(|x| {
        let cube = skinned_cube(&mut game, 0, (joint, Mat4::from_translation(Vec3::X * x)));
        game.insert(cube, ChildOf(root));
        (cube, x)
    });
    game.ready(&[root]);
    game.place(joint, Vec3::Z);
    for (cube, x) in cubes {
        let hit = game
            .hit(Cast::ray(Vec3::new(x, 0.0, 5.0), Vec3::X * x))
            .unwrap();
        assert_eq!((hit.collider, hit.bone, hit.spot.mesh), (root, joint, cube));
        assert_near(hit.distance, 3.5, 1e-4);
    }
}
