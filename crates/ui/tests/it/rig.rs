//! A user interface with a player at it.

use std::collections::BTreeMap;
use std::sync::Arc;

use windback_content::Image;
use windback_ids::Ref;
use windback_input::{Key, MouseButton, PadButton, PadId, RawEvent, TouchPhase};
use windback_math::Vec2;
use windback_ui::text::Typesetter;
use windback_ui::*;

#[derive(Default)]
pub(crate) struct Library {
    pub(crate) images: BTreeMap<&'static str, Arc<Image>>,
    pub(crate) themes: BTreeMap<&'static str, Arc<Theme>>,
}

impl UiAssets for Library {
    fn image(&mut self, name: &Ref<Image>) -> Option<Arc<Image>> {
        self.images.get(name.name()).cloned()
    }

    fn theme(&mut self, name: &Ref<Theme>) -> Option<Arc<Theme>> {
        self.themes.get(name.name()).cloned()
    }
}

/// Its window is 1280 by 720.
#[derive(Default)]
pub(crate) struct Rig {
    pub(crate) ui: Ui,
    pub(crate) typesetter: Typesetter,
    pub(crate) library: Library,
}

pub(crate) fn sized(width: f32, height: f32) -> Layout {
    Layout::default().with_size(width, height)
}

impl Rig {
    pub(crate) fn wait(&mut self, seconds: f32) -> bool {
        self.ui.update(seconds, &mut self.typesetter, &mut self.library)
    }

    /// Left, top, width and height.
    pub(crate) fn rect(&mut self, id: ElementId) -> [f32; 4] {
        self.wait(0.0);
        let rect = self.ui.rect(id).unwrap();
        [rect.min.x, rect.min.y, rect.size().x, rect.size().y]
    }

    pub(crate) fn middle(&mut self, id: ElementId) -> Vec2 {
        self.wait(0.0);
        self.ui.rect(id).unwrap().center()
    }

    /// Sends an event between two updates, and says whether it was used.
    pub(crate) fn send(&mut self, event: RawEvent) -> bool {
        self.wait(0.0);
        let used = self.ui.input(&event, &mut self.typesetter);
        self.wait(0.0);
        used
    }

    pub(crate) fn point(&mut self, position: impl Into<Vec2>) {
        assert!(!self.send(RawEvent::CursorMoved { position: position.into() }));
    }

    pub(crate) fn left(&mut self, pressed: bool) -> bool {
        self.send(RawEvent::MouseButton { button: MouseButton::Left, pressed })
    }

    pub(crate) fn click_at(&mut self, position: impl Into<Vec2>) -> bool {
        self.point(position);
        let used = self.left(true);
        assert_eq!(self.left(false), used, "a release goes where its press did");
        used
    }

    pub(crate) fn click(&mut self, id: ElementId) -> bool {
        let middle = self.middle(id);
        self.click_at(middle)
    }

    pub(crate) fn touch(&mut self, phase: TouchPhase, position: impl Into<Vec2>) -> bool {
        self.send(RawEvent::Touch { finger: 7, phase, position: position.into() })
    }

    pub(crate) fn key(&mut self, key: Key, pressed: bool) -> bool {
        self.send(RawEvent::Key { key, pressed })
    }

    pub(crate) fn tap(&mut self, key: Key) -> bool {
        let used = self.key(key, true);
        self.key(key, false);
        used
    }

    pub(crate) fn pad(&mut self, button: PadButton) -> bool {
        [1.0, 0.0].map(|value| self.send(RawEvent::PadButton { pad: PadId(0), button, value }))[0]
    }

    pub(crate) fn write(&mut self, text: &str) -> bool {
        self.send(RawEvent::Text { text: text.into() })
    }

    /// All that has been done but for moves of the focus.
    pub(crate) fn done(&mut self) -> Vec<(ElementId, Gesture)> {
        let events = self.ui.take_events().into_iter().map(|it| (it.element, it.gesture));
        events.filter(|it| it.1 != Gesture::Focused).collect()
    }

    pub(crate) fn menu(&mut self, input: UiInput, layout: Layout) -> ElementId {
        self.ui.add(None, Element::from(layout).with_group(input))
    }

    /// The colour at a pixel's middle over black, with white for any image.
    pub(crate) fn pixel(&mut self, x: u32, y: u32) -> [u8; 3] {
        self.wait(0.0);
        // Off the diagonals, where two triangles would both claim it.
        let at = Vec2::new(x as f32 + 0.5003, y as f32 + 0.5001);
        let (list, mut sum) = (self.ui.draw_list(), [0.0_f32; 3]);
        for batch in list.batches() {
            if batch.brush.clip.is_some_and(|(min, max)| !Rect { min, max }.contains(at)) {
                continue;
            }
            let indices = &list.indices()[batch.indices.start as usize..batch.indices.end as usize];
            for triangle in indices.chunks(3) {
                let corners = [0, 1, 2].map(|i| list.vertices()[triangle[i] as usize]);
                let [a, b, c] = corners.map(|it| Vec2::from(it.position) - at);
                let areas = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
                let weights = areas.map(|area| area / areas.iter().sum::<f32>());
                if weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
                    let channel = |i: usize| -> f32 {
                        corners.iter().zip(weights).map(|(it, w)| f32::from(it.color[i]) * w).sum()
                    };
                    let alpha = channel(3) / 255.0;
                    sum = [0, 1, 2].map(|i| sum[i] * (1.0 - alpha) + channel(i) * alpha);
                }
            }
        }
        sum.map(|it| it.round() as u8)
    }
}
