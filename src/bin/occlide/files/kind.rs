//! Tells an older output, which may be replaced, from somebody's work, which may not.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use occlide::scene::is_scene_file;

/// Also those that occlide cannot read: they lie in the same folders, and a glob finds them too.
const MODEL_EXTENSIONS: [&str; 14] = [
    "glb", "gltf", "bin", "vrm", "vrma", "fbx", "obj", "blend", "dae", "ply", "stl", "usd", "usdc",
    "usdz",
];
const MODEL_SIGNATURES: [&str; 3] = ["glTF", "Kaydara FBX", "; FBX"];
/// Enough for any signature.
const HEAD_BYTES: u64 = 64;
/// A larger file is no scene.
const MOST_TEXT_BYTES: u64 = 256 << 20;

/// What the program writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "demo"), allow(dead_code, reason = "the window's"))]
pub enum Kind {
    Report,
    Picture,
    Trace,
    Capture,
    Obj,
    Model,
    Scene,
    Baseline,
    JUnit,
}

/// What an existing file may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Authored {
    Model,
    Scene,
    Baseline,
    Project,
}

impl Authored {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Model => "a model",
            Self::Scene => "a scene file",
            Self::Baseline => "a scan's baseline",
            Self::Project => "a project file",
        }
    }
}

impl Kind {
    /// How each file of this kind starts.
    fn signature(self) -> Option<&'static [u8]> {
        match self {
            Self::Report => Some(b"<!DOCTYPE html>"),
            Self::Picture => Some(b"\x89PNG"),
            Self::Trace => Some(br#"{"displayTimeUnit""#),
            Self::Capture => Some(b"RDOC"),
            Self::JUnit => Some(b"<?xml version=\"1.0\" encoding=\"UTF-8\"?><testsuites"),
            Self::Obj | Self::Model | Self::Scene | Self::Baseline => None,
        }
    }

    /// Whether a path holds an older output of this kind.
    pub fn is_at(self, path: &Path) -> bool {
        let mut head = Vec::new();
        let mut read = || File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head);
        path.is_file()
            && read().is_ok()
            && self.signature().is_some_and(|own| head.starts_with(own))
    }

    /// What a regular file is, if it is somebody's work and no older output of this kind.
    pub(super) fn would_destroy(self, path: &Path) -> io::Result<Option<Authored>> {
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
        if bytes.is_empty() || self.signature().is_some_and(|own| bytes.starts_with(own)) {
            return Ok(None);
        }
        let is_model_name = |path: &Path| {
            let found = path.extension().unwrap_or_default().to_ascii_lowercase();
            let is_own = self == Self::Obj && found == "obj";
            !is_own && MODEL_EXTENSIONS.iter().any(|&known| found == known)
        };
        if (MODEL_SIGNATURES.iter()).any(|signature| bytes.starts_with(signature.as_bytes()))
            || is_model_name(path)
            || is_model_name(&path.canonicalize()?)
        {
            return Ok(Some(Authored::Model));
        }
        if !is_scene_file(path) && !ascii(&bytes).trim_start().starts_with('{') {
            return Ok(None);
        }

        // Keys are looked for and not parsed, because a scene with a slip in it is still somebody's work.
        file.take(MOST_TEXT_BYTES).read_to_end(&mut bytes)?;
        let text = ascii(&bytes);
        let signs = [
            (r#""occlide_baseline""#, Authored::Baseline),
            (r#""occlide_project""#, Authored::Project),
            (r#""actors""#, Authored::Scene),
            (r#""clashes""#, Authored::Baseline),
            (r#""asset""#, Authored::Model),
        ];
        Ok((signs.into_iter()).find_map(|(key, work)| text.contains(key).then_some(work)))
    }
}

/// Whether a file is meant as a project file, though it may have a slip in it.
#[cfg(feature = "demo")]
pub fn is_project(path: &Path) -> bool {
    let kind = || Kind::Scene.would_destroy(path);
    is_scene_file(path) && path.is_file() && matches!(kind(), Ok(Some(Authored::Project)))
}

/// The ASCII characters of a text, whether it is UTF-8, UTF-16 or Latin-1.
fn ascii(bytes: &[u8]) -> String {
    let kept = bytes.iter().filter(|&&byte| byte != 0 && byte.is_ascii());
    kept.map(|&byte| char::from(byte)).collect()
}
