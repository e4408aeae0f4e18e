//! The names by which a [`Device`](crate::Device) knows its objects.

use std::fmt;

use slotmap::DefaultKey;

/// What every handle holds: a slot with its generation, and which device issued it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RawHandle {
    pub(crate) key: DefaultKey,
    pub(crate) device: u32,
}

pub(crate) mod sealed {
    pub trait Sealed {
        const NOUN: &'static str;
        fn from_raw(raw: super::RawHandle) -> Self;
        fn raw(self) -> super::RawHandle;
    }
}

/// Any of the handle types. A handle is a plain value: copying or dropping one does nothing, and
/// using one after [`Device::destroy`](crate::Device::destroy) is an error.
pub trait Handle: sealed::Sealed + Copy + fmt::Debug + Into<Object> {}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident = $noun:literal,)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $name(RawHandle);

            impl Handle for $name {}

            impl sealed::Sealed for $name {
                const NOUN: &'static str = $noun;

                fn from_raw(raw: RawHandle) -> Self {
                    Self(raw)
                }

                fn raw(self) -> RawHandle {
                    self.0
                }
            }

            impl fmt::Debug for $name {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    write!(f, "{}({:?})", stringify!($name), slotmap::Key::data(&self.0.key))
                }
            }

            impl From<$name> for Object {
                fn from(handle: $name) -> Self {
                    Self::$name(handle)
                }
            }
        )*

        /// A handle of any type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Object {
            $($(#[$doc])* $name($name),)*
        }
    };
}

handles! {
    /// Vertices, indices or uniforms in the GPU's memory.
    Buffer = "buffer",
    /// An image that can be sampled and, if made so, drawn into.
    Texture = "texture",
    /// How a texture is filtered and wrapped.
    Sampler = "sampler",
    /// A checked WGSL module.
    Shader = "shader",
    /// The buffers, textures and samplers that fill one [`Group`](crate::Group).
    BindGroup = "bind group",
    /// Shaders together with all the fixed state of a draw.
    Pipeline = "pipeline",
}
