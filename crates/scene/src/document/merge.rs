//! Carries the difference between two versions of a value over to a third.

use windback_reflect::{Record, Reflect, Style, View, ViewMut, equal};

/// Changes in `live` the named fields in which `new` differs from `old`. A vector, a rotation, a
/// colour or a list changes as a whole, since half of one means nothing.
pub(super) fn merge(live: &mut dyn Reflect, old: &dyn Reflect, new: &dyn Reflect) {
    if equal(old, new) {
        return;
    }
    match (live.view(), old.view(), new.view()) {
        (View::Option(Some(_)), View::Option(Some(old)), View::Option(Some(new))) => {
            if let ViewMut::Option(live) = live.view_mut() {
                merge(live.fill(), old, new);
            }
        }
        (View::Record(now), View::Record(before), View::Record(after))
            if now.variant() == after.variant()
                && before.variant() == after.variant()
                && has_own_fields(new, after) =>
        {
            let ViewMut::Record(live) = live.view_mut() else { return };
            let pairs =
                (0..).map_while(|index| Some((index, before.field(index)?, after.field(index)?)));
            for (index, old, new) in pairs {
                live.field_mut(index).into_iter().for_each(|live| merge(live, old, new));
            }
        }
        _ => assign(live, new),
    }
}

fn has_own_fields(value: &dyn Reflect, record: &dyn Record) -> bool {
    let variant = value.info().variants().get(record.variant());
    variant.is_some_and(|it| it.style == Style::Named) && record.text().is_none()
}

fn assign(target: &mut dyn Reflect, value: &dyn Reflect) {
    match (target.view_mut(), value.view()) {
        (ViewMut::Scalar(target), View::Scalar(value)) => _ = target.set(value),
        (ViewMut::Option(target), View::Option(Some(value))) => assign(target.fill(), value),
        (ViewMut::Option(target), _) => target.clear(),
        (ViewMut::List(target), View::List(value)) => {
            target.reset(value.count());
            for (index, item) in (0..).map_while(|index| Some((index, value.item(index)?))) {
                target.item_mut(index).into_iter().for_each(|target| assign(target, item));
            }
        }
        (ViewMut::Map(target), View::Map(value)) => {
            target.clear();
            value.entries().for_each(|(name, item)| assign(target.fill(name), item));
        }
        (ViewMut::Record(target), View::Record(value)) => {
            if target.variant() != value.variant() {
                target.set_variant(value.variant());
            }
            for (index, field) in (0..).map_while(|index| Some((index, value.field(index)?))) {
                target.field_mut(index).into_iter().for_each(|target| assign(target, field));
            }
        }
        _ => {}
    }
}
