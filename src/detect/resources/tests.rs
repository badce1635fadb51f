//! Every struct that Rust and GLSL share has one layout. The offsets come from the compiled SPIR-V.

use spirq::ty::StructType;

use super::kernels::{self, spirv};
use super::layout::Layout;
use super::reflection::structs_in;
use super::{arguments, items, records};

type Fields = Vec<(String, usize)>;

fn in_glsl(kind: &StructType) -> Fields {
    let members = kind.members.iter();
    members
        .map(|member| (member.name.clone().unwrap(), member.offset.unwrap()))
        .collect()
}

fn in_rust(layouts: &[Layout], name: &str) -> Fields {
    let (_, fields) = layouts.iter().find(|(known, _)| *known == name).unwrap();
    let read = fields.iter().filter(|(name, _)| !name.starts_with('_'));
    read.map(|&(name, offset)| (name.into(), offset)).collect()
}

#[test]
fn each_record_has_the_layout_of_its_shader_struct() {
    let structs = structs_in(spirv!("resources/layouts.comp"));
    let layouts = [records::LAYOUTS, items::LAYOUTS].concat();
    assert_eq!(structs["Records"].members.len(), layouts.len());
    for (name, _) in &layouts {
        assert_eq!(in_glsl(&structs[*name]), in_rust(&layouts, name), "{name}");
    }
}

#[test]
fn each_shader_takes_the_push_constants_that_it_is_given() {
    let kernels = kernels::ALL
        .iter()
        .map(|&(shader, arguments)| (shader.label, shader.code, arguments));
    for (label, code, arguments) in kernels {
        let structs = structs_in(code);
        let mut push = in_rust(arguments::LAYOUTS, "Push");
        if arguments != "()" {
            push.push(("arguments".into(), size_of::<arguments::Push>()));
            assert_eq!(
                in_glsl(&structs[arguments]),
                in_rust(arguments::LAYOUTS, arguments),
                "{label}"
            );
        }
        assert_eq!(in_glsl(&structs["Push"]), push, "{label}");
        assert_eq!(
            in_glsl(&structs["List"]),
            in_rust(arguments::LAYOUTS, "List"),
            "{label}"
        );
        let is_its_own = |(other, _): &&(&kernels::Shader, _)| other.label == label;
        assert!(
            kernels::ALL.iter().filter(is_its_own).count() <= 1,
            "{label}"
        );
    }
}
