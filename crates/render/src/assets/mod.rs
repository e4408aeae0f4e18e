//! What scenes share: meshes, textures, materials and panoramas on the GPU.

pub(crate) mod material;
pub(crate) mod mesh;
pub(crate) mod panorama;
pub(crate) mod texture;

use slotmap::{Key, SlotMap};
use windback_content::{ColorSpace, Image, Material, Mesh};
use windback_ids::Ref;
use windback_rhi::{BindGroup, Format, TextureDesc};

use crate::flat::FlatUploads;
use crate::gpu::Gpu;
use crate::{Error, MaterialShader, Renderer, Result};
use material::GpuMaterial;
use material::custom::Programs;
use material::variant::Variant;
use mesh::GpuMesh;
use panorama::Panorama;
use texture::{GpuTexture, Textures};

slotmap::new_key_type! {
    /// Names a mesh of one [`Renderer`]. It names nothing once the mesh is removed.
    pub struct MeshId;
    /// Names a texture of one [`Renderer`]. It names nothing once the texture is removed.
    pub struct TextureId;
    /// Names a material of one [`Renderer`]. It names nothing once the material is removed.
    pub struct MaterialId;
    /// Names a sky's picture in one [`Renderer`]. It names nothing once that is removed.
    pub struct PanoramaId;
}

#[derive(Debug)]
pub(crate) struct Assets {
    pub(crate) meshes: SlotMap<MeshId, GpuMesh>,
    /// Rises when a mesh is replaced or removed, or a material's margin changes.
    pub(crate) meshes_revision: u64,
    pub(crate) textures: Textures,
    pub(crate) materials: SlotMap<MaterialId, GpuMaterial>,
    /// Rises when a material moves to another stage, or is removed.
    pub(crate) kinds_revision: u64,
    pub(crate) programs: Programs,
    /// Stands in for a material that has been removed, or whose shader is broken.
    pub(crate) missing_material: GpuMaterial,
    pub(crate) panoramas: SlotMap<PanoramaId, Panorama>,
    pub(crate) flat: FlatUploads,
}

impl Assets {
    pub(crate) fn new(gpu: &mut Gpu) -> Result<Self> {
        let blank = |format| TextureDesc::new("blank", format, 1, 1);
        let white = Image::from_fn(1, 1, ColorSpace::Linear, |_, _| [255; 4]);
        let missing = Material::default().with_color_texture(Ref::new("missing"));
        Ok(Self {
            meshes: SlotMap::default(),
            meshes_revision: 0,
            textures: Textures {
                uploaded: SlotMap::default(),
                placeholder: GpuTexture::new(gpu, &Image::placeholder())?,
                white: GpuTexture::new(gpu, &white)?,
                blank_cube: gpu.create_texture(&blank(Format::Rgba8Unorm).cube())?,
                blank_depth: gpu.create_texture(&blank(Format::Depth32Float).target())?,
            },
            materials: SlotMap::default(),
            kinds_revision: 0,
            programs: Programs::default(),
            missing_material: GpuMaterial::new(gpu, &missing, &mut |_| None)?,
            panoramas: SlotMap::default(),
            flat: FlatUploads::default(),
        })
    }

    pub(crate) fn material(&self, id: MaterialId) -> &GpuMaterial {
        self.materials.get(id).unwrap_or(&self.missing_material)
    }

    pub(crate) fn bind_material(
        &mut self,
        gpu: &mut Gpu,
        id: MaterialId,
    ) -> Result<(BindGroup, Variant)> {
        let own = self.materials.get_mut(id).map(|it| it.bind(gpu, &self.textures)).transpose()?;
        if let Some(bound) = own.flatten() {
            return Ok(bound);
        }
        // The stand-in is drawn by the stage that the material itself chose.
        let GpuMaterial { kind, double_sided, .. } = *self.material(id);
        let stand_in = self.missing_material.bind(gpu, &self.textures)?;
        let (group, variant) = stand_in.ok_or(Error::StaleId { kind: "material" })?;
        Ok((group, Variant { kind, double_sided, ..variant }))
    }
}

fn find<'a, K: Key, V>(all: &'a mut SlotMap<K, V>, id: K, kind: &'static str) -> Result<&'a mut V> {
    all.get_mut(id).ok_or(Error::StaleId { kind })
}

/// Uploading. `set_*` replaces what an id names, for all that use it. `remove_*` returns whether
/// the id named anything; the memory is freed at the start of the next frame.
impl Renderer {
    /// Uploads a mesh.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<MeshId> {
        Ok(self.assets.meshes.insert(GpuMesh::new(&mut self.gpu, mesh)?))
    }

    /// Replaces a mesh.
    pub fn set_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        *find(&mut self.assets.meshes, id, "mesh")? = GpuMesh::new(&mut self.gpu, mesh)?;
        self.assets.meshes_revision += 1;
        Ok(())
    }

    /// Removes a mesh. Objects that still use it are not drawn.
    pub fn remove_mesh(&mut self, id: MeshId) -> bool {
        self.assets.meshes_revision += 1;
        self.assets.meshes.remove(id).is_some()
    }

    /// Uploads an image, and makes its mipmaps if it has none. One that is too large for the
    /// device is halved until it fits.
    pub fn add_texture(&mut self, image: &Image) -> Result<TextureId> {
        Ok(self.assets.textures.uploaded.insert(GpuTexture::new(&mut self.gpu, image)?))
    }

    /// Replaces a texture.
    pub fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<()> {
        let texture = GpuTexture::new(&mut self.gpu, image)?;
        *find(&mut self.assets.textures.uploaded, id, "texture")? = texture;
        Ok(())
    }

    /// Removes a texture. Materials that still use it show the placeholder.
    pub fn remove_texture(&mut self, id: TextureId) -> bool {
        self.assets.textures.uploaded.remove(id).is_some()
    }

    /// An id that draws as a magenta and black chequerboard, as any missing texture does.
    pub fn placeholder_texture(&self) -> TextureId {
        TextureId::null()
    }

    /// Uploads a material. `resolve` gives the texture for each image that it names; with `None`
    /// the placeholder is drawn, or a map of data is done without.
    pub fn add_material(
        &mut self,
        material: &Material,
        mut resolve: impl FnMut(&Ref<Image>) -> Option<TextureId>,
    ) -> Result<MaterialId> {
        Ok(self.assets.materials.insert(GpuMaterial::new(&mut self.gpu, material, &mut resolve)?))
    }

    /// Changes a material. With the same textures this makes no GPU object, so it can be animated.
    pub fn set_material(
        &mut self,
        id: MaterialId,
        material: &Material,
        mut resolve: impl FnMut(&Ref<Image>) -> Option<TextureId>,
    ) -> Result<()> {
        let uploaded = find(&mut self.assets.materials, id, "material")?;
        let (kind, margin) = (uploaded.kind, uploaded.bounds_margin);
        uploaded.set(&mut self.gpu, material, &mut resolve)?;
        self.assets.kinds_revision += u64::from(uploaded.kind != kind);
        self.assets.meshes_revision += u64::from(uploaded.bounds_margin != margin);
        Ok(())
    }

    /// Gives a material the shader that it names, or a new version of it. Until then it shows the
    /// placeholder texture, as it does with [too many textures](MaterialShader::faults). If the
    /// device can make no pipeline from it, that is logged and the last good one stays.
    pub fn set_material_shader(&mut self, id: MaterialId, shader: &MaterialShader) -> Result<()> {
        let program = self.assets.programs.share(shader);
        find(&mut self.assets.materials, id, "material")?.set_program(program);
        Ok(())
    }

    /// Removes a material. Objects that still use it show the placeholder texture.
    pub fn remove_material(&mut self, id: MaterialId) -> bool {
        self.assets.kinds_revision += 1;
        self.assets.materials.remove(id).is_some()
    }

    /// Uploads a picture of a sky, laid out as [`Sky::image`](crate::Sky::image) says, and works out
    /// how surfaces of each roughness reflect it.
    pub fn add_panorama(&mut self, image: &Image) -> Result<PanoramaId> {
        Ok(self.assets.panoramas.insert(Panorama::new(&mut self.gpu, image)?))
    }

    /// Removes a panorama. Skies that still use it show their gradient.
    pub fn remove_panorama(&mut self, id: PanoramaId) -> bool {
        self.assets.panoramas.remove(id).is_some()
    }
}
