//! A picture of a sky as two cubes: one to look at, and one of its reflections by roughness.

use bytemuck::{Pod, Zeroable};
use windback_content::{ColorSpace, Image};
use windback_math::{Color, Vec3, scalar};
use windback_rhi::{
    BindGroupDesc, BufferUsage, CommandList, Format, GroupLayout, Resource, SampleType,
    SamplerDesc, SamplerType, Texture, TextureDesc, TextureShape, Wrap, uniform,
};

use super::texture::GpuTexture;
use crate::gpu::Gpu;
use crate::{Owned, Result, ShaderFile};

const REFLECTION_SIZE: u32 = 256;
/// For each rough level, the last being `ROUGHEST_LEVEL` in `sky.wgsl`: the rays that a texel follows.
const RAYS: [f32; 5] = [24.0, 160.0, 640.0, 1536.0, 2048.0];

/// In a cube map's own axes: the way through each face's middle, to its right, and to its bottom.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// `Face` in `panorama.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Face {
    ahead: [f32; 3],
    size: f32,
    right: [f32; 3],
    alpha: f32,
    down: [f32; 3],
    samples: f32,
    cell: [f32; 4],
    source_size: f32,
    source_level: f32,
    padding: [f32; 2],
}

/// If a picture has the shape of a strip or a cross of six squares: their side, and where each
/// starts and how far it goes, as shares of the picture.
fn cells(width: u32, height: u32) -> Option<(u32, [[f32; 4]; 6])> {
    let shapes = [(6, 1), (1, 6), (4, 3), (3, 4)];
    let fits = |&(x, y): &(u32, u32)| width.is_multiple_of(x) && width / x * y == height;
    let (columns, rows) = shapes.into_iter().find(fits)?;
    let cells = std::array::from_fn(|face| {
        let cross = [[2.0, 1.0], [0.0, 1.0], [1.0, 0.0], [1.0, 2.0], [1.0, 1.0], [3.0, 1.0]];
        let ([x, y], side) = match (columns, face) {
            (6, _) => ([face as f32, 0.0], 1.0),
            (1, _) => ([0.0, face as f32], 1.0),
            // The back hangs upside down from the bottom of an upright cross.
            (3, 5) => ([2.0, 4.0], -1.0),
            _ => (cross[face], 1.0),
        };
        [x / columns as f32, y / rows as f32, side / columns as f32, side / rows as f32]
    });
    Some((width / columns, cells))
}

/// The colour just above the horizon: the median all round, which a low sun does not sway.
fn horizon(image: &Image, cells: Option<[[f32; 4]; 6]>) -> Color {
    const SAMPLES: usize = 64;
    let samples: [_; SAMPLES] = std::array::from_fn(|index| {
        let round = (index as f32 + 0.5) / SAMPLES as f32;
        let (u, v) = cells.map_or((round, 0.47), |cells| {
            let [x, y, width, height] = cells[[0, 1, 4, 5][index * 4 / SAMPLES]];
            (x + width * (round * 4.0).fract(), y + height * 0.45)
        });
        let (x, y) = (u * image.width() as f32, v * image.height() as f32);
        image.pixel(x as u32, y as u32).unwrap_or_default()
    });
    let [r, g, b] = [0, 1, 2].map(|channel| {
        *samples.map(|it| it[channel]).select_nth_unstable_by(SAMPLES / 2, f32::total_cmp).1
    });
    if image.color_space() == ColorSpace::Srgb { Color::srgb(r, g, b) } else { Color::rgb(r, g, b) }
}

/// The inverse of the curve in `sky_reflection`.
fn roughness_of_level(level: usize) -> f32 {
    (1.6 - (2.56 - 2.4 * level as f32 / RAYS.len() as f32).sqrt()) / 1.2
}

#[derive(Debug)]
pub(crate) struct Panorama {
    pub(crate) picture: Owned<Texture>,
    /// The side of the picture's faces.
    pub(crate) size: u32,
    pub(crate) reflections: Owned<Texture>,
    pub(crate) horizon: Color,
}

impl Panorama {
    pub(crate) fn new(gpu: &mut Gpu, image: &Image) -> Result<Self> {
        let source = GpuTexture::new(gpu, image)?;
        let cells = cells(image.width(), image.height());
        // A face spans a quarter of the way round, but is coarsest in its middle.
        let quarter = (image.width() / 4).next_power_of_two();
        let size = cells.map_or((quarter * 2).clamp(32, quarter.max(1024)), |cells| cells.0);
        let size = size.min(2048);
        let cube = |label, side| TextureDesc::new(label, Format::Rgba16Float, side, side).cube();
        let desc = cube("sky", size).all_mips().target();
        let picture = gpu.create_texture(&desc)?;
        let levels = RAYS.len() as u32 + 1;
        let reflections =
            gpu.create_texture(&cube("reflections", REFLECTION_SIZE).mips(levels).target())?;

        let mut baking = Baking { gpu, commands: CommandList::new(), cells: cells.map(|it| it.1) };
        let layout = if cells.is_some() { ["CELL"] } else { ["EQUIRECTANGULAR"] };
        let whole = picture.get();
        baking.draw(whole, 0, source.texture.get().into(), &layout, Face::default())?;
        for mip in 1..desc.mips {
            baking.draw(whole, mip, whole.mips(mip - 1..mip), &["CUBE"], Face::default())?;
        }
        for level in 0..=RAYS.len() {
            let roughness = roughness_of_level(level);
            let face = Face {
                alpha: roughness * roughness,
                samples: RAYS[level.saturating_sub(1)],
                source_size: size as f32,
                source_level: scalar::log2(size as f32 / (REFLECTION_SIZE >> level) as f32),
                ..Face::default()
            };
            let flags: &[_] = if level == 0 { &["CUBE"] } else { &["CUBE", "ROUGH"] };
            baking.draw(reflections.get(), level as u32, whole.into(), flags, face)?;
        }
        baking.gpu.device.submit(&baking.commands)?;
        Ok(Self { picture, size, reflections, horizon: horizon(image, baking.cells) })
    }
}

struct Baking<'a> {
    gpu: &'a mut Gpu,
    commands: CommandList,
    cells: Option<[[f32; 4]; 6]>,
}

impl Baking<'_> {
    /// Draws the six faces of one mip. What it makes for that lives until the next frame.
    fn draw(
        &mut self,
        cube: Texture,
        mip: u32,
        source: Resource,
        flags: &[&'static str],
        face: Face,
    ) -> Result<()> {
        let gpu = &mut *self.gpu;
        let shape = if flags.contains(&"CUBE") { TextureShape::Cube } else { TextureShape::D2 };
        let layout = GroupLayout::new()
            .uniform(0, uniform!(Face { size, alpha, samples, cell, source_size, source_level }))
            .texture(1, shape, SampleType::Float)
            .sampler(2, SamplerType::Filtering);
        let sampler =
            gpu.device.sampler(&SamplerDesc::linear().wrap_uv(Wrap::Repeat, Wrap::Clamp))?;
        let size = gpu.device.texture_desc(cube)?.mip_size(mip).0 as f32;
        for (layer, axes) in FACES.into_iter().enumerate() {
            let [ahead, right, down] = axes.map(Into::into);
            let cell = self.cells.unwrap_or_default()[layer];
            let face = Face { ahead, right, down, size, cell, ..face };
            let bytes = bytemuck::bytes_of(&face);
            let buffer = gpu.device.create_buffer_with("face", BufferUsage::Uniform, bytes)?;
            let buffer = gpu.own(buffer);
            let desc = BindGroupDesc::new("face", &layout)
                .bind(0, buffer.get())
                .bind(1, source.clone())
                .bind(2, sampler);
            let group = gpu.device.create_bind_group(&desc)?;
            let group = gpu.own(group);
            let (shader, target) =
                (ShaderFile::own("panorama.wgsl"), cube.slice(mip, layer as u32));
            gpu.fill(&mut self.commands, target, &shader, flags, (&layout, group.get()))?;
        }
        Ok(())
    }
}
