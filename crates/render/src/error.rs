/// The result of a call that may fail with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be uploaded, arranged or drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The device refused or failed a call. A fault in WGSL is one, with its file and line.
    #[error(transparent)]
    Device(#[from] windback_rhi::Error),
    /// A line of a shader that starts with `#` is wrong.
    #[error("{file}:{line}: {cause}")]
    Directive {
        /// The shader's name.
        file: String,
        /// Counted from 1.
        line: u32,
        /// What is wrong.
        cause: String,
    },
    /// A user's shader cannot be loaded, or does not declare what it must. The text starts with
    /// the file and the place.
    #[error("{0}")]
    Shader(String),
    /// A stage's shader has never been sound, which has been logged. The frame goes on without
    /// the rest of the stage.
    #[error("the stage's shader is broken")]
    Skipped,
    /// An id names nothing.
    #[error("the {kind} has been removed, or belongs to another renderer")]
    StaleId {
        /// "mesh", "texture", "material" or "panorama".
        kind: &'static str,
    },
    /// A scene has no room for another render set.
    #[error(
        "cannot make the render set {name:?}: a scene has at most {}",
        crate::RenderSets::LIMIT
    )]
    TooManySets {
        /// The name asked for.
        name: String,
    },
    /// A pipeline has no stage of some name.
    #[error("the pipeline has no stage {name:?}; it has {stages:?}")]
    NoSuchStage {
        /// The name asked for.
        name: String,
        /// The names that it has.
        stages: Vec<String>,
    },
    /// Two stages of a pipeline would share a name.
    #[error("the pipeline already has a stage {name:?}; use `replace`, or another name")]
    DuplicateStage {
        /// The name.
        name: String,
    },
    /// A stage comes before any that writes a texture which it reads.
    #[error("stage {stage:?} reads the texture {texture:?}, which no stage before it writes")]
    NotWritten {
        /// The stage's name.
        stage: String,
        /// The texture's name.
        texture: &'static str,
    },
    /// A stage uses a texture that it did not declare.
    #[error(
        "stage {stage:?} uses the texture {texture:?} in a way that its `declare` does not name"
    )]
    Undeclared {
        /// The stage's name.
        stage: String,
        /// The texture's name.
        texture: &'static str,
    },
    /// Two different textures share a name.
    #[error("stage {stage:?} describes the texture {texture:?} otherwise than a stage before it")]
    ConflictingTexture {
        /// The later stage's name.
        stage: String,
        /// The texture's name.
        texture: &'static str,
    },
    /// A pipeline makes no picture.
    #[error("no stage writes the texture \"output\"; add one, such as `TonemapStage`")]
    NoOutput,
    /// There is no picture to read.
    #[error("the view has no picture; render it to `Target::Offscreen` first")]
    NoPicture,
}
