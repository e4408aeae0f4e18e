//! Hands themes and scales down the tree, and shapes text.

use std::collections::BTreeSet;
use std::mem::{replace, take};
use std::sync::Arc;

use windback_math::Vec2;

use crate::rect::{fraction, tame};
use crate::text::Typesetter;
use crate::theme::Sheet;
use crate::{ElementId, Ui, UiAssets, UiInput, Widget};

/// Layout recurses, so what lies deeper is hidden.
const DEEPEST: usize = 48;

/// What an element has from its own group and those that it is in.
#[derive(Clone)]
pub(crate) struct Inherited {
    pub(crate) sheet: Arc<Sheet>,
    /// Physical pixels for each logical one.
    pub(crate) scale: f32,
    pub(crate) opacity: f32,
    pub(crate) disabled: bool,
    pub(crate) input: UiInput,
    /// The element that made `input` a menu's.
    pub(crate) menu: Option<ElementId>,
}

impl PartialEq for Inherited {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            (Arc::as_ptr(&it.sheet), it.scale, it.opacity, it.disabled, it.input, it.menu)
        };
        key(self) == key(other)
    }
}

fn usable(scale: f32) -> f32 {
    tame(scale).clamp(0.05, 32.0)
}

impl Ui {
    pub(crate) fn inherited_at_top(&self) -> Inherited {
        Inherited {
            sheet: self.sheet.clone(),
            scale: usable(self.scale_factor),
            opacity: 1.0,
            disabled: false,
            input: UiInput::Pointer,
            menu: None,
        }
    }

    pub(crate) fn has_new_assets(&mut self, assets: &mut dyn UiAssets) -> bool {
        let mut any = false;
        for (name, held) in &mut self.images {
            let image = assets.image(name);
            any |= image.as_ref().map(Arc::as_ptr) != held.as_ref().map(Arc::as_ptr);
            *held = image;
        }
        for (name, held) in &mut self.sheets {
            let theme = assets.theme(name);
            if theme.as_ref().map(Arc::as_ptr) != held.as_ref().map(|it| Arc::as_ptr(&it.theme)) {
                (*held, any) = (theme.map(|theme| Arc::new(Sheet::new(theme))), true);
            }
        }
        any
    }

    pub(crate) fn restyle(&mut self, typesetter: &mut Typesetter, assets: &mut dyn UiAssets) {
        if take(&mut self.dirty.all_styles) {
            self.nodes.values_mut().for_each(|node| node.is_stale = true);
        }
        let top = self.inherited_at_top();
        for index in 0..self.roots.len() {
            self.restyle_from(self.roots[index], &top, 0, typesetter, assets);
        }
        if !(self.images.is_empty() && self.sheets.is_empty()) {
            let nodes = || self.nodes.values();
            let images: BTreeSet<_> = nodes().flat_map(|node| &node.images).collect();
            let themes: BTreeSet<_> = nodes().flat_map(|node| &node.element.group.theme).collect();
            self.images.retain(|name, _| images.contains(name));
            self.sheets.retain(|name, _| themes.contains(name));
        }
    }

    /// Returns whether its parent must be laid out again.
    fn restyle_from(
        &mut self,
        id: ElementId,
        above: &Inherited,
        depth: usize,
        typesetter: &mut Typesetter,
        assets: &mut dyn UiAssets,
    ) -> bool {
        let node = &mut self.nodes[id];
        if depth >= DEEPEST && !node.is_too_deep {
            tracing::warn!("an element lies within {DEEPEST} others, and so is not shown");
        }
        node.is_too_deep = depth >= DEEPEST;
        let is_hidden = node.is_hidden();
        let was_hidden = replace(&mut node.was_hidden, is_hidden);
        if is_hidden {
            // It stays stale, to be styled when it is next shown.
            node.is_stale = true;
            return !was_hidden;
        }
        let inherited = self.inherit(id, above, assets);
        let node = &mut self.nodes[id];
        let mut changed = take(&mut node.is_stale) || node.inherited != inherited;
        if changed {
            node.scroll *= inherited.scale / node.inherited.scale;
            node.inherited = inherited.clone();
            self.dress(id, typesetter, assets);
        }
        let children = take(&mut self.nodes[id].children);
        for &child in &children {
            changed |= self.restyle_from(child, &inherited, depth + 1, typesetter, assets);
        }
        if changed {
            let flows = |&child: &ElementId| {
                let child = &self.nodes[child];
                !child.is_hidden() && !child.is_anchored()
            };
            let flow: Vec<_> = children.iter().copied().filter(flows).collect();
            let holds_scroll = flow.iter().any(|&child| self.nodes[child].holds_scroll);
            let node = &mut self.nodes[id];
            node.holds_scroll = holds_scroll || node.element.widget.is_scroll_area();
            node.flow = flow;
            node.cache.clear();
        }
        self.nodes[id].children = children;
        changed
    }

    fn inherit(
        &mut self,
        id: ElementId,
        above: &Inherited,
        assets: &mut dyn UiAssets,
    ) -> Inherited {
        let element = &self.nodes[id].element;
        let group = &element.group;
        let sheet = group.theme.as_ref().and_then(|name| {
            let load = || assets.theme(name).map(|theme| Arc::new(Sheet::new(theme)));
            self.sheets.entry(name.clone()).or_insert_with(load).clone()
        });
        let fitted = group.design_size.map(|design| (self.size / design).min_element());
        Inherited {
            sheet: sheet.unwrap_or_else(|| above.sheet.clone()),
            scale: usable(fitted.unwrap_or(above.scale) * group.scale),
            opacity: above.opacity * fraction(group.opacity),
            disabled: above.disabled || group.disabled || element.widget.is_disabled(),
            input: group.input.unwrap_or(above.input),
            menu: match group.input {
                Some(UiInput::Menu | UiInput::Modal) => Some(id),
                Some(_) => None,
                None => above.menu,
            },
        }
    }

    fn dress(&mut self, id: ElementId, typesetter: &mut Typesetter, assets: &mut dyn UiAssets) {
        let node = &mut self.nodes[id];
        let widget = &node.element.widget;
        let (kind, name) = widget.styles();
        node.skin = node.inherited.sheet.skin(kind, name);
        node.shaped = widget.caption().map(|text| {
            let mut style = node.skin.text.clone();
            if let Widget::Label(label) = widget {
                style.size = label.size.unwrap_or(style.size);
                style.align = label.align.unwrap_or(style.align);
                style.markup = label.markup;
            }
            typesetter.shape(text, &style)
        });
        let own = match widget {
            Widget::Image(picture) => Some(&picture.image).filter(|it| !it.name().is_empty()),
            Widget::Panel(panel) => panel.image.as_ref(),
            _ => None,
        };
        let backdrop = (node.element.group.input == Some(UiInput::Modal))
            .then(|| node.inherited.sheet.skin("backdrop", ""));
        let looks = node.skin.looks().chain(backdrop.iter().flat_map(|skin| skin.looks()));
        node.images = own.into_iter().chain(looks.flat_map(|look| &look.image)).cloned().collect();
        node.images.dedup();
        for name in &node.images {
            self.images.entry(name.clone()).or_insert_with(|| assets.image(name));
        }
        let picture = own.and_then(|name| self.images[name].as_ref());
        node.image_size = picture.map(|it| Vec2::new(it.width() as f32, it.height() as f32));
    }
}
