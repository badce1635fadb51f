//! Solids whose verdicts can be told by hand.

use glam::{Mat4, Vec3};
use occlide::{
    ActorId, Actors, MeshInput, Method, Model, ModelBuilder, Probe, ProbeResult, Report, Verdict,
};

pub const METHODS: [Method; 3] = [Method::Basic, Method::Fitted, Method::Exact];

/// The corners of an octahedron of radius 1. Each is also its own normal.
pub const CORNERS: [[f32; 3]; 6] = [
    [1.0, 0.0, 0.0],
    [-1.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [0.0, -1.0, 0.0],
    [0.0, 0.0, 1.0],
    [0.0, 0.0, -1.0],
];
pub const INDICES: [u32; 24] = [
    0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5,
];

/// Two octahedra collide if their offset's coordinates sum to less than 2. Their boxes overlap at
/// both of these, so only the GPU can tell.
const COLLIDING: [f64; 3] = [0.5, 0.4, 0.3];
const APART: [f64; 3] = [1.5, 1.4, 1.3];

pub fn offset(collides: bool) -> [f64; 3] {
    if collides { COLLIDING } else { APART }
}

pub fn verdict(collides: bool) -> Verdict {
    if collides {
        Verdict::Colliding
    } else {
        Verdict::Separate
    }
}

/// An octahedron with one joint.
pub fn octahedron() -> Model {
    heavy_octahedron(0)
}

/// The same, with this many smaller ones within it, to take up memory.
pub fn heavy_octahedron(layers: usize) -> Model {
    let mut builder = ModelBuilder::new("octahedron");
    let node = builder.add_node("core", Mat4::IDENTITY.to_cols_array());
    let nodes = [[node as u16; 4]; CORNERS.len()];
    let weights = [[1.0, 0.0, 0.0, 0.0]; CORNERS.len()];
    for layer in 0..=layers {
        let corners = CORNERS.map(|corner| (Vec3::from(corner) / (1 + layer) as f32).to_array());
        let mesh = MeshInput::new(&corners, &INDICES)
            .normals(&CORNERS)
            .weights(&nodes, &weights);
        builder.add_mesh(node, &mesh).unwrap();
    }
    builder.build().unwrap()
}

/// One actor at the origin, and one that comes and goes.
#[derive(Clone, Copy)]
pub struct Couple {
    pub still: ActorId,
    pub mover: ActorId,
}

impl Couple {
    pub fn spawn(actors: &mut Actors) -> Self {
        Self::of(actors, &octahedron())
    }

    /// They start in collision.
    pub fn of(actors: &mut Actors, model: &Model) -> Self {
        let model = actors.add_model(model);
        let couple = Self {
            still: actors.spawn(model).unwrap(),
            mover: actors.spawn(model).unwrap(),
        };
        couple.place(actors, true);
        couple
    }

    /// Couples that stand far from each other. Each says whether it collides: all but every third do.
    pub fn in_a_row(actors: &mut Actors, count: usize) -> Vec<(Self, bool)> {
        let model = actors.add_model(&octahedron());
        let couple = |index: usize| {
            let [still, mover] = [(); 2].map(|()| actors.spawn(model).unwrap());
            let collides = !index.is_multiple_of(3);
            for (actor, [x, y, z]) in [(still, [0.0; 3]), (mover, offset(collides))] {
                actors
                    .set_position(actor, [x, y, z + 10.0 * index as f64])
                    .unwrap();
            }
            (Self { still, mover }, collides)
        };
        (0..count).map(couple).collect()
    }

    pub fn place(self, actors: &mut Actors, collides: bool) {
        actors.set_position(self.mover, offset(collides)).unwrap();
    }

    #[track_caller]
    pub fn check(self, report: &Report, collides: bool) {
        let found = report.pair(self.still, self.mover).map(|pair| pair.verdict);
        let (frame, method) = (report.frame(), report.method());
        assert_eq!(found, Some(verdict(collides)), "frame {frame}, {method}");
    }
}

/// Casts a ray that meets the octahedron at the origin after 2.2.
pub fn cast_ray(actors: &mut Actors) {
    let ray = Probe::ray([-3.0, 0.1, 0.1], [0.0, 0.1, 0.1]);
    actors.cast(&[ray]).unwrap();
}

#[track_caller]
pub fn check_ray(report: &Report) {
    let [ProbeResult::Hit(hit)] = report.probes() else {
        panic!("one hit was due: {:?}", report.probes());
    };
    assert!((hit.distance - 2.2).abs() < 1e-5, "{hit:?}");
}
