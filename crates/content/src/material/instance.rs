use std::collections::BTreeMap;

use windback_ids::Ref;
use windback_math::{Color, Vec2};

use crate::{AlphaMode, Image, Mappings, Material, Parameter, Shader, Shading};

macro_rules! instance {
    (
        values { $($(#[$limits:meta])? $value:ident: $type:ty,)+ }
        names { $($name:ident: $target:ty,)+ }
    ) => {
        /// Describes a [`Material`] by how it differs from another. A field that is `None`, and a
        /// parameter that is left out, is the base's.
        #[derive(Clone, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
        #[non_exhaustive]
        pub struct MaterialInstance {
            /// The material that it inherits from, which may be an instance too.
            pub base: Ref<Material>,
            /// Laid over the base's, name by name.
            pub parameters: BTreeMap<String, Parameter>,
            $(
                /// Replaces the base's field of this name.
                $(#[cfg_attr(feature = "reflect", $limits)])?
                pub $value: Option<$type>,
            )+
            $(
                /// Replaces the base's field of this name.
                pub $name: Option<Ref<$target>>,
            )+
        }

        impl MaterialInstance {
            /// The material that it describes, given its base.
            pub fn over(&self, base: &Material) -> Material {
                let (own, mut base) = (self.clone(), base.clone());
                base.parameters.extend(own.parameters);
                Material {
                    parameters: base.parameters,
                    $($value: own.$value.unwrap_or(base.$value),)+
                    $($name: own.$name.or(base.$name),)+
                }
            }
        }
    };
}

instance! {
    values {
        shading: Shading,
        color: Color,
        #[reflect(min = 0.0, max = 1.0)] roughness: f32,
        #[reflect(min = 0.0, max = 1.0)] metallic: f32,
        #[reflect(min = 0.0, max = 1.0)] specular: f32,
        emissive: Color,
        #[reflect(min = 0.0)] emissive_strength: f32,
        normal_scale: f32,
        #[reflect(min = 0.0, max = 1.0)] occlusion_strength: f32,
        #[reflect(min = 0.0, max = 1.0)] transmission: f32,
        #[reflect(min = 1.0, max = 3.0)] ior: f32,
        #[reflect(min = 0.0)] thickness: f32,
        uv_scale: Vec2,
        uv_offset: Vec2,
        mappings: Mappings,
        alpha: AlphaMode,
        double_sided: bool,
        #[reflect(min = 0.0)] bounds_margin: f32,
    }
    names {
        color_texture: Image,
        metal_rough_texture: Image,
        emissive_texture: Image,
        normal_texture: Image,
        occlusion_texture: Image,
        shader: Shader,
    }
}

impl MaterialInstance {
    /// One that differs from its base in nothing.
    pub fn new(base: impl Into<Ref<Material>>) -> Self {
        Self { base: base.into(), ..Self::default() }
    }

    /// Sets one of the [`parameters`](Self::parameters).
    #[must_use]
    pub fn with_parameter(mut self, name: &str, value: impl Into<Parameter>) -> Self {
        self.parameters.insert(name.to_owned(), value.into());
        self
    }
}
