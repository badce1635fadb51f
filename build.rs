//! Gives each shader under `shaders/` its SPIR-V, at the same path under `OUT_DIR` plus `.spv`.
//! It does the same for the two under `examples/`.
//!
//! With the `shaderc` feature it compiles them. Without it, it copies the SPIR-V kept under `spirv/`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const SHADERS: &str = "shaders";
const EXAMPLE_SHADERS: [&str; 2] = [
    "examples/four_passes/depth.vert",
    "examples/four_passes/skin.comp",
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    for path in [SHADERS].iter().chain(&EXAMPLE_SHADERS) {
        println!("cargo::rerun-if-changed={path}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("constants.rs"), shared_constants()?)?;
    let mut shaders = Vec::from(EXAMPLE_SHADERS.map(PathBuf::from));
    find_shaders(Path::new(SHADERS), &mut shaders)?;
    supply(&shaders, &out)
}

/// Rewrites each `const uint NAME = 1u;` of the shared header in Rust.
fn shared_constants() -> Result<String> {
    let header = fs::read_to_string(Path::new(SHADERS).join("resources/constants.glsl"))?;
    let in_rust = |line: &str| {
        let (name, value) = line
            .strip_prefix("const uint ")?
            .strip_suffix("u;")?
            .split_once(" = ")?;
        Some(format!("pub const {name}: u32 = {value};\n"))
    };
    Ok(header.lines().filter_map(in_rust).collect())
}

fn find_shaders(folder: &Path, shaders: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_shaders(&path, shaders)?;
        } else if path
            .extension()
            .is_some_and(|kind| kind == "comp" || kind == "vert" || kind == "frag")
        {
            shaders.push(path);
        }
    }
    Ok(())
}

/// `folder` takes the place of `shaders` or `examples`.
fn spirv_path(folder: &Path, shader: &Path) -> PathBuf {
    let name = PathBuf::from_iter(shader.iter().skip(1));
    folder.join(name).with_added_extension("spv")
}

fn write_spirv(folder: &Path, shader: &Path, spirv: &[u8]) -> Result<()> {
    let path = spirv_path(folder, shader);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    Ok(fs::write(path, spirv)?)
}

#[cfg(not(feature = "shaderc"))]
fn supply(shaders: &[PathBuf], out: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed=spirv");
    for shader in shaders {
        let kept = spirv_path(Path::new("spirv"), shader);
        let spirv = fs::read(&kept).map_err(|error| format!("{}: {error}", kept.display()))?;
        write_spirv(out, shader, &spirv)?;
    }
    Ok(())
}

#[cfg(feature = "shaderc")]
fn supply(shaders: &[PathBuf], out: &Path) -> Result<()> {
    // `scripts/spirv` sets this to the folder that it refreshes.
    println!("cargo::rerun-if-env-changed=OCCLIDE_KEEP_SPIRV");
    let kept = env::var_os("OCCLIDE_KEEP_SPIRV").map(PathBuf::from);
    let compiler = shaderc::Compiler::new()?;
    for shader in shaders {
        let written =
            compile(&compiler, shader, true).and_then(|spirv| write_spirv(out, shader, &spirv));
        if let Err(error) = written {
            // Each line reads `file:line: error: cause`.
            error
                .to_string()
                .lines()
                .for_each(|line| println!("cargo::error={line}"));
        } else if let Some(kept) = &kept {
            write_spirv(kept, shader, &compile(&compiler, shader, false)?)?;
        }
    }
    Ok(())
}

/// `with_source` keeps the GLSL in the SPIR-V, for RenderDoc to show.
#[cfg(feature = "shaderc")]
fn compile(compiler: &shaderc::Compiler, shader: &Path, with_source: bool) -> Result<Vec<u8>> {
    use shaderc::{EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};

    let mut options = shaderc::CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    // Drivers optimise it themselves, and the names stay.
    options.set_optimization_level(OptimizationLevel::Zero);
    options.set_warnings_as_errors();
    if with_source {
        options.set_generate_debug_info();
    }
    options.set_include_callback(|name, _, _, _| {
        let path = Path::new(SHADERS).join(name);
        let content =
            fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(ResolvedInclude {
            resolved_name: path.to_string_lossy().into(),
            content,
        })
    });
    let kind = match shader.extension().and_then(|kind| kind.to_str()) {
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        _ => ShaderKind::Compute,
    };
    let (source, name) = (fs::read_to_string(shader)?, shader.to_string_lossy());
    let spirv = compiler.compile_into_spirv(&source, kind, &name, "main", Some(&options))?;
    Ok(spirv.as_binary_u8().to_vec())
}
