//! A clip's own frame rate: stated in FBX, and plain from baked keys in glTF.

use occlide::{BoneMap, Clip, ClipFile};

use crate::clips::{open, two_rigs};
use crate::fbx_writer::{Fbx, Record, property};
use crate::writer::Gltf;

const NTSC: f64 = 1_000.0 / 1_001.0;

/// A clip with a channel for each list of times.
fn keyed_at(lists: &[&[f32]]) -> Clip {
    let mut file = Gltf::triangle();
    for (times, path) in lists.iter().zip(["translation", "scale"]) {
        let values = file.accessor(&vec![[1.0_f32; 3]; times.len()]);
        file.animate(0, path, "LINEAR", times, values);
    }
    file.load().clips()[0].clone()
}

fn baked(rate: f64, frames: impl Iterator<Item = u32>) -> Vec<f32> {
    Vec::from_iter(frames.map(|frame| (f64::from(frame) / rate) as f32))
}

/// A take that moves a node named `Body`, from the second second to the third.
fn take(settings: impl IntoIterator<Item = Record>) -> Fbx {
    let mut file = Fbx::in_metres();
    file.settings.extend(settings);
    let (node, _) = file.triangle(0, []);
    let layer = file.take("Slide", [2.0, 3.0]);
    file.keys(
        layer,
        node,
        "Lcl Translation",
        &[(2.0, [0.0; 3]), (3.0, [1.0; 3])],
    );
    file
}

#[test]
fn baked_gltf_keys_give_their_rate() {
    let whole = [24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 120.0];
    for rate in whole
        .into_iter()
        .chain([24.0, 30.0, 60.0].map(|rate| rate * NTSC))
    {
        for last in [5, 20_000] {
            let (dense, ends) = (baked(rate, 1..=last), baked(rate, [1, last].into_iter()));
            let clip = keyed_at(&[&ends, &dense]);
            assert_eq!(clip.frame_rate(), Some(rate));
            assert!((clip.source_frame(clip.start()).unwrap() - 1.0).abs() < 1e-4);
        }
    }
    let in_milliseconds = [0.0, 0.033, 0.067, 0.1, 0.133, 0.167, 0.5];
    assert_eq!(keyed_at(&[&in_milliseconds]).frame_rate(), Some(30.0));
}

#[test]
fn sparse_or_stray_gltf_keys_give_none() {
    let (dense, every_fourth) = (baked(30.0, 0..60), baked(30.0, (0..60).step_by(4)));
    for lists in [
        &[&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0][..]][..],
        &[&every_fourth],
        &[&baked(30.0, 0..3)],
        &[&baked(37.0, 0..60)],
        &[&dense, &[0.0, 0.51]],
    ] {
        let clip = keyed_at(lists);
        assert_eq!((clip.frame_rate(), clip.source_frame(0.5)), (None, None));
    }
    assert_eq!(
        ClipFile::range_of_motion().unwrap().clips()[0].frame_rate(),
        None
    );
}

#[test]
fn an_fbx_take_has_its_files_rate_and_its_own_first_frame() {
    let mode = |mode: i64| property("TimeMode", [mode]);
    let custom = |rate: f64| vec![mode(14), property("CustomFrameRate", [rate])];
    for (settings, rate) in [
        (vec![mode(10)], Some(25.0)),
        (vec![mode(9)], Some(30.0 * NTSC)),
        (custom(12.5), Some(12.5)),
        (custom(-1.0), None),
        (vec![], None),
    ] {
        for model in take(settings).load() {
            let clip = &model.clips()[0];
            assert_eq!(clip.frame_rate(), rate);
            assert_eq!(clip.source_frame(0.5), rate.map(|rate| 2.5 * rate));
        }
    }
}

#[test]
fn a_clip_keeps_its_frames_on_another_model() {
    let file = open(
        "slide.fbx",
        &take([property("TimeMode", [10_i64])]).binary(),
    )
    .unwrap();
    let mut namesake = Gltf::triangle();
    namesake.json["nodes"][0]["name"] = "Body".into();
    let model = namesake
        .load()
        .with_clips(&file, &BoneMap::default())
        .unwrap();
    assert_eq!(model.clips()[0].source_frame(1.0), Some(75.0));

    let (source, _, target, _) = two_rigs(1, "none");
    let mut clip = source.model();
    let turns = clip.accessor(&[[0.0_f32, 0.6, 0.0, 0.8]; 10]);
    clip.animate(1, "rotation", "LINEAR", &baked(48.0, 0..10), turns);
    let (file, model) = (
        open("turn.glb", &clip.glb()).unwrap(),
        target.model().load(),
    );
    assert!(file.match_bones(&model, &BoneMap::default()).retargeted);
    let model = model.with_clips(&file, &BoneMap::default()).unwrap();
    assert_eq!(model.clips()[0].frame_rate(), Some(48.0));
}
