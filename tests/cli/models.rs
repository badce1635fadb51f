//! Small glTF files whose answers can be worked out by hand.

pub mod caped;
pub mod dressed;
pub mod outfits;
pub mod planted;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

/// A unit cube around the origin, on a node of this name.
pub fn cube(name: &str) -> Value {
    let mut file = Writer::default();
    let node = file.node(name, None, Vec3::ZERO);
    file.rigid(node, bar(Vec3::NEG_X * 0.5, Vec3::X * 0.5, 0.5, 1));
    file.finish()
}

/// Unit cubes `left` at the origin and `right` at x = 3. In `Slide`, `left` goes to z = 4 and back in 2 s.
pub fn slider() -> Value {
    let mut file = Writer::default();
    for (name, x) in [("left", 0.0), ("right", 3.0)] {
        let node = file.node(name, None, Vec3::X * x);
        file.rigid(node, bar(Vec3::NEG_X * 0.5, Vec3::X * 0.5, 0.5, 1));
    }
    let path = [(0.0, Vec3::ZERO), (1.0, Vec3::Z * 4.0), (2.0, Vec3::ZERO)];
    let slide = file.moves(0, "LINEAR", &path);
    file.clip("Slide", vec![slide]);
    file.finish()
}

/// A clip's name, and each key's time and x.
pub type Path<'a> = (&'a str, &'a [(f32, f32)]);

/// Unit cubes: a `Body` at the origin, and for each name one at x = 3, 12 and so on. Each clip moves the cube
/// of index `moved` along X. It meets the body below x = 1.
pub fn passers(names: &[&str], moved: usize, clips: &[Path]) -> Value {
    let mut file = Writer::default();
    let body = file.node("Body", None, Vec3::ZERO);
    file.rigid(body, bar(Vec3::NEG_X * 0.5, Vec3::X * 0.5, 0.5, 1));
    for (index, name) in names.iter().enumerate() {
        let node = file.node(name, None, vec3(3.0 + 9.0 * index as f32, 0.1, 0.1));
        file.rigid(node, bar(Vec3::NEG_X * 0.5, Vec3::X * 0.5, 0.5, 1));
    }
    for (name, keys) in clips {
        let keys: Vec<_> = (keys.iter().map(|&(time, x)| (time, vec3(x, 0.1, 0.1)))).collect();
        let channel = file.moves(1 + moved, "LINEAR", &keys);
        file.clip(name, vec![channel]);
    }
    file.finish()
}

/// A figure 1.8 high with one arm, one leg and a `Sword` 0.04 thick. Its clips last 2 s:
///
/// - `Bend` folds the elbow and the knee until their skin crosses.
/// - `Stab` puts the sword into the head from 0.604 to 1.396 s, and out of its far side at the middle.
/// - `Slap` puts the fingers into the thigh from 0.49 to 0.69 s, and from 1.49 to 1.59 s.
pub fn puppet() -> Value {
    dressed_puppet(|_| {})
}

/// The puppet, with a `Club` in the same hand as its sword, and through it.
pub fn puppet_with_two_weapons() -> Value {
    dressed_puppet(|file| {
        let club = file.node("Club", Some(HAND), vec3(1.25, 1.45, 0.0));
        file.rigid(club, bar(Vec3::NEG_X * 0.2, Vec3::X * 0.2, 0.05, 1));
    })
}

/// The puppet, with a `Sleeve` on its forearm's own bone, through which the arm pokes.
pub fn puppet_with_sleeve() -> Value {
    dressed_puppet(|file| {
        let sleeve = bar(vec3(0.71, 1.46, 0.01), vec3(0.79, 1.46, 0.01), 0.045, 1);
        file.skinned("Sleeve", vec![(sleeve, |_| FOREARM)]);
    })
}

/// The puppet, with a `Staff` in its hand that goes through its chest at rest.
pub fn puppet_with_staff() -> Value {
    dressed_puppet(|file| {
        let staff = file.node("Staff", Some(HAND), vec3(0.5, 1.5, 0.1));
        file.rigid(staff, bar(Vec3::NEG_X * 0.4, Vec3::X * 0.4, 0.01, 1));
    })
}

/// The puppet, with a slot under its hand that holds a `Dagger`, whose pommel is buried in the
/// upper arm, and a `Spare`, which is high above its head.
pub fn puppet_with_a_slot() -> Value {
    dressed_puppet(|file| {
        let slot = file.node("slot", Some(HAND), vec3(1.3, 1.45, 0.0));
        for (name, place) in [
            ("Dagger", vec3(0.3, 1.47, 0.03)),
            ("Spare", vec3(0.3, 2.5, 0.0)),
        ] {
            let prop = file.node(name, Some(slot), place);
            file.rigid(prop, bar(Vec3::ZERO, Vec3::Y * 0.2, 0.02, 1));
        }
    })
}

/// The puppet, with a `Boot` that crosses its shin. The foot is a root, as in an IK rig.
pub fn puppet_with_boot() -> Value {
    dressed_puppet(|file| {
        let boot = bar(vec3(0.01, 0.01, 0.03), vec3(0.01, 0.31, 0.03), 0.045, 3);
        file.skinned(
            "Boot",
            vec![(boot, |at| if at.y > 0.25 { SHIN } else { FOOT })],
        );
    })
}

/// Hips with a shin on each side, as their children. In `Cross`, the left goes through the right.
pub fn legs_from_the_hips() -> Value {
    let mut file = Writer::default();
    let hips = file.node("hips", None, Vec3::Y);
    let left = file.node("shin.L", Some(hips), vec3(0.07, 0.5, 0.0));
    file.node("shin.R", Some(hips), vec3(-0.07, 0.5, 0.0));
    file.make_skin();
    let shin = |x| bar(vec3(x, 0.0, 0.0), vec3(x, 0.5, 0.0), 0.05, 4);
    let trunk = bar(Vec3::Y * 0.9, Vec3::Y * 1.8, 0.15, 4);
    file.skinned(
        "Body",
        vec![(trunk, |_| 0), (shin(0.07), |_| 1), (shin(-0.07), |_| 2)],
    );
    let keys = [(0.0, vec3(0.07, 0.5, 0.0)), (1.0, vec3(-0.04, 0.51, 0.01))];
    let cross = file.moves(left, "LINEAR", &keys);
    file.clip("Cross", vec![cross]);
    file.finish()
}

const HIPS: usize = 0;
const CHEST: usize = 1;
const HEAD: usize = 2;
const UPPER_ARM: usize = 3;
const FOREARM: usize = 4;
const HAND: usize = 5;
const FINGER: usize = 6;
const THIGH: usize = 7;
const SHIN: usize = 8;
const FOOT: usize = 9;

fn dressed_puppet(dress: impl FnOnce(&mut Writer)) -> Value {
    let mut file = Writer::default();
    for (name, parent, [x, y]) in [
        ("hips", None, [0.0, 1.0]),
        ("chest", Some(HIPS), [0.0, 1.3]),
        ("head", Some(CHEST), [0.0, 1.6]),
        ("upper_arm", Some(CHEST), [0.2, 1.45]),
        ("forearm", Some(UPPER_ARM), [0.55, 1.45]),
        ("hand", Some(FOREARM), [0.85, 1.45]),
        ("finger", Some(HAND), [0.95, 1.45]),
        ("thigh", Some(HIPS), [0.0, 0.9]),
        ("shin", Some(THIGH), [0.0, 0.45]),
        ("foot", None, [0.0, 0.1]),
    ] {
        file.node(name, parent, vec3(x, y, 0.0));
    }
    file.make_skin();
    let arm = |from: f32, to: f32, half, rings| {
        bar(vec3(from, 1.45, 0.0), vec3(to, 1.45, 0.0), half, rings)
    };
    let upright = |from: f32, to: f32, half, rings| bar(Vec3::Y * from, Vec3::Y * to, half, rings);
    file.skinned(
        "Body",
        vec![
            (upright(0.95, 1.55, 0.15, 4), |at| {
                if at.y < 1.3 { HIPS } else { CHEST }
            }),
            (upright(1.6, 1.8, 0.1, 1), |_| HEAD),
            (arm(0.2, 0.84, 0.04, 16), |at| {
                if at.x < 0.55 { UPPER_ARM } else { FOREARM }
            }),
            (arm(0.86, 0.94, 0.03, 1), |_| HAND),
            (arm(0.95, 1.03, 0.01, 1), |_| FINGER),
            (upright(0.0, 0.9, 0.06, 20), |at| {
                if at.y > 0.46 { THIGH } else { SHIN }
            }),
        ],
    );
    let sword = file.node("Sword", Some(HAND), vec3(1.35, 1.45, 0.0));
    file.rigid(sword, bar(Vec3::NEG_X * 0.3, Vec3::X * 0.3, 0.02, 1));
    dress(&mut file);

    let bend = vec![
        file.turns(
            FOREARM,
            Quat::from_axis_angle(vec3(0.0, 1.0, 0.1).normalize(), 2.3),
        ),
        file.turns(
            SHIN,
            Quat::from_axis_angle(vec3(1.0, 0.0, 0.1).normalize(), 2.3),
        ),
    ];
    file.clip("Bend", bend);
    let [out, through] = [1.01, 0.0].map(|x| vec3(x, 1.71, 0.01));
    let stab = file.moves(sword, "LINEAR", &[(0.0, out), (1.0, through), (2.0, out)]);
    file.clip("Stab", vec![stab]);
    let [home, in_thigh] = [file.places[FINGER], vec3(0.02, 0.7, 0.0)];
    let keys = [
        (0.0, home),
        (0.49, in_thigh),
        (0.69, home),
        (1.49, in_thigh),
        (1.59, home),
        (2.0, home),
    ];
    let slap = file.moves(FINGER, "STEP", &keys);
    file.clip("Slap", vec![slap]);
    file.finish()
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        BASE64_STANDARD.encode(bytes)
    )
}

/// Three corners for each triangle.
type Triangles = Vec<Vec3>;
type Limb = (Triangles, fn(Vec3) -> usize);

/// A closed bar along the X or the Y axis, with a square section, cut into `rings`.
fn bar(from: Vec3, to: Vec3, half_width: f32, rings: u16) -> Triangles {
    let side = Vec3::Z * half_width;
    let up = (to - from).normalize().cross(Vec3::Z) * half_width;
    let corner = |ring: u16, turn: usize| {
        let around = [side + up, up - side, -side - up, side - up][turn % 4];
        from.lerp(to, f32::from(ring) / f32::from(rings)) + around
    };
    let mut quads = vec![
        [3, 2, 1, 0].map(|turn| corner(0, turn)),
        [0, 1, 2, 3].map(|turn| corner(rings, turn)),
    ];
    for (ring, turn) in (0..rings).flat_map(|ring| (0..4).map(move |turn| (ring, turn))) {
        quads.push(
            [(0, 0), (0, 1), (1, 1), (1, 0)]
                .map(|(along, around)| corner(ring + along, turn + around)),
        );
    }
    (quads
        .into_iter()
        .flat_map(|[a, b, c, d]| [a, b, c, a, c, d]))
    .collect()
}

/// Each accessor has a buffer of its own. Places are in model space, and no node is turned at rest.
#[derive(Default)]
struct Writer {
    file: Value,
    places: Vec<Vec3>,
    parents: Vec<Option<usize>>,
}

impl Writer {
    fn push(list: &mut Value, item: Value) -> usize {
        if list.is_null() {
            *list = json!([]);
        }
        let list = list.as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn accessor<T: bytemuck::Pod>(&mut self, items: &[T], kind: &str, component: u32) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let uri = data_uri(bytes);
        let index = Self::push(
            &mut self.file["buffers"],
            json!({"uri": uri, "byteLength": bytes.len()}),
        );
        Self::push(
            &mut self.file["bufferViews"],
            json!({"buffer": index, "byteLength": bytes.len()}),
        );
        let accessor = json!({"bufferView": index, "count": items.len(), "type": kind, "componentType": component});
        Self::push(&mut self.file["accessors"], accessor)
    }

    fn floats<T: bytemuck::Pod>(&mut self, items: &[T], kind: &str) -> usize {
        self.accessor(items, kind, 5126)
    }

    fn local(&self, node: usize, place: Vec3) -> Vec3 {
        place - self.parents[node].map_or(Vec3::ZERO, |parent| self.places[parent])
    }

    fn node(&mut self, name: &str, parent: Option<usize>, place: Vec3) -> usize {
        let node = self.places.len();
        self.places.push(place);
        self.parents.push(parent);
        let translation = self.local(node, place).to_array();
        Self::push(
            &mut self.file["nodes"],
            json!({"name": name, "translation": translation}),
        );
        if let Some(parent) = parent {
            Self::push(&mut self.file["nodes"][parent]["children"], json!(node));
        }
        node
    }

    fn mesh(&mut self, node: usize, attributes: Value) {
        let mesh = Self::push(
            &mut self.file["meshes"],
            json!({"primitives": [{"attributes": attributes}]}),
        );
        self.file["nodes"][node]["mesh"] = json!(mesh);
    }

    fn rigid(&mut self, node: usize, triangles: Triangles) {
        let positions = self.floats(&triangles, "VEC3");
        self.mesh(node, json!({"POSITION": positions}));
    }

    /// Every node so far becomes a joint.
    fn make_skin(&mut self) {
        let inverse_binds: Vec<_> = self
            .places
            .iter()
            .map(|&place| Mat4::from_translation(-place))
            .collect();
        let joints: Vec<_> = (0..self.places.len()).collect();
        self.file["skins"] =
            json!([{"joints": joints, "inverseBindMatrices": self.floats(&inverse_binds, "MAT4")}]);
    }

    fn skinned(&mut self, name: &str, limbs: Vec<Limb>) {
        let vertices = (limbs.iter()).flat_map(|(corners, joint)| {
            corners
                .iter()
                .map(move |&at| (at, [joint(at) as u8, 0, 0, 0]))
        });
        let (positions, joints): (Vec<_>, Vec<_>) = vertices.unzip();
        let attributes = json!({
            "POSITION": self.floats(&positions, "VEC3"),
            "JOINTS_0": self.accessor(&joints, "VEC4", 5121),
            "WEIGHTS_0": self.floats(&vec![[1.0_f32, 0.0, 0.0, 0.0]; joints.len()], "VEC4"),
        });
        let node = self.node(name, None, Vec3::ZERO);
        self.mesh(node, attributes);
        self.file["nodes"][node]["skin"] = json!(0);
    }

    /// A channel's target and sampler.
    fn moves(&mut self, node: usize, interpolation: &str, keys: &[(f32, Vec3)]) -> [Value; 2] {
        let (times, places): (Vec<_>, Vec<_>) = (keys
            .iter()
            .map(|&(time, place)| (time, self.local(node, place))))
        .unzip();
        let input = self.floats(&times, "SCALAR");
        let output = self.floats(&places, "VEC3");
        [
            json!({"node": node, "path": "translation"}),
            json!({"input": input, "output": output, "interpolation": interpolation}),
        ]
    }

    fn turns(&mut self, node: usize, end: Quat) -> [Value; 2] {
        let input = self.floats(&[0.0_f32, 2.0], "SCALAR");
        let output = self.floats(&[Quat::IDENTITY, end], "VEC4");
        [
            json!({"node": node, "path": "rotation"}),
            json!({"input": input, "output": output}),
        ]
    }

    fn clip(&mut self, name: &str, channels: Vec<[Value; 2]>) {
        let mut clip = json!({"name": name});
        for [target, sampler] in channels {
            let sampler = Self::push(&mut clip["samplers"], sampler);
            Self::push(
                &mut clip["channels"],
                json!({"target": target, "sampler": sampler}),
            );
        }
        Self::push(&mut self.file["animations"], clip);
    }

    fn finish(mut self) -> Value {
        let roots: Vec<_> = (0..self.parents.len())
            .filter(|&node| self.parents[node].is_none())
            .collect();
        self.file["scenes"] = json!([{"nodes": roots}]);
        self.file["asset"] = json!({"version": "2.0"});
        self.file
    }
}
