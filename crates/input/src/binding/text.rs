//! A binding as a file spells it.

use std::fmt;

use windback_math::Vec3;

use crate::{Binding, Button, Region, Source, Trigger};

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (options, buttons) = (self.options(), self.source.buttons());
        let named = Source::NAMED.iter().find(|(_, source)| *source == self.source);
        let (kind, mut fields) = match (named, self.source) {
            (Some(&(name, _)), _) => (name, Vec::new()),
            (_, Source::Button(button)) if options.is_empty() && button != Button::None => {
                (button.name(), Vec::new())
            }
            (_, Source::Finger(index)) => ("Finger", vec![format!("index: {index}")]),
            _ => {
                let (kind, names, _) = Source::COMPOSED[self.source.axes()];
                (kind, names.iter().zip(buttons).map(|(it, by)| format!("{it}: {by}")).collect())
            }
        };
        fields.extend(options);
        if fields.is_empty() { f.pad(kind) } else { f.pad(&format!("{kind}({})", list(fields))) }
    }
}

impl Binding {
    /// Those that are not at their defaults.
    fn options(&self) -> Vec<String> {
        let scale = &self.scale.to_array()[..self.source.axes().max(1)];
        let options = [
            self.dead_zone.map(|it| {
                let kind = if it.axial { "Axial" } else { "Radial" };
                format!("dead_zone: {kind}(inner: {}, outer: {})", it.inner, it.outer)
            }),
            self.normalize.then(|| "normalize: true".into()),
            (self.curve != 1.0).then(|| format!("curve: {}", self.curve)),
            self.threshold.map(|threshold| format!("threshold: {threshold}")),
            match scale {
                _ if self.scale == Vec3::ONE => None,
                [_, _, ..] if self.scale != Vec3::splat(scale[0]) => {
                    Some(format!("scale: ({})", list(scale)))
                }
                _ => Some(format!("scale: {}", scale[0])),
            },
            (self.trigger != Trigger::Down).then(|| format!("trigger: {:?}", self.trigger)),
            (!self.hold.is_empty()).then(|| format!("hold: [{}]", list(&self.hold))),
            self.mask.then(|| "mask: true".into()),
            self.player.map(|player| format!("player: {player}")),
            (self.region != Region::WHOLE)
                .then(|| format!("region: ({})", list(self.region.edges()))),
            self.always.then(|| "always: true".into()),
        ];
        options.into_iter().flatten().collect()
    }
}
