//! Each world has its own [`Uploads`], since names differ between them. What they have in common is
//! on the GPU once.

use std::rc::Rc;

use windback_render::TextureId;

use super::{Key, Upload, Uploader, Uploads, is_origin};
use crate::content::{Image, Picture};
use crate::resources::Ref;

impl Uploads {
    /// Takes over a closed world's, to free them.
    pub(in crate::render) fn inherit(&mut self, other: Self) {
        let materials = other.materials.into_uploads();
        self.retired.extend(other.current.into_values().chain(other.retired).chain(materials));
    }

    /// Whether a material is drawn as it was, until what it has come to need has loaded.
    pub(in crate::render) fn is_waiting(&self) -> bool {
        self.materials.are_waiting()
    }

    /// Whether a material in use has a shader of its own.
    pub(in crate::render) fn has_shaders(&self) -> bool {
        self.current.keys().any(|key| matches!(key, Key::Shader(_)))
    }
}

impl Uploader<'_> {
    /// A copy of another world's upload of the very same resource. A picture is not shared, since
    /// each world draws its own.
    pub(super) fn borrowed(&self, key: &Key) -> Option<Upload> {
        let all = self.resources;
        let mut namesakes = self.peers.iter().filter_map(|peer| peer.current.get(key));
        let lender = namesakes.find(|it| match key {
            Key::Unit(..) | Key::Shared(_) | Key::DefaultMaterial => true,
            Key::Model(name) => is_origin(it.origin.as_ref(), name, all),
            Key::Shader(name) => is_origin(it.origin.as_ref(), name, all),
            Key::Texture(name, _) | Key::Panorama(name) => {
                is_origin(it.origin.as_ref(), name, all) && !self.is_picture(name)
            }
        })?;
        Some(Upload { lender: Some(lender.clone()), ..Upload::clone(lender) })
    }

    pub(super) fn is_picture(&self, name: &Ref<Image>) -> bool {
        self.resources.description(name.name()).is_some_and(|it| it.get::<Picture>().is_some())
    }

    /// The texture that materials show for a picture, and what keeps it.
    pub(in crate::render) fn picture(
        &mut self,
        name: &Ref<Picture>,
    ) -> Option<(TextureId, Rc<Upload>)> {
        let upload = self.texture(&name.cast(), false);
        Some((*upload.textures.first()?, upload))
    }
}
