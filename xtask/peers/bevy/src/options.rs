/// Departures from Bevy's defaults that may make it faster.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub deferred: bool,
    /// Depth is drawn first, so that the forward path shades each pixel once.
    pub prepass: bool,
    /// Draw calls are not written by a compute shader.
    pub direct: bool,
    /// Nor are the instances' matrices.
    pub cpu_instances: bool,
    /// Objects are not culled on the CPU.
    pub gpu_culling: bool,
    /// Lights are not binned on the GPU.
    pub cpu_clusters: bool,
    /// The clusters are spent on the screen's area rather than on depth. Without `cpu_clusters`,
    /// most of the light is lost.
    pub flat_clusters: bool,
    /// Lights are not binned, which suits a scene with only a sun.
    pub one_cluster: bool,
    /// No thread is set aside for rendering.
    pub unpipelined: bool,
    /// The compute pool has a thread for every core.
    pub all_cores: bool,
    /// Transforms are propagated with no search for trees that are still.
    pub no_static_trees: bool,
    /// Sprites are not tested against the view.
    pub no_culling: bool,
    /// Sprites are `SpriteMesh`es.
    pub sprite_meshes: bool,
    /// Those are neither blended nor sorted.
    pub opaque: bool,
}

impl Options {
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let mut options = Self::default();
        for word in words {
            *match word.as_str() {
                "deferred" => &mut options.deferred,
                "prepass" => &mut options.prepass,
                "direct" => &mut options.direct,
                "cpu-instances" => &mut options.cpu_instances,
                "gpu-culling" => &mut options.gpu_culling,
                "cpu-clusters" => &mut options.cpu_clusters,
                "flat-clusters" => &mut options.flat_clusters,
                "one-cluster" => &mut options.one_cluster,
                "unpipelined" => &mut options.unpipelined,
                "all-cores" => &mut options.all_cores,
                "no-static-trees" => &mut options.no_static_trees,
                "no-culling" => &mut options.no_culling,
                "sprite-meshes" => &mut options.sprite_meshes,
                "opaque" => &mut options.opaque,
                _ => return Err(format!("{word:?} is not an option")),
            } = true;
        }
        Ok(options)
    }
}
