//! Compiled shaders, and the last good text of each that has been replaced.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Weak};

use windback_content::Shader as Loaded;
use windback_ids::Ref;
use windback_rhi::{Device, Pipeline, PipelineDesc, Shader};

use super::compose::Composer;
use super::material::Program;
use super::{MaterialShader, ShaderFile, Text};
use crate::{Error, Result};

type Find = dyn Fn(&Ref<Loaded>) -> Result<Arc<Loaded>, String>;

/// Each shader that has been asked for, or the reason why it does not compile.
#[derive(Default)]
pub(crate) struct ShaderCache {
    files: HashMap<Cow<'static, str>, Entry>,
    pub(super) find: Option<Box<Find>>,
    /// Those of replaced texts, which this frame's commands may still name.
    retired: Vec<Shader>,
}

impl fmt::Debug for ShaderCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.files.keys()).finish()
    }
}

struct Entry {
    /// What was last asked for.
    latest: Result<Text, String>,
    /// The last text before that from which a pipeline was made.
    last_good: Option<Text>,
    state: State,
    is_resource: bool,
    variants: Vec<Variant>,
}

/// Of an entry's latest text.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Untried,
    Drawn,
    /// It has been reported, and the last good text is drawn in its place.
    Refused,
}

struct Variant {
    flags: Vec<&'static str>,
    material: Option<Weak<Program>>,
    shader: Result<Shader>,
}

impl ShaderCache {
    /// A stage's shader, with a material's own functions in it if there are any.
    pub(crate) fn get(
        &mut self,
        device: &mut Device,
        file: &ShaderFile,
        flags: &[&'static str],
        material: Option<&MaterialShader>,
    ) -> Result<Shader> {
        let found = match (&file.text, &self.find) {
            (Text::Resource(name), Some(find)) => find(name).map(|it| Cow::Owned(Text::Loaded(it))),
            (Text::Resource(name), None) => {
                Err(format!("the shader \"{name}\" needs `Renderer::find_shaders_with`"))
            }
            (text, _) => Ok(Cow::Borrowed(text)),
        };
        let entry = self.files.entry(file.name()).or_insert_with(|| Entry {
            latest: found.clone().map(Cow::into_owned),
            last_good: None,
            state: State::Untried,
            is_resource: matches!(file.text, Text::Resource(_)),
            variants: Vec::new(),
        });
        if entry.latest.as_ref() != found.as_deref() {
            let old = std::mem::replace(&mut entry.latest, found.map(Cow::into_owned));
            if std::mem::replace(&mut entry.state, State::Untried) == State::Drawn {
                entry.last_good = old.ok();
            }
            entry.retire(&mut self.retired);
        }
        match entry.variant(device, &file.name, flags, material) {
            // Where a material has a part in it, the caller finds out which is to blame.
            Err(error) if material.is_none() => {
                entry.refuse(error, &mut self.retired)?;
                entry.variant(device, &file.name, flags, None)
            }
            shader => shader,
        }
    }

    /// As [`Device::pipeline`]. If the shader does not fit, its last good text is tried.
    pub(crate) fn pipeline(
        &mut self,
        device: &mut Device,
        desc: &PipelineDesc,
    ) -> Result<Pipeline> {
        let made = device.pipeline(desc);
        let Some(entry) = self.files.get_mut(&desc.label) else { return Ok(made?) };
        let error = match made {
            Ok(pipeline) => {
                if entry.state == State::Untried {
                    entry.state = State::Drawn;
                }
                return Ok(pipeline);
            }
            Err(error) => error.into(),
        };
        let is_it = |it: &&Variant| it.shader == Ok(desc.shader) && it.material.is_none();
        let Some(flags) = entry.variants.iter().find(is_it).map(|it| it.flags.clone()) else {
            return Err(error);
        };
        entry.refuse(error, &mut self.retired)?;
        let mut desc = desc.clone();
        desc.shader = entry.variant(device, &desc.label, &flags, None)?;
        Ok(device.pipeline(&desc)?)
    }

    /// Frees what was compiled for texts and materials that are gone. Not for the middle of a frame.
    pub(crate) fn sweep(&mut self, device: &mut Device) {
        let is_gone =
            |it: &mut Variant| it.material.as_ref().is_some_and(|it| it.strong_count() == 0);
        for entry in self.files.values_mut() {
            self.retired.extend(entry.variants.extract_if(.., is_gone).flat_map(|it| it.shader));
        }
        // The only failure is that a user has destroyed it already.
        self.retired.drain(..).for_each(|shader| _ = device.destroy(shader));
    }
}

impl Entry {
    fn variant(
        &mut self,
        device: &mut Device,
        name: &str,
        flags: &[&'static str],
        material: Option<&MaterialShader>,
    ) -> Result<Shader> {
        let program = material.map(|it| Arc::as_ptr(&it.0));
        let is_it =
            |it: &&Variant| it.material.as_ref().map(Weak::as_ptr) == program && it.flags == flags;
        if let Some(known) = self.variants.iter().find(is_it) {
            return known.shader.clone();
        }
        let shader = self.compile(device, name, flags, material);
        let material = material.map(|it| Arc::downgrade(&it.0));
        self.variants.push(Variant { flags: flags.to_vec(), material, shader: shader.clone() });
        shader
    }

    fn compile(
        &self,
        device: &mut Device,
        name: &str,
        flags: &[&'static str],
        material: Option<&MaterialShader>,
    ) -> Result<Shader> {
        let text = match self.state {
            State::Refused => self.last_good.as_ref().ok_or(Error::Skipped)?,
            _ => self.latest.as_ref().map_err(|error| Error::Shader(error.clone()))?,
        };
        let mut composer = Composer::new(flags);
        match text {
            Text::Given(text) => composer.add_text(name, text)?,
            Text::Loaded(shader) => composer.add_shader(shader)?,
            Text::Resource(_) => return Err(Error::Skipped),
        }
        material.into_iter().try_for_each(|material| material.add_to(&mut composer))?;
        Ok(device.create_shader(&composer.finish())?)
    }

    /// Turns to the last good text. The error comes back if it is the caller's to report: a text
    /// that is part of the program, and has never worked, is a bug in the program.
    fn refuse(&mut self, error: Error, retired: &mut Vec<Shader>) -> Result<()> {
        match (self.state, &self.last_good) {
            (State::Refused, _) if self.is_resource && error != Error::Skipped => {
                // Not even the last good text fits any longer.
                tracing::error!("{error}");
                self.last_good = None;
                self.retire(retired);
                return Ok(());
            }
            (State::Refused, _) => return Err(error),
            (_, None) if !self.is_resource => return Err(error),
            (_, None) => tracing::error!("{error}"),
            (_, Some(_)) => tracing::error!("{error}\nthe last good version stays in use"),
        }
        self.state = State::Refused;
        self.retire(retired);
        Ok(())
    }

    fn retire(&mut self, retired: &mut Vec<Shader>) {
        retired.extend(self.variants.drain(..).flat_map(|variant| variant.shader));
    }
}
