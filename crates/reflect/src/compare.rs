//! Equality, copying and hashing by a value's reflected fields.

use std::hash::Hasher;

use crate::{Dynamic, List, Record, Reflect, Scalar, View, ViewMut};

pub(crate) fn fields(record: &dyn Record) -> impl Iterator<Item = &dyn Reflect> {
    (0..).map_while(|index| record.field(index))
}

pub(crate) fn items(list: &dyn List) -> impl Iterator<Item = &dyn Reflect> {
    (0..).map_while(|index| list.item(index))
}

/// Whether two values of one type have the same reflected fields. Numbers are compared by their bits.
pub fn equal(a: &dyn Reflect, b: &dyn Reflect) -> bool {
    match (a.view(), b.view()) {
        (View::Scalar(Scalar::Single(a)), View::Scalar(Scalar::Single(b))) => {
            a.to_bits() == b.to_bits()
        }
        (View::Scalar(Scalar::Double(a)), View::Scalar(Scalar::Double(b))) => {
            a.to_bits() == b.to_bits()
        }
        (View::Scalar(a), View::Scalar(b)) => a == b,
        (View::Option(Some(a)), View::Option(Some(b))) => equal(a, b),
        (View::Option(None), View::Option(None)) => true,
        (View::List(a), View::List(b)) => {
            a.count() == b.count() && items(a).zip(items(b)).all(|(a, b)| equal(a, b))
        }
        (View::Map(a), View::Map(b)) => {
            a.entries().count() == b.entries().count()
                && a.entries().zip(b.entries()).all(|(a, b)| a.0 == b.0 && equal(a.1, b.1))
        }
        (View::Record(a), View::Record(b)) => {
            a.variant() == b.variant() && fields(a).zip(fields(b)).all(|(a, b)| equal(a, b))
        }
        _ => false,
    }
}

/// A value of the same type with the same reflected fields. Skipped ones are at their default.
pub fn copy(value: &dyn Reflect) -> Box<dyn Reflect> {
    if let Some(dynamic) = value.downcast_ref::<Dynamic>() {
        return Box::new(dynamic.clone());
    }
    let mut copy = value.info().initial();
    assign(&mut *copy, value);
    copy
}

fn assign(to: &mut dyn Reflect, from: &dyn Reflect) {
    match (to.view_mut(), from.view()) {
        (ViewMut::Scalar(to), View::Scalar(from)) => _ = to.set(from),
        (ViewMut::Option(to), View::Option(None)) => to.clear(),
        (ViewMut::Option(to), View::Option(Some(from))) => assign(to.fill(), from),
        (ViewMut::List(to), View::List(from)) => {
            to.reset(from.count());
            for (index, from) in items(from).enumerate() {
                to.item_mut(index).into_iter().for_each(|to| assign(to, from));
            }
        }
        (ViewMut::Map(to), View::Map(from)) => {
            to.clear();
            from.entries().for_each(|(name, from)| assign(to.fill(name), from));
        }
        (ViewMut::Record(to), View::Record(from)) => {
            to.set_variant(from.variant());
            for (index, from) in fields(from).enumerate() {
                to.field_mut(index).into_iter().for_each(|to| assign(to, from));
            }
        }
        _ => {}
    }
}

/// Feeds a value's reflected fields to a hasher, the same on every platform. All NaNs are alike.
pub fn hash(value: &dyn Reflect, hasher: &mut dyn Hasher) {
    match value.view() {
        View::Scalar(Scalar::Bool(value)) => hasher.write_u64(value.into()),
        View::Scalar(Scalar::Integer(value)) => hasher.write_u64(value as u64),
        View::Scalar(Scalar::Single(value)) => hash_number(value.into(), hasher),
        View::Scalar(Scalar::Double(value)) => hash_number(value, hasher),
        View::Scalar(Scalar::Text(text)) => hasher.write(text.as_bytes()),
        View::Scalar(Scalar::Node(node)) => hasher.write_u64(node.to_bits()),
        View::Scalar(Scalar::Resource(resource)) => hasher.write(resource.name().as_bytes()),
        View::Option(inner) => {
            hasher.write_u64(inner.is_some().into());
            inner.into_iter().for_each(|inner| hash(inner, hasher));
        }
        View::List(list) => {
            hasher.write_u64(list.count() as u64);
            items(list).for_each(|item| hash(item, hasher));
        }
        View::Map(map) => {
            hasher.write_u64(map.entries().count() as u64);
            for (name, value) in map.entries() {
                hasher.write(name.as_bytes());
                hash(value, hasher);
            }
        }
        View::Record(record) => {
            hasher.write_u64(record.variant() as u64);
            fields(record).for_each(|field| hash(field, hasher));
        }
    }
}

fn hash_number(number: f64, hasher: &mut dyn Hasher) {
    hasher.write_u64(if number.is_nan() { u64::MAX } else { number.to_bits() });
}
