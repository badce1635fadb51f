//! The steps of a [`Program`](super::program::Program).

use std::ops::Range;

use super::draws::DrawPass;
use crate::detect::resources::arguments::{ArgumentBytes, Push};
use crate::detect::resources::constants::WORKGROUP_SIZE;
use crate::detect::resources::kernels::Shader;

pub(crate) enum Pass<'a> {
    /// What follows belongs to this stage, for labels and timestamps.
    Stage(&'static str),
    /// The passes between two of these are a *wave*. They may run in any order, or all at once.
    Barrier,
    Compute(Dispatch),
    /// It is a wave of its own, and brings its own barriers.
    Draw(Box<dyn DrawPass + 'a>),
    /// Sets these words of the state table to a value.
    Fill(Range<usize>, u32),
}

impl Pass<'_> {
    /// In the units of a [`Budget`](super::budget::Budget). A list that the GPU fills counts as full.
    pub(crate) fn work(&self) -> u64 {
        match self {
            Self::Compute(Dispatch {
                groups: Some(groups),
                ..
            }) => u64::from(*groups) * u64::from(WORKGROUP_SIZE),
            Self::Compute(dispatch) => dispatch.push.source.capacity.into(),
            Self::Draw(pass) => pass.work(),
            Self::Stage(_) | Self::Barrier | Self::Fill(..) => 0,
        }
    }
}

pub(crate) struct Dispatch {
    pub kernel: &'static Shader,
    pub push: Push,
    pub arguments: ArgumentBytes,
    /// Without a number, it has as many workgroups as its source needs.
    pub groups: Option<u32>,
}

/// Whether some passes end in a wave that has begun, and has no barrier after it yet.
pub(super) fn is_in_wave(passes: &[Pass]) -> bool {
    let last = passes.iter().rfind(|pass| !matches!(pass, Pass::Stage(_)));
    matches!(last, Some(Pass::Compute(_) | Pass::Fill(..)))
}
