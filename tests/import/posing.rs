//! Loads a written file, poses it on the CPU, and compares.

use glam::{Affine3A, DQuat, DVec3};
use occlide::unstable::{Pose, model_data};
use occlide::{Error, Model, Result};

use crate::writer::Gltf;

pub const NAME: &str = "written.glb";

impl Gltf {
    pub fn try_load(&self) -> Result<Model> {
        Model::from_gltf(NAME, &self.glb())
    }

    #[track_caller]
    pub fn load(&self) -> Model {
        self.try_load().unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_refused(self.try_load(), NAME, cause);
    }
}

#[track_caller]
pub fn assert_refused(result: Result<Model>, file: &str, cause: &str) {
    let error = result.expect_err(cause);
    assert!(
        matches!(&error, Error::File { path, .. } if path.ends_with(file)),
        "{error:?} does not name {file}"
    );
    assert!(
        error.to_string().contains(cause),
        "{error:?} does not say: {cause}"
    );
}

/// Each triangle's corners, one after another: at a time of the first clip, or at rest.
pub fn corners(model: &Model, time: Option<f32>) -> Vec<[f64; 3]> {
    skin(model, &pose(model, time.map(|time| (0, time))))
}

pub fn corners_in(model: &Model, clip: usize, time: f32) -> Vec<[f64; 3]> {
    skin(model, &pose(model, Some((clip, time))))
}

/// Each node's position and rotation in model space, at a time of the first clip.
pub fn nodes_at(model: &Model, time: f32) -> Vec<(DVec3, DQuat)> {
    let nodes = pose(model, Some((0, time))).nodes.into_iter();
    let parts = nodes.map(|node| node.as_daffine3().to_scale_rotation_translation());
    parts
        .map(|(_, rotation, position)| (position, rotation.normalize()))
        .collect()
}

fn pose(model: &Model, moment: Option<(usize, f32)>) -> Pose {
    let mut pose = Pose::default();
    model_data(model).sample(
        moment.map(|(clip, time)| (&model.clips()[clip], time)),
        &mut pose,
    );
    pose
}

fn skin(model: &Model, pose: &Pose) -> Vec<[f64; 3]> {
    let data = model_data(model);
    let palette: Vec<_> = data
        .surface
        .palette(Affine3A::IDENTITY, &pose.nodes)
        .collect();
    let skin = |&vertex: &u32| {
        data.surface
            .skin_vertex(vertex as usize, &palette, &pose.morph_weights)
    };
    let corners = model.triangles().as_flattened().iter().map(skin);
    corners.map(|corner| corner.as_dvec3().into()).collect()
}

#[track_caller]
pub fn assert_near<T: Copy + Into<f64>>(found: &[[f64; 3]], expected: &[[T; 3]]) {
    let expected: Vec<_> = expected.iter().map(|point| point.map(Into::into)).collect();
    let is_near =
        |(&one, &other): (&[f64; 3], &[f64; 3])| DVec3::from(one).abs_diff_eq(other.into(), 1e-4);
    assert!(
        found.len() == expected.len() && found.iter().zip(&expected).all(is_near),
        "found {found:?}, expected {expected:?}"
    );
}

#[track_caller]
pub fn assert_at_rest<T: Copy + Into<f64>>(file: &Gltf, expected: &[[T; 3]]) {
    assert_near(&corners(&file.load(), None), expected);
}

/// The writer's triangle, moved.
pub fn triangle_at([x, y, z]: [f64; 3]) -> [[f64; 3]; 3] {
    [[x, y, z], [x + 1.0, y, z], [x, y + 1.0, z]]
}
