//! The RHI's vocabulary in wgpu's.

use windback_rhi::backend::{BackendError, BackendResult};
use windback_rhi::{
    BlendFactor, BlendOp, BufferUsage, ColorTarget, Compare, DepthState, Filter, Format, Load,
    SampleType, SamplerDesc, SamplerType, Slot, TextureShape, Topology, VertexFormat, Wrap,
};

/// A function from one field-less enum to another. A variant without `=>` has one name in both.
macro_rules! mapping {
    ($function:ident: $from:ident -> $to:ident { $($same:ident),* ; $($ours:ident => $theirs:ident),* }) => {
        pub(crate) fn $function(value: $from) -> BackendResult<wgpu::$to> {
            match value {
                $($from::$same => Ok(wgpu::$to::$same),)*
                $($from::$ours => Ok(wgpu::$to::$theirs),)*
                _ => Err(BackendError::unsupported(value)),
            }
        }
    };
}

mapping!(format: Format -> TextureFormat {
    R8Unorm, Rg8Unorm, Rgba8Unorm, R16Float, Rg16Float, Rgba16Float, R32Float, Rg32Float,
    Rgba32Float, R8Uint, R16Uint, R32Uint, Rg32Uint, Rgba32Uint, Depth16Unorm, Depth32Float;
    Rgba8Srgb => Rgba8UnormSrgb, Bgra8Srgb => Bgra8UnormSrgb, Rgb10A2Unorm => Rgb10a2Unorm,
    Rg11B10Float => Rg11b10Ufloat
});

mapping!(vertex_format: VertexFormat -> VertexFormat {
    Float32, Float32x2, Float32x3, Float32x4, Float16x2, Float16x4, Unorm8x4, Snorm8x4, Unorm16x2,
    Unorm16x4, Snorm16x2, Snorm16x4, Uint8x4, Uint16x4, Uint32, Uint32x2, Uint32x4, Sint32;
});

mapping!(dimension: TextureShape -> TextureViewDimension { D2, Cube; Array => D2Array });

mapping!(topology: Topology -> PrimitiveTopology {
    TriangleStrip, LineStrip; Triangles => TriangleList, Lines => LineList, Points => PointList
});

mapping!(buffer_usage: BufferUsage -> BufferUsages {
    ; Vertex => VERTEX, Index => INDEX, Uniform => UNIFORM
});

mapping!(blend_factor: BlendFactor -> BlendFactor {
    Zero, One, Src, OneMinusSrc, SrcAlpha, OneMinusSrcAlpha, Dst, OneMinusDst, DstAlpha,
    OneMinusDstAlpha;
});

mapping!(wrap: Wrap -> AddressMode { Repeat; Clamp => ClampToEdge, Mirror => MirrorRepeat });

mapping!(sampler_type: SamplerType -> SamplerBindingType {
    Filtering, Comparison; Nearest => NonFiltering
});

fn compare(compare: Compare) -> wgpu::CompareFunction {
    use wgpu::CompareFunction as To;
    match compare {
        Compare::Never => To::Never,
        Compare::Less => To::Less,
        Compare::LessEqual => To::LessEqual,
        Compare::Equal => To::Equal,
        Compare::NotEqual => To::NotEqual,
        Compare::GreaterEqual => To::GreaterEqual,
        Compare::Greater => To::Greater,
        Compare::Always => To::Always,
    }
}

pub(crate) fn sampler(desc: &SamplerDesc) -> BackendResult<wgpu::SamplerDescriptor<'static>> {
    let filter = |filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    };
    Ok(wgpu::SamplerDescriptor {
        address_mode_u: wrap(desc.wrap_u)?,
        address_mode_v: wrap(desc.wrap_v)?,
        mag_filter: filter(desc.mag),
        min_filter: filter(desc.min),
        mipmap_filter: match desc.mip {
            Filter::Nearest => wgpu::MipmapFilterMode::Nearest,
            Filter::Linear => wgpu::MipmapFilterMode::Linear,
        },
        compare: desc.compare.map(compare),
        anisotropy_clamp: desc.anisotropy.into(),
        ..Default::default()
    })
}

pub(crate) fn slot(slot: &Slot) -> BackendResult<wgpu::BindingType> {
    Ok(match *slot {
        Slot::Uniform(ref uniform) => wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: uniform.dynamic,
            min_binding_size: wgpu::BufferSize::new(uniform.size.into()),
        },
        Slot::Texture(shape, sample) => wgpu::BindingType::Texture {
            sample_type: match sample {
                SampleType::Float => wgpu::TextureSampleType::Float { filterable: true },
                SampleType::Unfiltered => wgpu::TextureSampleType::Float { filterable: false },
                SampleType::Uint => wgpu::TextureSampleType::Uint,
                SampleType::Depth => wgpu::TextureSampleType::Depth,
                _ => return Err(BackendError::unsupported(sample)),
            },
            view_dimension: dimension(shape)?,
            multisampled: false,
        },
        Slot::Sampler(sampler) => wgpu::BindingType::Sampler(sampler_type(sampler)?),
        _ => return Err(BackendError::unsupported(slot)),
    })
}

fn blend_op(op: BlendOp) -> BackendResult<wgpu::BlendComponent> {
    use wgpu::BlendOperation as To;
    let (operation, source, destination) = match op {
        BlendOp::Add(source, destination) => (To::Add, source, destination),
        BlendOp::Subtract(source, destination) => (To::Subtract, source, destination),
        BlendOp::ReverseSubtract(source, destination) => (To::ReverseSubtract, source, destination),
        BlendOp::Min => (To::Min, BlendFactor::One, BlendFactor::One),
        BlendOp::Max => (To::Max, BlendFactor::One, BlendFactor::One),
        _ => return Err(BackendError::unsupported(op)),
    };
    Ok(wgpu::BlendComponent {
        operation,
        src_factor: blend_factor(source)?,
        dst_factor: blend_factor(destination)?,
    })
}

pub(crate) fn color_target(target: &ColorTarget) -> BackendResult<wgpu::ColorTargetState> {
    use wgpu::ColorWrites as Writes;
    let blend = match target.blend {
        Some(blend) => {
            Some(wgpu::BlendState { color: blend_op(blend.color)?, alpha: blend_op(blend.alpha)? })
        }
        None => None,
    };
    let channels = [Writes::RED, Writes::GREEN, Writes::BLUE, Writes::ALPHA];
    let written = channels.into_iter().zip(target.write).filter(|(_, write)| *write);
    let write_mask = written.map(|(channel, _)| channel).collect();
    Ok(wgpu::ColorTargetState { format: format(target.format)?, blend, write_mask })
}

pub(crate) fn depth_state(depth: DepthState) -> BackendResult<wgpu::DepthStencilState> {
    Ok(wgpu::DepthStencilState {
        format: format(depth.format)?,
        depth_write_enabled: Some(depth.write),
        depth_compare: Some(compare(depth.compare)),
        stencil: wgpu::StencilState::default(),
        bias: wgpu::DepthBiasState {
            constant: depth.constant_bias,
            slope_scale: depth.slope_bias,
            clamp: 0.0,
        },
    })
}

pub(crate) fn operations<T: std::fmt::Debug, U>(
    load: Load<T>,
    value: impl FnOnce(T) -> U,
) -> BackendResult<wgpu::Operations<U>> {
    let load = match load {
        Load::Clear(clear) => wgpu::LoadOp::Clear(value(clear)),
        Load::Keep => wgpu::LoadOp::Load,
        _ => return Err(BackendError::unsupported(load)),
    };
    Ok(wgpu::Operations { load, store: wgpu::StoreOp::Store })
}

pub(crate) fn extent(width: u32, height: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}
