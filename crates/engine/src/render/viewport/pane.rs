//! One viewport as it lies in this frame, and the rays through it.

use windback_render::{Camera2d, Layer, PixelRect, Place, Viewpoint, Viewpoint2d};

use super::{Lens, MAIN_SET, Viewport};
use crate::ecs::Entity;
use crate::math::{Affine3A, Color, Ray, UVec2, Vec2, Vec3};
use crate::rhi::Texture;
use crate::runtime::WorldKey;

/// Tells a pane from all others, from frame to frame: its node, after those that it lies within.
pub(in crate::render) type PaneKey = Vec<(Option<WorldKey>, Entity)>;

/// A [`Viewport`] as it lies in this frame, or the window's own view, which lies under them all.
///
/// Its points are physical pixels from the top left of the window, or of the picture that it is in.
#[derive(Clone, Debug)]
pub struct Pane<'a> {
    pub(in crate::render) key: PaneKey,
    /// The window's own view has none.
    pub(in crate::render) viewport: Option<&'a Viewport>,
    /// Its place among the open worlds, and its name, unless that is not open.
    pub(in crate::render) world: Option<(usize, &'a str)>,
    pub(in crate::render) shot: Option<(Lens, Affine3A)>,
    /// Of the picture that is drawn, before it is fitted to `rect`.
    pub(in crate::render) size: UVec2,
    /// That picture's pixels for each logical one.
    pub(in crate::render) scale_factor: f32,
    /// With the bars.
    pub(super) area: PixelRect,
    pub(super) rect: PixelRect,
    /// What it shows within.
    pub(super) clip: PixelRect,
    pub(super) opacity: f32,
}

/// Where a point of the window leads.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Aim<'a> {
    /// What shows there.
    pub pane: &'a Pane<'a>,
    /// The point in that, from (0, 0) at top left to (1, 1) at bottom right.
    pub share: Vec2,
    /// From the camera through the point, in the pane's [world](Pane::world).
    pub ray: Ray,
    /// In a [2D](Pane::is_2d) pane, the point of the world that shows there. The ray runs along -Z
    /// through it.
    pub position_2d: Option<Vec2>,
}

impl Aim<'_> {
    /// As opposed to outside the pane, or on its camera's bars.
    pub(super) fn is_on_picture(&self) -> bool {
        let whole = PixelRect::of_size(self.pane.size);
        let shown = self.pane.viewpoint_2d().map_or(whole, |it| it.rect());
        let [min, max] = [shown.min, shown.max].map(|it| it.as_vec2() / whole.max.as_vec2());
        self.share.cmpge(min).all() && self.share.cmplt(max).all()
    }
}

impl<'a> Pane<'a> {
    /// The node with the [`Viewport`]. The window's own view has none.
    pub fn node(&self) -> Option<Entity> {
        self.key.last().map(|&(_, node)| node)
    }

    /// The name of the world that it shows, unless that is not open.
    pub fn world(&self) -> Option<&'a str> {
        self.world.map(|(_, name)| name)
    }

    /// Where its picture lies, without any bars.
    pub fn rect(&self) -> PixelRect {
        self.rect
    }

    /// Whether it looks through a [`Camera2d`].
    pub fn is_2d(&self) -> bool {
        self.camera_2d().is_some()
    }

    /// Its camera, if that is a 2D one.
    pub fn camera_2d(&self) -> Option<&Camera2d> {
        if let Some((Lens::Flat(camera), _)) = &self.shot { Some(camera) } else { None }
    }

    /// What its camera sees, if it has one. For a 2D camera that is an orthographic view along -Z.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        match self.shot.as_ref().filter(|_| !self.rect.is_empty())? {
            (Lens::Solid(camera), pose) => {
                Some(Viewpoint::new(camera, *pose, self.size.x as f32 / self.size.y as f32))
            }
            (Lens::Flat(_), _) => self.viewpoint_2d().map(Viewpoint::from),
        }
    }

    /// What its 2D camera sees. The pixels of that are those of the pane's own picture;
    /// [`aim`](Self::aim) and [`project`](Self::project) have the window's.
    pub fn viewpoint_2d(&self) -> Option<Viewpoint2d> {
        let (_, pose) = self.shot.as_ref().filter(|_| !self.rect.is_empty())?;
        let pose = Place::from(*pose).transform;
        Some(Viewpoint2d::new(self.camera_2d()?, pose, self.size, self.scale_factor))
    }

    /// The render sets that it draws.
    pub(crate) fn sets(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let named = self.viewport.into_iter().flat_map(|it| &it.sets).map(String::as_str);
        named.chain(self.viewport.is_none().then_some(MAIN_SET))
    }

    /// The ray through a point, which may lie outside it, as one that is dragged does.
    pub fn aim(&self, point: Vec2) -> Option<Aim<'_>> {
        let share = (point - self.rect.min.as_vec2()) / self.rect.size().as_vec2();
        let position_2d = self.viewpoint_2d().map(|it| it.to_world(share * self.size.as_vec2()));
        Some(Aim { pane: self, share, ray: self.viewpoint()?.ray(share), position_2d })
    }

    /// The point at which a position in its world is drawn, which may lie outside it. One that is
    /// not ahead of a 3D camera has none.
    pub fn project(&self, position: Vec3) -> Option<Vec2> {
        let viewpoint = self.viewpoint()?;
        let relative = position - viewpoint.eye();
        let clip = viewpoint.clip_from_relative() * relative.extend(1.0);
        let share = Vec2::new(clip.x, clip.y) / clip.w * Vec2::new(0.5, -0.5) + 0.5;
        (relative.dot(viewpoint.forward()) > 0.0 || self.is_2d())
            .then(|| self.rect.min.as_vec2() + share * self.rect.size().as_vec2())
    }

    /// Whether the pointer stops at it there.
    pub(super) fn stops(&self, point: Vec2) -> bool {
        let holds = |rect: PixelRect| {
            point.cmpge(rect.min.as_vec2()).all() && point.cmplt(rect.max.as_vec2()).all()
        };
        let is_blank = self.shot.is_none() && self.is_see_through();
        self.viewport.is_none_or(|it| it.pickable)
            && self.opacity > 0.0
            && holds(self.clip)
            && ((holds(self.rect) && !is_blank) || self.bars().any(|(_, bar)| holds(bar)))
    }

    /// Whether none of its picture would show, under these later panes.
    pub(in crate::render) fn is_hidden(&self, above: &[Self]) -> bool {
        let seen = self.rect.intersection(self.clip);
        let covers = |it: &Self| {
            let has_solid_bars = it.bars().next().is_some_and(|(color, _)| color.a >= 1.0);
            let solid = if has_solid_bars { it.area } else { it.rect };
            it.opacity >= 1.0
                && !it.is_see_through()
                && seen.intersection(solid).intersection(it.clip) == seen
        };
        seen.is_empty() || self.opacity <= 0.0 || above.iter().any(covers)
    }

    /// Its bars and its picture, or black if it has none.
    pub(in crate::render) fn layers(
        &self,
        picture: Option<Texture>,
    ) -> impl Iterator<Item = Layer> {
        let own = match picture {
            Some(picture) => {
                let mut layer = Layer::picture(picture, self.rect);
                layer.see_through = self.is_see_through();
                layer.pixelated = self.viewport.is_some_and(|it| it.pixelated);
                Some(layer)
            }
            None => (!self.is_see_through()).then(|| Layer::fill(Color::BLACK, self.rect)),
        };
        self.bars().map(|(color, bar)| Layer::fill(color, bar)).chain(own).map(|mut layer| {
            layer.color.a *= self.opacity;
            layer.clip = self.clip;
            layer
        })
    }

    fn is_see_through(&self) -> bool {
        self.viewport.is_some_and(|it| it.see_through)
    }

    fn bars(&self) -> impl Iterator<Item = (Color, PixelRect)> {
        self.viewport.map(|it| it.resize).unwrap_or_default().bars(self.area, self.rect)
    }
}
