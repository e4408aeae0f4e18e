//! The point and spot lights that a view can see, as `lights.wgsl` reads them.

use std::f32::consts::PI;

use windback_math::{Sphere, UVec2, Vec3, Vec4, scalar};
use windback_rhi::{Format, Rect, Texture, TextureDesc};

use super::bins::Bins;
use super::shadows::{MAX_SHADOWED_LAMPS, ShadowedLamp};
use crate::gpu::{Gpu, Identity};
use crate::range::{self, within};
use crate::scene::PlacedLight;
use crate::{Light, Owned, RenderScene, Result, Viewpoint};

/// Past this many in one view, the furthest are left out.
const MAX_LAMPS: usize = 8192;
const LAMPS_PER_ROW: usize = 32;
const BIN_WORDS_PER_ROW: usize = 1024;

type Texels = [[f32; 4]; 3];

struct Lamp {
    /// Bounds its light, relative to the eye.
    bounds: Sphere,
    texels: Texels,
    shadow: Option<ShadowedLamp>,
}

/// The smallest ball round a cone that is 1 long in every direction, by the sine and cosine of its
/// half angle: how far along the axis its centre is, and its radius.
pub(super) fn cone_bounds(sin: f32, cos: f32) -> (f32, f32) {
    match cos {
        ..=0.0 => (0.0, 1.0),
        _ if cos < sin => (cos, sin),
        _ => (0.5 / cos, 0.5 / cos),
    }
}

impl Lamp {
    /// `None` for what is no lamp, or gives no light.
    fn new(placed: &PlacedLight, eye: Vec3, exposure: f32) -> Option<Self> {
        let (color, lumens, range, shadows) = match &placed.light {
            Light::Point(light) => (light.color, light.intensity, light.range, light.shadows),
            Light::Spot(light) => (light.color, light.intensity, light.range, light.shadows),
            Light::Directional(_) => return None,
        };
        let candela = range::light(color, lumens * exposure / (4.0 * PI));
        let range = within(range, 0.0..=1e9, 0.0);
        let position = placed.position - eye;
        if candela == Vec3::ZERO || range < 1e-6 || !position.length_squared().is_finite() {
            return None;
        }

        let mut bounds = Sphere::new(position, range);
        let (mut cone, mut angle) = (Vec4::W, PI);
        if let Light::Spot(spot) = &placed.light {
            let outer = within(spot.outer_angle, 0.0..=PI, 0.0);
            let (sin, cos) = scalar::sin_cos(outer);
            let inner_cos = scalar::cos(within(spot.inner_angle, 0.0..=outer, 0.0));
            cone = placed.direction.extend(-cos) / (inner_cos - cos).max(1e-5);
            let (ahead, radius) = cone_bounds(sin, cos);
            angle = outer;
            bounds = Sphere::new(position + placed.direction * (ahead * range), radius * range);
        }
        let texels =
            [position.extend(1.0 / (range * range)), candela.extend(cone.w), cone.with_w(0.0)];
        let shadow =
            ShadowedLamp { position: placed.position, direction: placed.direction, range, angle };
        Some(Self { bounds, texels: texels.map(Into::into), shadow: shadows.then_some(shadow) })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Lamps {
    pub(crate) bins: Bins,
    pub(crate) in_view: u32,
    /// Whether the scene has any that give light, in view or not, so that looking round does not
    /// change the shader.
    pub(crate) any: bool,
    pub(crate) any_spots: bool,
    /// Those in view that cast shadows, and the most that can at once in this scene.
    pub(super) shadowed: Vec<ShadowedLamp>,
    pub(super) most_shadowed: usize,
    lamps: RowTexture,
    bin_words: RowTexture,
    made: Option<(Inputs, [Texture; 2])>,
}

/// The scene, the revision of its lights, the viewpoint, the target's size and the exposure.
type Inputs = (Identity, u64, Viewpoint, UVec2, f32);

impl Lamps {
    /// The height of the texture of lamps.
    pub(crate) fn rows(&self) -> u32 {
        self.lamps.height
    }

    /// Returns the texture of lamps and that of bins.
    pub(crate) fn update(
        &mut self,
        gpu: &mut Gpu,
        scene: &RenderScene,
        viewpoint: &Viewpoint,
        size: UVec2,
        exposure: f32,
    ) -> Result<[Texture; 2]> {
        let revision = scene.lights_revision;
        let inputs = (scene.identity.clone(), revision, *viewpoint, size, exposure);
        if let Some((old, textures)) = &self.made {
            let still_none = !self.any && (&old.0, old.1, old.4) == (&inputs.0, revision, exposure);
            if *old == inputs || still_none {
                return Ok(*textures);
            }
        }
        self.made = None;

        let lights = || scene.lights.values();
        let mut lamps: Vec<_> =
            lights().filter_map(|l| Lamp::new(l, viewpoint.eye, exposure)).collect();
        self.any = !lamps.is_empty();
        self.any_spots = lights().any(|placed| matches!(placed.light, Light::Spot(_)));
        let most = lamps.len().min(MAX_LAMPS);
        let casting = lamps.iter().filter(|lamp| lamp.shadow.is_some());
        self.most_shadowed = casting.count().min(MAX_SHADOWED_LAMPS);

        let frustum = viewpoint.relative_frustum();
        lamps.retain(|lamp| frustum.intersects_sphere(&lamp.bounds));
        self.number_shadows(&mut lamps);
        for lamp in &mut lamps {
            lamp.bounds.center = viewpoint.to_local(lamp.bounds.center);
        }
        // Neighbours in depth then share words, so a slice has few words to look at.
        lamps.sort_by(|a, b| a.bounds.center.z.total_cmp(&b.bounds.center.z));
        lamps.truncate(MAX_LAMPS);
        self.in_view = lamps.len() as u32;
        self.bins.fill(&lamps.iter().map(|lamp| lamp.bounds).collect::<Vec<_>>(), viewpoint, size);

        let mut texels: Vec<Texels> = lamps.iter().map(|lamp| lamp.texels).collect();
        texels.resize(self.bins.words as usize * LAMPS_PER_ROW, Texels::default());
        let rows = most.div_ceil(LAMPS_PER_ROW);
        let desc =
            TextureDesc::new("lamps", Format::Rgba32Float, LAMPS_PER_ROW as u32 * 3, rows as u32);
        let lamps = self.lamps.write(gpu, desc, bytemuck::cast_slice(&texels))?;

        let words = &mut self.bins.data;
        words.resize(words.len().next_multiple_of(BIN_WORDS_PER_ROW), 0);
        let rows = Bins::most_words(most, size).div_ceil(BIN_WORDS_PER_ROW);
        let desc =
            TextureDesc::new("lamp bins", Format::R32Uint, BIN_WORDS_PER_ROW as u32, rows as u32);
        let bins = self.bin_words.write(gpu, desc, bytemuck::cast_slice(words))?;
        self.made = Some((inputs, [lamps, bins]));
        Ok([lamps, bins])
    }

    /// Gives the nearest their shadows, numbered in the scene's order, which holds as the camera moves.
    fn number_shadows(&mut self, lamps: &mut [Lamp]) {
        let mut casting: Vec<_> =
            (0..lamps.len()).filter(|&at| lamps[at].shadow.is_some()).collect();
        let distance = |at: usize| lamps[at].bounds.center.length_squared();
        casting.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        casting.truncate(MAX_SHADOWED_LAMPS);
        casting.sort_unstable();
        self.shadowed.clear();
        for at in casting {
            self.shadowed.extend(lamps[at].shadow);
            lamps[at].texels[2][3] = self.shadowed.len() as f32;
        }
    }
}

/// A texture that is filled from the top, and never shrinks.
#[derive(Debug, Default)]
struct RowTexture {
    texture: Option<Owned<Texture>>,
    height: u32,
}

impl RowTexture {
    fn write(&mut self, gpu: &mut Gpu, mut desc: TextureDesc, bytes: &[u8]) -> Result<Texture> {
        let rows = bytes.len() as u32 / (desc.width * desc.format.texel_size());
        self.height = self.height.max(desc.height.max(rows).next_power_of_two());
        desc.height = self.height;
        let (texture, _) = gpu.ensure_texture(&mut self.texture, &desc)?;
        gpu.device.write_texture_rect(texture, Rect::new(0, 0, desc.width, rows), bytes)?;
        Ok(texture)
    }
}
