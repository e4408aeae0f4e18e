//! Flat things, stated one by one, which a 2D camera sorts, culls and batches.

mod camera;
mod gather;
mod outlines;
mod paint;
mod place;
mod sprite;
mod stamp;
mod tessellate;
pub(crate) mod tiles;
mod view;

use std::collections::HashMap;
use std::sync::Arc;

use windback_content::{DrawList, Image, Sampling};
use windback_math::{Affine2, Color, Shape2d, UVec2, Vec2};

use crate::Lines;
use crate::flat::quad::{self, Quad};
use crate::gpu::Identity;
pub use camera::{Camera2d, Framing, Viewpoint2d};
use outlines::{Outline, Outlines};
pub use paint::{Blending, LineCap, LineJoin, Paint, Stroke};
pub use place::Place;
pub use sprite::{CanvasImage, CanvasSprite};
pub use stamp::Stamp;
pub use tiles::{SheetTile, TileSheet};
pub use view::CanvasView;

/// What a 2D picture shows. State each thing and its [`Place`], in any order.
///
/// It is plain data, and keeps what was stated until it is [cleared](Self::clear). Any number of
/// [views](CanvasView) can draw it, and one that finds it unchanged does next to no work.
///
/// ```
/// use windback_math::{Color, Shape2d, UVec2, Vec2};
/// use windback_render::{Canvas, CanvasView, Paint, Place, Renderer, Stroke, Target};
///
/// let mut canvas = Canvas::new();
/// let paint = Paint::fill(Color::rgb(1.0, 0.3, 0.0)).with_stroke(Stroke::pixels(Color::WHITE, 2.0));
/// for x in [-2.0, 0.0, 2.0] {
///     canvas.shape(&Shape2d::Circle { radius: 0.5 }, &paint, Place::at(Vec2::X * x));
/// }
///
/// let mut renderer = Renderer::new(windback_rhi::Device::recording().0)?;
/// let target = Target::Offscreen(UVec2::new(640, 360));
/// let stats = renderer.render_canvas(&mut canvas, &mut CanvasView::default(), target)?;
/// assert_eq!(stats.draw_calls, 1);
/// # Ok::<(), windback_render::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Canvas {
    /// Drawn over everything, as seen along Z. [`clear`](Self::clear) leaves them.
    pub lines: Lines,
    items: Vec<Item>,
    is_out_of_order: bool,
    quads: Vec<Quad>,
    figures: Vec<(Figure, Affine2)>,
    images: Vec<Arc<Image>>,
    /// By address, from 1.
    image_numbers: HashMap<usize, u32>,
    outlines: Outlines,
    identity: Identity,
    /// With the number of items, this tells whether anything has changed.
    clears: u64,
}

#[derive(Clone, Copy, Debug)]
struct Item {
    order: u64,
    /// Among the quads, or else the figures.
    index: u32,
    layer: i16,
    is_quad: bool,
}

/// What takes more than one quad.
#[derive(Debug)]
enum Figure {
    Outline(Arc<Outline>, Paint),
    /// With the flags of its image.
    Tiles(TileSheet, u32, Color),
    List(Arc<DrawList>),
}

impl Item {
    #[inline]
    fn key(&self) -> (i16, u64) {
        (self.layer, self.order)
    }
}

impl Canvas {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets all that was stated, and every [`CanvasImage`]. What is stated again is neither
    /// uploaded nor tessellated again.
    pub fn clear(&mut self) {
        self.items.clear();
        self.quads.clear();
        self.figures.clear();
        self.images.clear();
        self.image_numbers.clear();
        self.outlines.sweep();
        self.is_out_of_order = false;
        self.clears += 1;
    }

    /// How many things have been stated. The fill and the stroke of a rectangle or a circle are two.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether nothing has been stated.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Readies an image for sprites and tiles. It is told from others by its address, and stays on
    /// the GPU for as long as it lives. A [distance field](Sampling::Distance) is for lists alone,
    /// and is read as a smooth image here.
    pub fn image(&mut self, image: &Arc<Image>, sampling: Sampling) -> CanvasImage {
        let number = *self.image_numbers.entry(Arc::as_ptr(image).addr()).or_insert_with(|| {
            self.images.push(image.clone());
            self.images.len() as u32
        });
        let sharp = if sampling == Sampling::Pixelated { quad::PIXELATED } else { 0 };
        let size = UVec2::new(image.width(), image.height());
        CanvasImage { flags: number << quad::IMAGE_SHIFT | sharp, size }
    }

    /// States a sprite. Those of one image that are drawn in a row share a draw call, with any
    /// rectangles and circles among them.
    #[inline]
    pub fn sprite(&mut self, sprite: &CanvasSprite, place: Place) {
        self.stamp(&sprite.into(), sprite.image, place);
    }

    /// States a shape. A rectangle or a circle costs what a sprite does. A polygon or a path is
    /// tessellated when it is first seen, and again when its size on the screen has changed by some percent.
    pub fn shape(&mut self, shape: &Shape2d, paint: &Paint, place: Place) {
        let stroke = paint.stroke.filter(|it| it.width > 0.0 && it.width.is_finite());
        let (half, radius) = match *shape {
            Shape2d::Rectangle { size } => (size.abs() / 2.0, 0.0),
            Shape2d::RoundedRectangle { size, radius } => (size.abs() / 2.0, radius.abs()),
            Shape2d::Circle { radius } => (Vec2::splat(radius.abs()), radius.abs()),
            _ => {
                if let Some(outline) = self.outlines.share(shape) {
                    self.figure(Figure::Outline(outline, Paint { stroke, ..*paint }), &place);
                }
                return;
            }
        };
        let quad = |color, width, flags| Quad {
            color: quad::premultiplied(color, paint.blending),
            flags,
            ..Quad::shape(place.transform, half, radius, width)
        };
        if let Some(color) = paint.fill {
            self.quad(quad(color, 0.0, quad::SHAPE), &place);
        }
        if let Some(Stroke { color, width, in_pixels, join, .. }) = stroke {
            let join = match join {
                LineJoin::Miter => 0,
                LineJoin::Round => quad::ROUND,
                LineJoin::Bevel => quad::BEVEL,
            };
            let unit = if in_pixels { quad::IN_PIXELS } else { 0 };
            self.quad(quad(color, width, quad::SHAPE | join | unit), &place);
        }
    }

    /// States a sheet of tiles as it is now, each one unit square. It takes no time, however large.
    pub fn tiles(&mut self, sheet: &TileSheet, image: CanvasImage, tint: Color, place: Place) {
        self.figure(Figure::Tiles(sheet.clone(), image.flags, tint), &place);
    }

    /// States a list of triangles, such as text, with Y up.
    pub fn list(&mut self, list: &Arc<DrawList>, place: Place) {
        self.figure(Figure::List(list.clone()), &place);
    }

    #[inline]
    fn quad(&mut self, quad: Quad, place: &Place) {
        self.item(self.quads.len(), true, place);
        self.quads.push(quad);
    }

    fn figure(&mut self, figure: Figure, place: &Place) {
        self.item(self.figures.len(), false, place);
        self.figures.push((figure, place.transform));
    }

    #[inline]
    fn item(&mut self, index: usize, is_quad: bool, place: &Place) {
        let item = Item {
            order: place.order_in_layer(),
            index: index as u32,
            layer: place.layer,
            is_quad,
        };
        self.is_out_of_order |= self.items.last().is_some_and(|last| last.key() > item.key());
        self.items.push(item);
    }

    fn sort(&mut self) {
        if std::mem::take(&mut self.is_out_of_order) {
            self.items.sort_by_key(Item::key);
        }
    }

    /// The image that some flags name. White has none.
    fn image_of(&self, flags: u32) -> Option<&Arc<Image>> {
        self.images.get(((flags >> quad::IMAGE_SHIFT) as usize).checked_sub(1)?)
    }
}
