//! Compiles a material's shader by itself, and reads what it declares.
//!
//! `var<uniform> speed = 2.0;` is compiled as `var<private>`, which may have a first value and may
//! be a `bool`. Nothing that is changed here moves a column.

use windback_content::Shader;
use windback_rhi::{Declared, Filter, SamplerDesc, ShaderDesc, TextureShape, Variable, Wrap};

use super::parameters::Number;
use super::words::{Declaration, declarations, words};
use super::{Program, Texture};
use crate::shader::LIBRARY;
use crate::shader::compose::{Composer, Part};
use crate::{Error, Result};

/// 16 bytes each, in a uniform of at most 16 KiB.
const MAX_NUMBERS: usize = 1024;
/// The attributes that are not WGSL's.
const MARKS: [&str; 4] = ["linear", "clamp", "mirror", "nearest"];

/// A function that the passes call if the shader has it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hook {
    Surface,
    Vertex,
}

impl Hook {
    pub(super) const ALL: [Self; 2] = [Self::Surface, Self::Vertex];

    fn name(self) -> &'static str {
        ["surface", "vertex"][self as usize]
    }

    /// How the passes' WGSL calls it.
    pub(super) fn caller(self) -> &'static str {
        ["custom_surface(", "custom_vertex("][self as usize]
    }

    pub(super) fn signature(self) -> &'static str {
        match self {
            Self::Surface => "fn surface(point: Point, standard: Surface) -> Surface",
            Self::Vertex => "fn vertex(given: Vertex) -> Vertex",
        }
    }

    /// An entry point that calls it as a pass would.
    fn trial(self) -> &'static str {
        match self {
            Self::Surface => {
                "@fragment fn trial_of_surface() { let s: Surface = surface(Point(), Surface()); }"
            }
            Self::Vertex => {
                "@vertex fn trial_of_vertex() -> @builtin(position) vec4f {
                    let v: Vertex = vertex(Vertex());
                    return vec4f();
                }"
            }
        }
    }

    /// What a fault in its trial means.
    fn demand(self) -> String {
        let limits = match self {
            Self::Surface => "",
            Self::Vertex => {
                ", with no `discard`, derivative or `textureSample` (use `textureSampleLevel`)"
            }
        };
        format!("this must be `{}`{limits}", self.signature())
    }
}

/// A `var` that materials give a value to.
struct Input {
    name: String,
    /// As `file:line:column`.
    place: String,
    is_uniform: bool,
    marks: Vec<String>,
}

/// What the shader declares, and its own files as they were compiled.
pub(super) fn read(shader: &Shader) -> Result<(Program, Vec<Part>)> {
    let mut composer = Composer::new(&[]);
    composer.add_shader(shader)?;
    let (mut inputs, mut hooks) = (Vec::new(), Vec::new());
    for part in &mut composer.own {
        prepare(part, &mut inputs, &mut hooks)?;
    }
    let has = |hook| hooks.iter().any(|(it, _)| *it == hook);
    let discards = |part: &Part| words(&part.wgsl).iter().any(|word| word.text == "discard");
    let mut program = Program {
        name: composer.own.first().map(|part| part.name.clone()).unwrap_or_default(),
        has_surface: has(Hook::Surface),
        has_vertex: has(Hook::Vertex),
        discards: has(Hook::Surface) && composer.own.iter().any(discards),
        ..Program::default()
    };

    composer.add_library("material_point.wgsl")?;
    program.library = composer.library.iter().map(|part| part.name.clone()).collect();
    let mut parts = composer.own.clone();
    if program.has_vertex || !composer.mentions("struct Vertex") {
        // The passes have a `Vertex` of their own, so this one is renamed as the author's names are.
        let file = LIBRARY.iter().filter(|(name, _)| *name == "material_vertex.wgsl");
        let file = file.map(|&(name, wgsl)| Part { name: name.into(), wgsl: wgsl.into() });
        parts.extend(file.clone());
        composer.library.extend(file);
    }
    let trials = hooks.iter().map(|(hook, _)| (hook.name().to_owned(), hook.trial().to_owned()));
    composer.library.extend(trials.map(|(name, wgsl)| Part { name, wgsl }));

    // The author's files come last, so that a name which is taken, or a bracket which is left
    // open, is reported in them.
    let all = composer.library.into_iter().chain(composer.own.into_iter().rev());
    let start = ShaderDesc::new(program.name.clone(), "");
    let desc = all.fold(start, |desc, part| desc.include(part.name, &part.wgsl));
    let variables = desc.reflect().map_err(|error| {
        let is_in = |hook: &Hook| {
            error.location().is_some_and(|it| it.file == hook.name())
                || error.cause().contains(&format!("trial_of_{}", hook.name()))
        };
        match hooks.iter().find(|(hook, _)| is_in(hook)) {
            Some((hook, place)) => Error::Shader(format!("{place}: {}", hook.demand())),
            None => error.into(),
        }
    })?;
    for input in inputs {
        let place = input.place.clone();
        let variable = variables.iter().find(|it| it.name == input.name);
        program.declare(input, variable).map_err(|it| Error::Shader(format!("{place}: {it}")))?;
    }
    Ok((program, parts))
}

fn prepare(
    part: &mut Part,
    inputs: &mut Vec<Input>,
    hooks: &mut Vec<(Hook, String)>,
) -> Result<()> {
    let written = part.wgsl.clone();
    let place = |offset: usize| {
        let lines = written[..offset].split('\n');
        let column = lines.clone().next_back().unwrap_or_default().chars().count() + 1;
        format!("{}:{}:{column}", part.name, lines.count())
    };
    for Declaration { keyword, name, space, attributes } in declarations(&written) {
        let hook = Hook::ALL.into_iter().find(|it| keyword.text == "fn" && it.name() == name.text);
        hooks.extend(hook.map(|hook| (hook, place(name.start))));
        let mut marks = Vec::new();
        for [at, attribute] in attributes {
            let cause = match attribute.text {
                "group" | "binding" => "leave out @group and @binding: the renderer assigns them",
                "vertex" | "fragment" | "compute" => {
                    "a material's shader has no entry point: the passes call its `fn surface`"
                }
                mark if MARKS.contains(&mark) && keyword.text == "var" => {
                    for word in [at, attribute] {
                        part.wgsl.replace_range(word.span(), &" ".repeat(word.text.len()));
                    }
                    marks.push(mark.to_owned());
                    continue;
                }
                _ => continue,
            };
            return Err(Error::Shader(format!("{}: {cause}", place(at.start))));
        }
        if keyword.text == "override" {
            let cause = "a material cannot set an `override`; declare it as `var<uniform>`";
            return Err(Error::Shader(format!("{}: {cause}", place(keyword.start))));
        }
        if keyword.text == "var" && space.is_none_or(|space| space.text != "private") {
            let uniform = space.filter(|space| space.text == "uniform");
            uniform.into_iter().for_each(|it| part.wgsl.replace_range(it.span(), "private"));
            let (name, place) = (name.text.to_owned(), place(name.start));
            inputs.push(Input { name, place, is_uniform: uniform.is_some(), marks });
        }
    }
    Ok(())
}

impl Program {
    fn declare(&mut self, input: Input, variable: Option<&Variable>) -> Result<(), String> {
        let Input { name, marks, is_uniform, .. } = input;
        let has = |mark: &str| marks.iter().any(|it| it == mark);
        let allowed = match variable.map(|it| &it.declared) {
            Some(Declared::Numbers(scalar, default)) if is_uniform => {
                if self.numbers.len() == MAX_NUMBERS {
                    return Err(format!("a shader has at most {MAX_NUMBERS} parameters"));
                }
                self.numbers.push(Number { name, scalar: *scalar, default: default.clone() });
                &MARKS[..0]
            }
            Some(Declared::Texture(TextureShape::D2, samplers)) => {
                if let [first, second, ..] = &samplers[..] {
                    return Err(format!(
                        "`{name}` is read with both `{first}` and `{second}`, and OpenGL allows a texture one sampler"
                    ));
                }
                self.textures.push(Texture { name, is_data: has("linear") });
                &MARKS[..1]
            }
            Some(Declared::Sampler) => {
                let wraps = [("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
                let wrap = wraps.into_iter().find(|it| has(it.0)).map_or(Wrap::Repeat, |it| it.1);
                let near = if has("nearest") { Filter::Nearest } else { Filter::Linear };
                let desc = SamplerDesc::linear().filters(near, near, Filter::Linear).wrap(wrap);
                self.samplers.push((name, desc));
                &MARKS[1..]
            }
            _ => {
                return Err(format!(
                    "`{name}` cannot be a parameter; declare each scalar or vector as a `var<uniform>` \
                     of its own, and each picture as a `texture_2d<f32>`"
                ));
            }
        };
        match marks.iter().find(|mark| !allowed.contains(&mark.as_str())) {
            Some(mark) if mark == "linear" => Err("@linear is for a texture".to_owned()),
            Some(mark) => Err(format!("@{mark} is for a sampler")),
            None => Ok(()),
        }
    }
}
