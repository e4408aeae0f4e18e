use super::Image;
use crate::reflect::Reflect;
use crate::resources::{BuildContext, BuildError, Ref};

/// Describes an [`Image`] for a `Sky` by the six faces of a cube, as they are seen from inside.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CubeFaces {
    /// Toward +X.
    pub right: Ref<Image>,
    /// Toward -X.
    pub left: Ref<Image>,
    /// With the front along its lower edge.
    pub top: Ref<Image>,
    /// With the front along its upper edge.
    pub bottom: Ref<Image>,
    /// Toward -Z. In a set that is named by axes, it is the one called +Z.
    pub front: Ref<Image>,
    /// Toward +Z.
    pub back: Ref<Image>,
}

impl CubeFaces {
    /// From the faces in the order of the fields.
    pub fn new([right, left, top, bottom, front, back]: [Ref<Image>; 6]) -> Self {
        Self { right, left, top, bottom, front, back }
    }

    pub(super) fn build(&self, cx: &mut BuildContext<'_>) -> Result<Image, BuildError> {
        let names = [&self.right, &self.left, &self.top, &self.bottom, &self.front, &self.back];
        let faces = names.iter().map(|name| cx.get(name)).collect::<Result<Vec<_>, _>>()?;
        Image::cube_strip(std::array::from_fn(|face| &*faces[face])).map_err(|error| match error {
            super::ImageError::Face { face, .. } => {
                format!("\"{}\": {error}", names[face].name()).into()
            }
            _ => error.into(),
        })
    }
}
