//! A small FBX 7.4 writer, binary and ASCII. It checks nothing, so that it can write damaged files too.

use std::fmt::Write;

use base64::Engine;
use glam::DMat4;

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
/// The flags of a key from which a straight line leads to the next.
pub const LINEAR: i32 = 0x104;
/// Those of a key that holds until the next, of one that jumps to the next at once, and of an eased one.
pub const STEP: i32 = 0x2;
pub const STEP_AHEAD: i32 = 0x102;
pub const EASED: i32 = 0x408;

#[derive(Clone, Debug)]
pub enum Value {
    Integer(i64),
    Real(f64),
    Text(String),
    /// An object's class and name.
    Name(&'static str, String),
    Bytes(Vec<u8>),
    Integers(Vec<i32>),
    Ticks(Vec<i64>),
    Reals(Vec<f64>),
}

macro_rules! conversions {
    ($($type:ty => $variant:ident),+) => {
        $(impl From<$type> for Value { fn from(value: $type) -> Self { Self::$variant(value.into()) } })+
    };
}
conversions!(i64 => Integer, f64 => Real, &str => Text, Vec<u8> => Bytes, Vec<i32> => Integers, Vec<f64> => Reals);

#[derive(Clone, Debug)]
pub struct Record {
    pub name: &'static str,
    pub values: Vec<Value>,
    pub children: Vec<Record>,
}

pub fn record(name: &'static str, value: impl Into<Value>) -> Record {
    Record {
        name,
        values: vec![value.into()],
        children: Vec::new(),
    }
}

pub fn group(name: &'static str, children: Vec<Record>) -> Record {
    Record {
        name,
        values: Vec::new(),
        children,
    }
}

pub fn property<T: Into<Value>>(name: &str, values: impl IntoIterator<Item = T>) -> Record {
    let heading = [name, "", "", "A"].map(Value::from).into_iter();
    Record {
        name: "P",
        values: heading.chain(values.into_iter().map(Into::into)).collect(),
        children: Vec::new(),
    }
}

pub fn properties(all: impl Into<Vec<Record>>) -> Record {
    group("Properties70", all.into())
}

fn ticks(seconds: f64) -> i64 {
    (seconds * TICKS_PER_SECOND).round() as i64
}

/// Objects are known by their ids. That of the scene's root is 0.
#[derive(Clone)]
pub struct Fbx {
    /// The program that saved it.
    pub program: &'static str,
    pub settings: Vec<Record>,
    pub objects: Vec<Record>,
    pub connections: Vec<Record>,
    /// For the keys that are added next.
    pub key_flags: i32,
}

impl Fbx {
    /// `up` is 1 for Y and 2 for Z.
    pub fn new(centimetres_in_a_unit: f64, up: i64) -> Self {
        let (front, front_sign) = if up == 1 { (2, 1) } else { (1, -1) };
        let axes = [
            ("UpAxis", up),
            ("UpAxisSign", 1),
            ("FrontAxis", front),
            ("FrontAxisSign", front_sign),
            ("CoordAxis", 0),
            ("CoordAxisSign", 1),
        ];
        let mut settings = Vec::from(axes.map(|(name, value)| property(name, [value])));
        settings.push(property("UnitScaleFactor", [centimetres_in_a_unit]));
        Self {
            program: "",
            settings,
            objects: Vec::new(),
            connections: Vec::new(),
            key_flags: LINEAR,
        }
    }

    pub fn in_metres() -> Self {
        Self::new(100.0, 1)
    }

    pub fn add(
        &mut self,
        class: &'static str,
        name: &str,
        kind: &str,
        children: Vec<Record>,
    ) -> i64 {
        let id = 1_000 + self.objects.len() as i64;
        let values = vec![id.into(), Value::Name(class, name.into()), kind.into()];
        self.objects.push(Record {
            name: class,
            values,
            children,
        });
        id
    }

    pub fn object(&mut self, id: i64) -> &mut Record {
        &mut self.objects[id as usize - 1_000]
    }

    pub fn connect(&mut self, child: i64, parent: i64) {
        let values = vec!["OO".into(), child.into(), parent.into()];
        self.connections.push(Record {
            name: "C",
            values,
            children: Vec::new(),
        });
    }

    pub fn connect_to_property(&mut self, child: i64, parent: i64, property: &str) {
        let values = vec!["OP".into(), child.into(), parent.into(), property.into()];
        self.connections.push(Record {
            name: "C",
            values,
            children: Vec::new(),
        });
    }

    pub fn add_to(
        &mut self,
        parent: i64,
        class: &'static str,
        name: &str,
        kind: &str,
        children: Vec<Record>,
    ) -> i64 {
        let id = self.add(class, name, kind, children);
        self.connect(id, parent);
        id
    }

    pub fn node(&mut self, name: &str, parent: i64, own: impl Into<Vec<Record>>) -> i64 {
        self.add_to(parent, "Model", name, "Null", vec![properties(own)])
    }

    pub fn mesh(&mut self, node: i64, positions: &[[f64; 3]], polygons: &[&[i32]]) -> i64 {
        // A polygon ends with the complement of its last index.
        let corners = polygons.iter().flat_map(|polygon| {
            let (last, rest) = polygon.split_last().unwrap();
            rest.iter().copied().chain([!last])
        });
        let children = vec![
            record("Vertices", positions.as_flattened().to_vec()),
            record("PolygonVertexIndex", Vec::from_iter(corners)),
        ];
        self.add_to(node, "Geometry", "", "Mesh", children)
    }

    pub fn skin(&mut self, mesh: i64) -> i64 {
        self.add_to(mesh, "Deformer", "", "Skin", Vec::new())
    }

    /// The mesh is bound at the origin, and the bone at `bind`.
    pub fn cluster(&mut self, skin: i64, bone: i64, bind: DMat4, weights: &[(i32, f64)]) {
        let (vertices, weights): (Vec<_>, Vec<_>) = weights.iter().copied().unzip();
        let children = vec![
            record("Indexes", vertices),
            record("Weights", weights),
            record("Transform", bind.inverse().to_cols_array().to_vec()),
            record("TransformLink", bind.to_cols_array().to_vec()),
        ];
        let cluster = self.add_to(skin, "Deformer", "", "Cluster", children);
        self.connect(bone, cluster);
    }

    /// A channel whose shapes move vertex 0 by these offsets, at these percentages.
    pub fn blend_channel(
        &mut self,
        mesh: i64,
        name: &str,
        percent: f64,
        shapes: &[(f64, [f64; 3])],
    ) -> i64 {
        let deformer = self.add_to(mesh, "Deformer", "", "BlendShape", Vec::new());
        let stops = Vec::from_iter(shapes.iter().map(|&(stop, _)| stop));
        let children = vec![
            properties([property("DeformPercent", [percent])]),
            record("FullWeights", stops),
        ];
        let channel = self.add_to(deformer, "Deformer", name, "BlendShapeChannel", children);
        for (_, offset) in shapes {
            let children = vec![
                record("Indexes", vec![0]),
                record("Vertices", offset.to_vec()),
            ];
            self.add_to(channel, "Geometry", "", "Shape", children);
        }
        channel
    }

    /// Gives the take's one layer.
    pub fn take(&mut self, name: &str, [start, stop]: [f64; 2]) -> i64 {
        let span = [
            property("LocalStart", [ticks(start)]),
            property("LocalStop", [ticks(stop)]),
        ];
        let stack = self.add("AnimationStack", name, "", vec![properties(span)]);
        self.add_to(stack, "AnimationLayer", "", "", Vec::new())
    }

    /// Adds a layer on top of the take whose first layer is `base`.
    pub fn layer(&mut self, base: i64, own: impl Into<Vec<Record>>) -> i64 {
        self.add_to(base - 1, "AnimationLayer", "Top", "", vec![properties(own)])
    }

    /// A curve node without a curve, for a property of one number.
    pub fn still(&mut self, layer: i64, object: i64, name: &str, value: f64) {
        let own = properties([property(&format!("d|{name}"), [value])]);
        let node = self.add_to(layer, "AnimationCurveNode", "", "", vec![own]);
        self.connect_to_property(node, object, name);
    }

    /// Keys for a property of one number or of three.
    pub fn keys<const N: usize>(
        &mut self,
        layer: i64,
        object: i64,
        name: &str,
        keys: &[(f64, [f64; N])],
    ) {
        let parts = if N == 1 {
            vec![name]
        } else {
            vec!["X", "Y", "Z"]
        };
        let node = self.add_to(layer, "AnimationCurveNode", "", "", Vec::new());
        self.connect_to_property(node, object, name);
        for (index, part) in parts.iter().enumerate() {
            let children = vec![
                record(
                    "KeyTime",
                    Value::Ticks(keys.iter().map(|key| ticks(key.0)).collect()),
                ),
                record(
                    "KeyValueFloat",
                    Vec::from_iter(keys.iter().map(|key| key.1[index])),
                ),
                record("KeyAttrFlags", vec![self.key_flags]),
                record("KeyAttrDataFloat", vec![0; 4]),
                record("KeyAttrRefCount", vec![keys.len() as i32]),
            ];
            let curve = self.add("AnimationCurve", "", "", children);
            self.connect_to_property(curve, node, &format!("d|{part}"));
        }
    }

    fn records(&self) -> [Record; 4] {
        let mut header = vec![record("FBXVersion", 7400)];
        if !self.program.is_empty() {
            let program = property("LastSaved|ApplicationName", [self.program]);
            header.push(group("SceneInfo", vec![properties([program])]));
        }
        [
            group("FBXHeaderExtension", header),
            group("GlobalSettings", vec![properties(self.settings.clone())]),
            group("Objects", self.objects.clone()),
            group("Connections", self.connections.clone()),
        ]
    }

    pub fn ascii(&self) -> String {
        let mut text = "; FBX 7.4.0 project file\n".to_owned();
        self.records()
            .iter()
            .for_each(|record| record.write_text(&mut text));
        text
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut bytes = b"Kaydara FBX Binary  \0\x1a\0".to_vec();
        bytes.extend(7400_u32.to_le_bytes());
        self.records()
            .iter()
            .for_each(|record| record.write_bytes(&mut bytes));
        bytes.extend([0; 13]);
        bytes
    }
}

impl Record {
    fn write_text(&self, text: &mut String) {
        fn array<T: std::fmt::Debug>(items: &[T]) -> String {
            let list = format!("{items:?}");
            format!(
                "*{} {{\na: {}\n}}",
                items.len(),
                list.trim_matches(['[', ']'])
            )
        }
        let values = self.values.iter().map(|value| match value {
            Value::Integer(number) => number.to_string(),
            Value::Real(number) => format!("{number:?}"),
            Value::Text(text) => format!("\"{text}\""),
            Value::Name(class, name) => format!("\"{class}::{name}\""),
            Value::Bytes(bytes) => {
                format!(", \"{}\"", base64::prelude::BASE64_STANDARD.encode(bytes))
            }
            Value::Integers(items) => array(items),
            Value::Ticks(items) => array(items),
            Value::Reals(items) => array(items),
        });
        write!(text, "{}: {}", self.name, Vec::from_iter(values).join(", ")).unwrap();
        if !self.children.is_empty() || self.values.is_empty() {
            text.push_str(" {\n");
            self.children
                .iter()
                .for_each(|child| child.write_text(text));
            text.push('}');
        }
        text.push('\n');
    }

    fn write_bytes(&self, bytes: &mut Vec<u8>) {
        fn sized(code: u8, words: &[usize], body: &[u8]) -> Vec<u8> {
            let words = words.iter().flat_map(|&word| (word as u32).to_le_bytes());
            [code]
                .into_iter()
                .chain(words)
                .chain(body.iter().copied())
                .collect()
        }
        fn array<T: bytemuck::Pod>(code: u8, items: &[T]) -> Vec<u8> {
            sized(
                code,
                &[items.len(), 0, size_of_val(items)],
                bytemuck::cast_slice(items),
            )
        }
        let text = |text: &str| sized(b'S', &[text.len()], text.as_bytes());
        let values = self.values.iter().flat_map(|value| match value {
            Value::Integer(number) => sized(b'L', &[], &number.to_le_bytes()),
            Value::Real(number) => sized(b'D', &[], &number.to_le_bytes()),
            Value::Text(words) => text(words),
            Value::Name(class, name) => text(&format!("{name}\0\x01{class}")),
            Value::Bytes(raw) => sized(b'R', &[raw.len()], raw),
            Value::Integers(items) => array(b'i', items),
            Value::Ticks(items) => array(b'l', items),
            Value::Reals(items) => array(b'd', items),
        });
        let (values, start) = (Vec::from_iter(values), bytes.len());
        bytes.extend(
            [0, self.values.len() as u32, values.len() as u32]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        bytes.push(self.name.len() as u8);
        bytes.extend(self.name.as_bytes().iter().chain(&values));
        if !self.children.is_empty() {
            self.children
                .iter()
                .for_each(|child| child.write_bytes(bytes));
            bytes.extend([0; 13]);
        }
        let end = bytes.len() as u32;
        bytes[start..][..4].copy_from_slice(&end.to_le_bytes());
    }
}
