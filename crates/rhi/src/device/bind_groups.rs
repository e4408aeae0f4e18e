//! Checking layouts, and making bind groups.

use std::ops::Range;

use super::buffers::check_span;
use super::{Device, check_limit, check_multiple, check_size};
use crate::error::{Checked, ensure, fail};
use crate::format::Number;
use crate::{
    BindGroup, BindGroupDesc, BufferUsage, GroupLayout, Label, Object, Resource, Result,
    SampleType, SamplerType, Slot, Texture, TextureDesc,
};

const MAX_BINDING: u32 = 999;

pub(super) struct BindGroupRecord {
    pub(super) label: Label,
    pub(super) layout_id: usize,
    /// Every resource with its binding, to notice one that has been destroyed.
    pub(super) objects: Vec<(u32, Object)>,
    /// The mips that it lets a shader read.
    pub(super) sampled: Vec<(Texture, Range<u32>)>,
    /// How far its dynamic uniform, if it has one, can move before it leaves its buffer.
    pub(super) max_offset: Option<u64>,
}

impl Device {
    /// Makes a bind group, which any pipeline with an equal layout can use.
    pub fn create_bind_group(&mut self, desc: &BindGroupDesc) -> Result<BindGroup> {
        self.add_bind_group(desc)
            .map_err(|fault| fault.on("create_bind_group", "bind group", &desc.label))
    }

    fn add_bind_group(&mut self, desc: &BindGroupDesc) -> Checked<BindGroup> {
        let mut record = BindGroupRecord {
            label: desc.label.clone(),
            layout_id: self.layout_id(&desc.layout).map_err(|fault| fault.within("layout"))?,
            objects: Vec::new(),
            sampled: Vec::new(),
            max_offset: None,
        };
        for (binding, resource) in &desc.resources {
            self.bind(&desc.layout, *binding, resource, &mut record)
                .map_err(|fault| fault.within(format_args!("@binding({binding})")))?;
        }
        for (binding, slot) in desc.layout.slots() {
            let filled = record.objects.iter().any(|(other, _)| other == binding);
            ensure!(
                filled,
                BindingMismatch,
                format_args!("@binding({binding})"),
                "the layout takes {} here, and nothing is bound",
                noun(slot)
            );
        }
        let group =
            self.bind_groups.create(record, |new| self.backend.create_bind_group(new, desc))?;
        self.pending.objects_created += 1;
        Ok(group)
    }

    fn bind(
        &self,
        layout: &GroupLayout,
        binding: u32,
        resource: &Resource,
        record: &mut BindGroupRecord,
    ) -> Checked {
        ensure!(
            record.objects.iter().all(|(other, _)| *other != binding),
            Duplicate,
            "",
            "is bound twice"
        );
        let Some(slot) = layout.get(binding) else {
            fail!(BindingMismatch, "", "the layout has no such binding");
        };
        let object = match (slot, resource) {
            (Slot::Uniform(uniform), &Resource::Buffer { buffer, offset }) => {
                let desc = self.buffer_for(buffer, BufferUsage::Uniform, "")?;
                check_multiple(offset, self.capabilities.uniform_alignment, "offset")?;
                check_span(desc, offset, uniform.size.into(), "")?;
                if uniform.dynamic {
                    record.max_offset = Some(desc.size - offset - u64::from(uniform.size));
                }
                buffer.into()
            }
            (&Slot::Texture(shape, sample), Resource::Texture { texture, mips }) => {
                let desc = self.textures.get(*texture, "")?;
                self.check_not_frame(*texture, "")?;
                let TextureDesc { label, format, shape: made, mips: count, .. } = desc;
                ensure!(
                    *made == shape,
                    BindingMismatch,
                    "",
                    "texture {label:?} has the shape {made:?}, and the layout takes {shape:?}"
                );
                let (suits, instead) = match format.number() {
                    _ if format.is_depth() => (
                        matches!(sample, SampleType::Depth | SampleType::Unfiltered),
                        "Depth or Unfiltered",
                    ),
                    _ if format.is_filterable() => {
                        (matches!(sample, SampleType::Float | SampleType::Unfiltered), "Float")
                    }
                    Number::Float => (sample == SampleType::Unfiltered, "Unfiltered"),
                    Number::Uint | Number::Sint => (sample == SampleType::Uint, "Uint"),
                };
                ensure!(
                    suits,
                    WrongFormat,
                    "",
                    "texture {label:?} is {format:?}, which is sampled as {instead}, and the layout says {sample:?}"
                );
                let mips = mips.clone().unwrap_or(0..*count);
                ensure!(
                    !mips.is_empty() && mips.end <= *count,
                    OutOfBounds,
                    "mips",
                    "texture {label:?} has the mips 0..{count}, not {mips:?}"
                );
                record.sampled.push((*texture, mips));
                (*texture).into()
            }
            (&Slot::Sampler(wanted), &Resource::Sampler(sampler)) => {
                let desc = self.samplers.get(sampler, "")?;
                let is = match desc.compare {
                    Some(_) => SamplerType::Comparison,
                    None if desc.filters_linearly() => SamplerType::Filtering,
                    None => SamplerType::Nearest,
                };
                let suits =
                    is == wanted || (is, wanted) == (SamplerType::Nearest, SamplerType::Filtering);
                ensure!(
                    suits,
                    BindingMismatch,
                    "",
                    "the sampler is {is:?}, and the layout takes {wanted:?}"
                );
                sampler.into()
            }
            _ => fail!(BindingMismatch, "", "the layout takes {}, not {resource:?}", noun(slot)),
        };
        record.objects.push((binding, object));
        Ok(())
    }

    /// Checks a layout the first time that it is seen. Equal layouts get the same number.
    pub(super) fn layout_id(&mut self, layout: &GroupLayout) -> Checked<usize> {
        if let Some(id) = self.layout_ids.get(layout) {
            return Ok(*id);
        }
        let (mut previous, mut dynamic) = (None, 0);
        for (binding, slot) in layout.slots() {
            let mut check = || -> Checked {
                ensure!(
                    previous.replace(binding) != Some(binding),
                    Duplicate,
                    "",
                    "is listed twice"
                );
                check_limit((*binding).into(), MAX_BINDING, "")?;
                if let Slot::Uniform(uniform) = slot {
                    check_size(uniform.size.into(), self.capabilities.max_uniform_size, "size")?;
                    check_multiple(uniform.size.into(), 16, "size")?;
                    dynamic += u32::from(uniform.dynamic);
                    ensure!(
                        dynamic <= 1,
                        OverLimit,
                        "dynamic",
                        "a group has at most one dynamic uniform"
                    );
                }
                Ok(())
            };
            check().map_err(|fault| fault.within(format_args!("@binding({binding})")))?;
        }
        self.check_slot_counts(std::slice::from_ref(layout))?;
        let id = self.layout_ids.len();
        self.layout_ids.insert(layout.clone(), id);
        Ok(id)
    }

    pub(super) fn check_slot_counts(&self, layouts: &[GroupLayout]) -> Checked {
        let mut counts = [0; 3];
        for (_, slot) in layouts.iter().flat_map(GroupLayout::slots) {
            match slot {
                Slot::Uniform(_) => counts[0] += 1,
                Slot::Texture(..) => counts[1] += 1,
                Slot::Sampler(_) => counts[2] += 1,
            }
        }
        check_limit(counts[0], self.capabilities.max_uniforms, "uniforms")?;
        check_limit(counts[1], self.capabilities.max_textures, "textures")?;
        check_limit(counts[2], self.capabilities.max_textures, "samplers")
    }
}

fn noun(slot: &Slot) -> &'static str {
    match slot {
        Slot::Uniform(_) => "a uniform buffer",
        Slot::Texture(..) => "a texture",
        Slot::Sampler(_) => "a sampler",
    }
}
