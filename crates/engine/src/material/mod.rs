//! Builds shaders and materials from files, and materials from instances.

mod file;

use std::sync::{Arc, Mutex, PoisonError};

#[cfg(feature = "render")]
use windback_render::MaterialShader;

use crate::content::{Material, MaterialInstance, Noting, Shader, Source};
use crate::resources::{BuildContext, BuildError, File, Ref, Resources};
use crate::runtime::App;

pub(crate) fn register(app: &mut App, source: &Arc<dyn Source>) {
    let [shaders, materials] = [(); 2].map(|()| source.clone());
    app.description::<MaterialInstance>()
        .constructor(|instance: &MaterialInstance, cx| Ok(instance.over(&*cx.get(&instance.base)?)))
        .constructor(move |file: &File, cx| load_shader(&*shaders, &file.path, cx))
        .constructor(move |file: &File, cx| file::load(&*materials, &file.path, cx));
}

/// Everything that would be logged if a material were drawn: why it or its shader does not build,
/// and each parameter that the shader does not take. It needs no GPU, but without the feature
/// `render` it reads no WGSL.
pub fn check_material(resources: &Resources, name: &Ref<Material>) -> Vec<String> {
    let check = || -> Result<Vec<String>, BuildError> {
        let material = resources.get(name)?;
        let shader = material.shader.as_ref().map(|it| resources.get(it)).transpose()?;
        shader.iter().try_for_each(|it| it.files().map(drop).map_err(Clone::clone))?;
        #[cfg(feature = "render")]
        {
            let shader = shader.as_deref().map(MaterialShader::new).transpose()?;
            Ok(faults(name, &material, shader.as_ref()))
        }
        #[cfg(not(feature = "render"))]
        Ok(Vec::new())
    };
    check().unwrap_or_else(|error| vec![error.to_string()])
}

/// What is wrong in a material's parameters. With a shader that is broken there is no telling.
#[cfg(feature = "render")]
pub(crate) fn faults(
    name: &Ref<Material>,
    material: &Material,
    shader: Option<&MaterialShader>,
) -> Vec<String> {
    let faults = match (shader, &material.shader, material.parameters.keys().next()) {
        (Some(shader), ..) => shader.faults(material),
        (None, None, Some(first)) => vec![format!(
            "it has no `shader` to take the parameter {first:?}; a standard field goes outside `parameters`"
        )],
        _ => Vec::new(),
    };
    faults.into_iter().map(|fault| format!("material \"{name}\": {fault}")).collect()
}

/// A shader that is broken when it is first read does not hold up its scene: it is drawn as a
/// placeholder. In a reload it is an error, so that the good one stays.
fn load_shader(
    source: &dyn Source,
    path: &str,
    cx: &mut BuildContext<'_>,
) -> Result<Shader, BuildError> {
    let source = Noting { source, tried: Mutex::default() };
    let loaded = Shader::load(&source, path);
    let tried = source.tried.into_inner().unwrap_or_else(PoisonError::into_inner);
    tried.iter().for_each(|path| cx.depends_on_file(path));
    if cx.previous::<Shader>().is_none_or(|previous| previous.files().is_err()) {
        return Ok(loaded.unwrap_or_else(Shader::broken));
    }
    let shader = loaded?;
    // A stage's shader can be judged only with its flags, so the renderer does that.
    #[cfg(feature = "render")]
    if cx.previous::<Shader>().is_some_and(|previous| MaterialShader::new(&previous).is_ok()) {
        MaterialShader::new(&shader)?;
    }
    Ok(shader)
}
