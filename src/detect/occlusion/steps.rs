//! The four passes that test one view of one pair.

use ash::vk::{self, CompareOp, CullModeFlags as Cull};

use crate::report::Method;

/// The two actors of a pair.
pub(crate) const A: usize = 0;
pub(crate) const B: usize = 1;

pub(crate) const ALL_DEPTHS: [f32; 2] = [0.0, 1.0];

/// One draw of one actor.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub name: &'static str,
    /// Depth is cleared to 1 first.
    pub clears: bool,
    /// The part of the depth buffer's range that it draws into.
    pub depths: [f32; 2],
    pub draws: usize,
    pub state: DepthState,
    /// Which of the view's two queries counts the samples that pass.
    pub query: Option<usize>,
}

#[rustfmt::skip]
const STEPS: [Step; 4] = [
    //   name          clears draws culls        depth compare                depth write, query
    step("front of A", true,  A,    Cull::BACK,  CompareOp::LESS_OR_EQUAL,    true,  None),
    step("A→B",        false, B,    Cull::FRONT, CompareOp::GREATER_OR_EQUAL, false, Some(0)),
    step("front of B", true,  B,    Cull::BACK,  CompareOp::LESS_OR_EQUAL,    true,  None),
    step("B→A",        false, A,    Cull::FRONT, CompareOp::GREATER_OR_EQUAL, false, Some(1)),
];

/// What each step of `fitted` does with the stencil: the second query counts only where the first passed.
const FITTED_STENCIL: [Stencil; 4] = [Stencil::Off, Stencil::Mark, Stencil::Off, Stencil::Require];
/// It needs no second clear: the last two steps draw in front of whatever the first two have left.
const FITTED_DEPTHS: [[f32; 2]; 4] = [[0.5, 1.0], [0.5, 1.0], [0.0, 0.5], [0.0, 0.5]];

/// The steps of `basic`, or those of `fitted`, which also culls no face.
pub(crate) fn steps_of(method: Method) -> [Step; 4] {
    let mut steps = STEPS;
    if method == Method::Fitted {
        for (index, step) in steps.iter_mut().enumerate() {
            step.clears = index == 0;
            step.depths = FITTED_DEPTHS[index];
            step.state.cull = Cull::NONE;
            step.state.stencil = FITTED_STENCIL[index];
        }
    }
    steps
}

/// For pictures of the depths: the states that keep the nearest front and the farthest back.
pub(crate) fn picture_states(method: Method) -> [DepthState; 2] {
    let [front, back, ..] = steps_of(method).map(|step| step.state);
    [
        front,
        DepthState {
            writes: true,
            stencil: Stencil::Off,
            ..back
        },
    ]
}

/// The pipeline state of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DepthState {
    pub cull: vk::CullModeFlags,
    pub compare: vk::CompareOp,
    pub writes: bool,
    pub stencil: Stencil,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stencil {
    Off,
    /// Writes 1 where the depth test passes.
    Mark,
    /// Passes only where there is a 1.
    Require,
}

const fn step(
    name: &'static str,
    clears: bool,
    draws: usize,
    cull: Cull,
    compare: CompareOp,
    writes: bool,
    query: Option<usize>,
) -> Step {
    Step {
        name,
        clears,
        depths: ALL_DEPTHS,
        draws,
        state: DepthState {
            cull,
            compare,
            writes,
            stencil: Stencil::Off,
        },
        query,
    }
}
