//! The file that holds a fix: the model with its mended channels, or a file of clips.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::fixed::Fixed;
use super::options::Options;
use crate::error::{Error, Result, require};
use crate::export::GltfFile;
use crate::import::model_file::is_fbx;
use crate::scan::Scan;
use crate::scene::Scene;

/// What a fix will be written as. Make it before the work, since it refuses a name that cannot hold the result.
///
/// | The mended actor plays | The name ends in | The file is |
/// |---|---|---|
/// | the clips of its own glTF or VRM file | `.glb`, `.gltf` or `.vrm` | that file, with only the mended channels changed |
/// | any clip from FBX or from another file | `.glb` or `.gltf` | its nodes and the clips that were played, mended or not |
/// | one clip, and it is a VRM | `.vrma` | a VRM animation |
#[derive(Debug)]
pub struct Output {
    name: PathBuf,
    form: Form,
    is_text: bool,
}

#[derive(Debug)]
enum Form {
    Model(GltfFile),
    Clips(Vec<usize>),
    VrmAnimation(usize, Option<PathBuf>),
}

impl Output {
    /// `scene` is the one that `scan` was planned for. It reads the mended actor's model file, and writes nothing.
    pub fn new(
        name: impl AsRef<Path>,
        scene: &Scene,
        scan: &Scan,
        options: &Options,
    ) -> Result<Self> {
        let actor = scene.file.actors.get(options.actor_in(&scan.scene)?);
        let path = actor.map(|actor| &actor.model);
        let source = match path {
            Some(path) if !is_fbx(path)? => Some(GltfFile::open(path)?),
            _ => None,
        };
        Self::with_source(name, source, scan, options)
    }

    /// The same for a model that is in no file. `source` is its glTF, if it has one.
    pub fn with_source(
        name: impl AsRef<Path>,
        source: Option<GltfFile>,
        scan: &Scan,
        options: &Options,
    ) -> Result<Self> {
        let (name, actor) = (name.as_ref(), options.actor_for(scan)?);
        let mut clips = BTreeSet::new();
        for take in scan.takes() {
            clips.extend(take.played_scene(&scan.scene)?.actors[actor].clip);
        }
        let extension = name.extension().unwrap_or_default().to_ascii_lowercase();
        let extension = extension.to_string_lossy();
        let form = Form::choose(
            &extension,
            source,
            &scan.scene.actors[actor].model,
            clips.into_iter().collect(),
        );
        Ok(Self {
            name: name.into(),
            form: form.map_err(|cause| Error::in_file(name, cause))?,
            is_text: extension == "gltf",
        })
    }

    /// Whether it is the model itself. If not, it is a file for `--animation`.
    pub fn is_model(&self) -> bool {
        matches!(self.form, Form::Model(_))
    }

    /// The file's bytes.
    pub fn bytes(self, fixed: &Fixed) -> Result<Vec<u8>> {
        let file = match self.form {
            Form::Model(mut file) => file
                .replace_rotations(&fixed.model, &fixed.changed_clips)
                .map(|()| file)?,
            Form::Clips(clips) => GltfFile::of_clips(&self.name, &fixed.model, &clips)?,
            Form::VrmAnimation(clip, source) => {
                GltfFile::of_vrm_animation(&self.name, &fixed.model, clip, source.as_deref())?
            }
        };
        if self.is_text {
            file.to_gltf()
        } else {
            file.to_glb()
        }
    }
}

impl Form {
    fn choose(
        extension: &str,
        source: Option<GltfFile>,
        model: &crate::Model,
        clips: Vec<usize>,
    ) -> Result<Self> {
        require!(
            ["glb", "gltf", "vrm", "vrma"].contains(&extension),
            "the name must end in .glb, .gltf, .vrm or .vrma"
        );
        require!(
            !clips.is_empty(),
            "{} plays no clip; --all-clips or --clips chooses some",
            model.name()
        );
        if extension == "vrma" {
            require!(
                clips.len() == 1,
                "a VRM animation holds one clip, and {} are played; choose one with --clips, or write a .glb",
                clips.len()
            );
            let file = model.clips()[clips[0]].file();
            GltfFile::of_vrm_animation(Path::new(model.name()), model, clips[0], file)?;
            return Ok(Self::VrmAnimation(clips[0], file.map(Into::into)));
        }
        let own = source.filter(|file| clips.iter().all(|&clip| clip < file.clip_count()));
        require!(
            own.is_some() || extension != "vrm",
            "the clips are not the model's own, so they are written alone: the name must end in .vrma, .glb or .gltf"
        );
        Ok(own.map_or(Self::Clips(clips), Self::Model))
    }
}
