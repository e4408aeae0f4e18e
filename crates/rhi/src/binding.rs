//! What shaders read: the layout of a group, and the resources that fill it.

use std::ops::Range;

use crate::{Buffer, Label, Sampler, Texture, TextureShape};

/// The four binding groups, from the one that changes least often to the one that changes most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    /// `@group(0)`: the same for a whole frame.
    Frame,
    /// `@group(1)`: a camera, or a pass's inputs.
    View,
    /// `@group(2)`: a surface's parameters and textures.
    Material,
    /// `@group(3)`: one draw.
    Draw,
}

impl Group {
    /// The groups in the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Frame, Self::View, Self::Material, Self::Draw];

    /// The number in WGSL's `@group`.
    pub const fn index(self) -> usize {
        self as usize
    }
}

/// Where a field of a Rust struct lies. The [`uniform!`](crate::uniform) macro lists them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct UniformField {
    /// The field's name, which the WGSL member shares.
    pub name: Label,
    /// Bytes from the start of the struct.
    pub offset: u32,
}

impl UniformField {
    /// A field `offset` bytes into its struct.
    pub fn new(name: impl Into<Label>, offset: u32) -> Self {
        Self { name: name.into(), offset }
    }
}

/// The Rust side of a `var<uniform>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Uniform {
    /// In bytes: a multiple of 16, and exactly the size of the WGSL type.
    pub size: u32,
    /// Whether [`CommandList::set_bind_group_at`](crate::CommandList::set_bind_group_at) moves it
    /// through its buffer. A group has at most one such.
    pub dynamic: bool,
    /// Each of these must be a member of the WGSL struct, at the same offset.
    pub fields: Vec<UniformField>,
}

impl Uniform {
    /// A uniform of `size` bytes.
    pub const fn new(size: u32) -> Self {
        Self { size, dynamic: false, fields: Vec::new() }
    }

    /// A uniform of the size of `T`. [`uniform!`](crate::uniform) checks the fields too.
    pub const fn of<T>() -> Self {
        Self::new(size_of::<T>() as u32)
    }

    /// Lets each draw choose its offset.
    #[must_use]
    pub fn dynamic(self) -> Self {
        Self { dynamic: true, ..self }
    }

    /// Adds a field to check.
    #[must_use]
    pub fn field(mut self, name: impl Into<Label>, offset: u32) -> Self {
        self.fields.push(UniformField::new(name, offset));
        self
    }
}

/// The [`Uniform`] for a `#[repr(C)]` struct, whose named fields are checked against the shader's.
///
/// ```
/// #[repr(C)]
/// struct Light { position: [f32; 3], range: f32, color: [f32; 4] }
///
/// let light = windback_rhi::uniform!(Light { position, range, color });
/// assert_eq!((light.size, light.fields[2].offset), (32, 16));
/// ```
#[macro_export]
macro_rules! uniform {
    ($type:ty { $($field:ident),* $(,)? }) => {
        $crate::Uniform::of::<$type>()
            $(.field(stringify!($field), ::core::mem::offset_of!($type, $field) as u32))*
    };
}

/// What a shader gets from a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SampleType {
    /// `texture_*<f32>`, from a format that [can be filtered](crate::Format::is_filterable).
    Float,
    /// `texture_*<f32>`, loaded or sampled with [`SamplerType::Nearest`]. It takes 32-bit float
    /// formats too, and is the way to read depth values.
    Unfiltered,
    /// `texture_*<u32>`.
    Uint,
    /// `texture_depth_*`, only for sampling with [`SamplerType::Comparison`].
    Depth,
}

/// What a sampler is allowed to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SamplerType {
    /// `sampler`, with any filters.
    Filtering,
    /// `sampler`, with no linear filter.
    Nearest,
    /// `sampler_comparison`.
    Comparison,
}

/// What one `@binding` of a group takes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Slot {
    /// A part of a uniform buffer.
    Uniform(Uniform),
    /// A texture.
    Texture(TextureShape, SampleType),
    /// A sampler.
    Sampler(SamplerType),
}

/// What the bindings of one group take. Equal layouts are interchangeable. Both shader stages see
/// every binding, and a shader need not use them all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GroupLayout {
    slots: Vec<(u32, Slot)>,
}

impl GroupLayout {
    /// A layout with no bindings.
    pub const fn new() -> Self {
        Self { slots: Vec::new() }
    }

    /// Adds `@binding(binding)`.
    #[must_use]
    pub fn slot(mut self, binding: u32, slot: Slot) -> Self {
        let place = self.slots.partition_point(|(other, _)| *other <= binding);
        self.slots.insert(place, (binding, slot));
        self
    }

    /// Adds a uniform.
    #[must_use]
    pub fn uniform(self, binding: u32, uniform: Uniform) -> Self {
        self.slot(binding, Slot::Uniform(uniform))
    }

    /// Adds a texture.
    #[must_use]
    pub fn texture(self, binding: u32, shape: TextureShape, sample: SampleType) -> Self {
        self.slot(binding, Slot::Texture(shape, sample))
    }

    /// Adds a sampler.
    #[must_use]
    pub fn sampler(self, binding: u32, sampler: SamplerType) -> Self {
        self.slot(binding, Slot::Sampler(sampler))
    }

    /// Each binding's number and slot, in rising order.
    pub fn slots(&self) -> &[(u32, Slot)] {
        &self.slots
    }

    /// The slot at `@binding(binding)`.
    pub fn get(&self, binding: u32) -> Option<&Slot> {
        self.slots.iter().find(|(other, _)| *other == binding).map(|(_, slot)| slot)
    }
}

/// What fills a [`Slot`]. A [`Buffer`], a [`Texture`] and a [`Sampler`] each convert to one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// As many bytes of a uniform buffer as the slot's size.
    Buffer {
        /// The buffer.
        buffer: Buffer,
        /// A multiple of [`Capabilities::uniform_alignment`](crate::Capabilities::uniform_alignment).
        offset: u64,
    },
    /// All the layers of a texture.
    Texture {
        /// The texture.
        texture: Texture,
        /// The levels that the shader sees, or all. A pass may draw into the others.
        mips: Option<Range<u32>>,
    },
    /// A sampler.
    Sampler(Sampler),
}

impl Buffer {
    /// The buffer from `offset` on, to bind.
    pub const fn at(self, offset: u64) -> Resource {
        Resource::Buffer { buffer: self, offset }
    }
}

impl Texture {
    /// Some of the texture's levels, to bind. The first of them is the shader's level 0.
    pub const fn mips(self, mips: Range<u32>) -> Resource {
        Resource::Texture { texture: self, mips: Some(mips) }
    }
}

impl From<Buffer> for Resource {
    fn from(buffer: Buffer) -> Self {
        buffer.at(0)
    }
}

impl From<Texture> for Resource {
    fn from(texture: Texture) -> Self {
        Self::Texture { texture, mips: None }
    }
}

impl From<Sampler> for Resource {
    fn from(sampler: Sampler) -> Self {
        Self::Sampler(sampler)
    }
}

/// Describes a [`BindGroup`](crate::BindGroup): one resource for each slot of a layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BindGroupDesc {
    /// Its name in errors.
    pub label: Label,
    /// What it must hold.
    pub layout: GroupLayout,
    /// Each binding's number and resource.
    pub resources: Vec<(u32, Resource)>,
}

impl BindGroupDesc {
    /// A group of this layout, with nothing bound yet.
    pub fn new(label: impl Into<Label>, layout: &GroupLayout) -> Self {
        Self { label: label.into(), layout: layout.clone(), resources: Vec::new() }
    }

    /// Fills `@binding(binding)`.
    #[must_use]
    pub fn bind(mut self, binding: u32, resource: impl Into<Resource>) -> Self {
        self.resources.push((binding, resource.into()));
        self
    }
}
