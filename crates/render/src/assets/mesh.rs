use windback_content::{Mesh, Topology};
use windback_math::{Aabb, Vec4};
use windback_rhi::{Buffer, BufferUsage, IndexFormat, VertexFormat, VertexLayout};

use super::material::variant::Primitives;
use crate::gpu::Gpu;
use crate::{Owned, Result};

/// One attribute of all a mesh's vertices. Each lies apart, so a pass fetches only what it uses.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stream {
    Position,
    Normal,
    Uv,
    Tangent,
    Color,
    SecondUv,
}

impl Stream {
    const ALL: [Self; 6] =
        [Self::Position, Self::Normal, Self::Uv, Self::Tangent, Self::Color, Self::SecondUv];

    /// The streams that `mesh.wgsl` reads under these flags.
    pub(crate) fn needed(flags: &[&str]) -> Vec<Self> {
        let flag = |stream| match stream {
            Self::Position => None,
            Self::Normal => Some("NORMALS"),
            Self::Uv => Some("UVS"),
            Self::Tangent => Some("TANGENTS"),
            Self::Color => Some("COLORS"),
            Self::SecondUv => Some("SECOND_UVS"),
        };
        Self::ALL
            .into_iter()
            .filter(|&s| flag(s).is_none_or(|flag| flags.contains(&flag)))
            .collect()
    }

    pub(crate) fn layout(self) -> VertexLayout {
        let format = match self {
            Self::Position => VertexFormat::Float32x3,
            Self::Normal | Self::Tangent => VertexFormat::Snorm16x4,
            Self::Uv | Self::SecondUv => VertexFormat::Float32x2,
            Self::Color => VertexFormat::Unorm16x4,
        };
        // Location 0 is the instance's.
        VertexLayout::per_vertex(format.size()).attribute(self as u32 + 1, format)
    }
}

#[derive(Debug)]
pub(crate) struct GpuMesh {
    pub(crate) bounds: Aabb,
    pub(crate) has_colors: bool,
    pub(crate) has_second_uvs: bool,
    pub(crate) primitives: Primitives,
    /// `None` if there is nothing to draw.
    pub(crate) buffers: Option<MeshBuffers>,
}

#[derive(Debug)]
pub(crate) struct MeshBuffers {
    pub(crate) vertices: Owned<Buffer>,
    /// Where each [`Stream`] starts.
    pub(crate) offsets: [u64; Stream::ALL.len()],
    pub(crate) indices: Owned<Buffer>,
    pub(crate) index_format: IndexFormat,
    pub(crate) index_count: u32,
}

impl GpuMesh {
    pub(crate) fn new(gpu: &mut Gpu, mesh: &Mesh) -> Result<Self> {
        let buffers =
            (!mesh.indices().is_empty()).then(|| MeshBuffers::new(gpu, mesh)).transpose()?;
        Ok(Self {
            bounds: mesh.bounds(),
            has_colors: mesh.colors().is_some(),
            has_second_uvs: mesh.second_uvs().is_some(),
            primitives: match mesh.topology() {
                Topology::Lines => Primitives::Lines,
                Topology::Points => Primitives::Points,
                _ => Primitives::Triangles,
            },
            buffers,
        })
    }
}

impl MeshBuffers {
    fn new(gpu: &mut Gpu, mesh: &Mesh) -> Result<Self> {
        let signed = |v: Vec4| v.to_array().map(|c| (c * 32767.0).round() as i16);
        let unsigned = |v: &Vec4| v.to_array().map(|c| (c * 65535.0).round() as u16);
        let mut bytes = Vec::new();
        let offsets = Stream::ALL.map(|stream| {
            let offset = bytes.len() as u64;
            match stream {
                Stream::Position => {
                    append(&mut bytes, mesh.positions().iter().map(|p| p.to_array()))
                }
                Stream::Normal => {
                    append(&mut bytes, mesh.normals().iter().map(|n| signed(n.extend(0.0))))
                }
                Stream::Uv => append(&mut bytes, mesh.uvs().iter().map(|uv| uv.to_array())),
                Stream::SecondUv => append(
                    &mut bytes,
                    mesh.second_uvs().into_iter().flatten().map(|uv| uv.to_array()),
                ),
                Stream::Tangent => append(&mut bytes, mesh.tangents().iter().copied().map(signed)),
                Stream::Color => {
                    append(&mut bytes, mesh.colors().into_iter().flatten().map(unsigned))
                }
            }
            offset
        });
        let vertices = gpu.device.create_buffer_with("vertices", BufferUsage::Vertex, &bytes)?;
        let vertices = gpu.own(vertices);

        bytes.clear();
        let index_format = if mesh.positions().len() <= usize::from(u16::MAX) {
            append(&mut bytes, mesh.indices().iter().map(|&index| index as u16));
            IndexFormat::U16
        } else {
            append(&mut bytes, mesh.indices().iter().copied());
            IndexFormat::U32
        };
        let indices = gpu.device.create_buffer_with("indices", BufferUsage::Index, &bytes)?;
        let index_count = mesh.indices().len() as u32;
        Ok(Self { vertices, offsets, indices: gpu.own(indices), index_format, index_count })
    }
}

fn append<T: bytemuck::Pod>(bytes: &mut Vec<u8>, values: impl Iterator<Item = T>) {
    values.for_each(|value| bytes.extend_from_slice(bytemuck::bytes_of(&value)));
}
