//! What a device can do, and what it has done.

/// What a back end can do. The default is the floor, WebGL2 with half-float targets, which every
/// device meets; a back end starts from it and raises what it can.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// The graphics API, in lower case: `gl`, `vulkan`, `metal`, `dx12` or `recording`.
    pub backend: &'static str,
    /// The GPU's own name.
    pub adapter: String,
    /// Whether the CPU does the drawing.
    pub software: bool,
    /// The longest side of a texture or a window, in texels.
    pub max_texture_size: u32,
    /// The most layers in an array.
    pub max_texture_layers: u32,
    /// The largest buffer, in bytes.
    pub max_buffer_size: u64,
    /// The largest uniform, in bytes. Its buffer may be larger.
    pub max_uniform_size: u32,
    /// What a uniform's offset in its buffer is a multiple of.
    pub uniform_alignment: u32,
    /// The most uniforms in all the groups of a pipeline.
    pub max_uniforms: u32,
    /// The most textures, and the most samplers, in all the groups of a pipeline.
    pub max_textures: u32,
    /// The most vertex buffers of a pipeline.
    pub max_vertex_buffers: u32,
    /// The most vertex attributes; their locations are below this too.
    pub max_vertex_attributes: u32,
    /// The most `@location`s passed from a vertex shader to a fragment shader.
    pub max_varyings: u32,
    /// The most colour targets of a pass.
    pub max_color_targets: u32,
    /// Whether [`Format::Rg11B10Float`](crate::Format::Rg11B10Float) can be a target.
    pub packed_float_targets: bool,
    /// Whether the 32-bit float formats can be targets; on Mesa's OpenGL they cannot. The `Uint`
    /// formats of the same size always can, and keep every bit of a float through `bitcast`.
    pub float32_targets: bool,
    /// Whether depths near 0 keep a float's precision. OpenGL takes them through the range -1 to 1,
    /// which leaves 24 bits.
    pub precise_depth: bool,
}

impl Default for Capabilities {
    fn default() -> Self {
        Self {
            backend: "",
            adapter: String::new(),
            software: false,
            max_texture_size: 2048,
            max_texture_layers: 256,
            max_buffer_size: 256 << 20,
            max_uniform_size: 16 << 10,
            uniform_alignment: 256,
            max_uniforms: 11,
            max_textures: 16,
            max_vertex_buffers: 8,
            max_vertex_attributes: 16,
            max_varyings: 15,
            max_color_targets: 4,
            packed_float_targets: false,
            float32_targets: false,
            precise_depth: false,
        }
    }
}

/// What one submission cost, counting the calls made since the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Passes begun.
    pub passes: u32,
    /// Draws, indexed or not.
    pub draw_calls: u32,
    /// Instances, over all draws.
    pub instances: u64,
    /// Triangles, over all instances.
    pub triangles: u64,
    /// Times that a pipeline was set.
    pub pipeline_changes: u32,
    /// Times that a bind group was set.
    pub bind_group_changes: u32,
    /// Bytes written to buffers and textures.
    pub bytes_uploaded: u64,
    /// Objects made. A cached pipeline or sampler counts once; a window's frame does not count.
    pub objects_created: u32,
    /// Objects that exist now.
    pub objects_alive: u32,
}

/// Adds a later submission: every count is summed but `objects_alive`, which is the later one's.
impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, later: Self) {
        self.passes += later.passes;
        self.draw_calls += later.draw_calls;
        self.instances += later.instances;
        self.triangles += later.triangles;
        self.pipeline_changes += later.pipeline_changes;
        self.bind_group_changes += later.bind_group_changes;
        self.bytes_uploaded += later.bytes_uploaded;
        self.objects_created += later.objects_created;
        self.objects_alive = later.objects_alive;
    }
}
