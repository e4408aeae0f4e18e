use std::collections::HashMap;

use windback_ids::Entity;
use windback_reflect::{Reflect, Scalar, Variant, View};

use super::{MAX_DEPTH, tag, write_bytes, write_number};
use crate::SaveError;

/// Writes values. The names of a struct's fields are written once, apart, as its *layout*.
#[derive(Default)]
pub(in crate::save) struct Packer {
    /// By the address of the table. One table may have several, so this is only a short cut.
    by_address: HashMap<usize, usize>,
    by_content: HashMap<Vec<u8>, usize>,
    /// The layouts that have not been taken yet.
    fresh: Vec<u8>,
}

impl Packer {
    pub(in crate::save) fn pack(
        &mut self,
        value: &dyn Reflect,
        out: &mut Vec<u8>,
    ) -> Result<(), SaveError> {
        self.value(value, out, 0).ok_or_else(|| {
            SaveError::limit(format_args!(
                "a {} is nested more than {MAX_DEPTH} deep",
                value.info().name
            ))
        })
    }

    pub(in crate::save) fn entity(entity: Entity, out: &mut Vec<u8>) {
        write_number(out, entity.index().into());
        write_number(out, entity.generation().get().into());
    }

    /// Writes the layouts that are new since the last call.
    pub(in crate::save) fn flush_layouts(&mut self, out: &mut Vec<u8>) {
        write_bytes(out, &std::mem::take(&mut self.fresh));
    }

    fn value(&mut self, value: &dyn Reflect, out: &mut Vec<u8>, depth: usize) -> Option<()> {
        let below = (depth < MAX_DEPTH).then_some(depth + 1)?;
        match value.view() {
            View::Scalar(scalar) => Self::scalar(&scalar, out),
            View::Option(Some(inner)) => {
                out.push(tag::SOME);
                self.value(inner, out, below)?;
            }
            View::List(list) => {
                out.push(tag::LIST);
                write_number(out, list.count() as u128);
                (0..list.count())
                    .try_for_each(|index| self.value(list.item(index)?, out, below))?;
            }
            View::Map(map) => {
                out.push(tag::MAP);
                write_number(out, map.entries().count() as u128);
                for (name, item) in map.entries() {
                    write_bytes(out, name.as_bytes());
                    self.value(item, out, below)?;
                }
            }
            View::Record(record) => {
                let variant = value.info().variants().get(record.variant())?;
                out.push(tag::RECORD);
                write_number(out, self.layout(variant) as u128);
                (0..variant.fields.len())
                    .try_for_each(|index| self.value(record.field(index)?, out, below))?;
            }
            _ => out.push(tag::NONE),
        }
        Some(())
    }

    fn scalar(scalar: &Scalar<'_>, out: &mut Vec<u8>) {
        match *scalar {
            Scalar::Bool(value) => out.push(if value { tag::TRUE } else { tag::FALSE }),
            Scalar::Integer(value) => {
                out.push(tag::INTEGER);
                write_number(out, (value << 1 ^ value >> (i128::BITS - 1)).cast_unsigned());
            }
            Scalar::Single(value) => {
                out.push(tag::SINGLE);
                out.extend(value.to_le_bytes());
            }
            Scalar::Double(value) => {
                out.push(tag::DOUBLE);
                out.extend(value.to_le_bytes());
            }
            Scalar::Text(text) => {
                out.push(tag::TEXT);
                write_bytes(out, text.as_bytes());
            }
            Scalar::Node(node) => {
                out.push(tag::NODE);
                Self::entity(node, out);
            }
            Scalar::Resource(ref resource) => {
                out.push(tag::RESOURCE);
                write_bytes(out, resource.name().as_bytes());
            }
            _ => out.push(tag::NONE),
        }
    }

    fn layout(&mut self, variant: &'static Variant) -> usize {
        *self.by_address.entry(std::ptr::from_ref(variant).addr()).or_insert_with(|| {
            let (mut layout, next) = (Vec::new(), self.by_content.len());
            write_bytes(&mut layout, variant.name.as_bytes());
            write_number(&mut layout, variant.fields.len() as u128);
            variant.fields.iter().for_each(|field| write_bytes(&mut layout, field.name.as_bytes()));
            *self.by_content.entry(layout).or_insert_with_key(|layout| {
                self.fresh.extend(layout);
                next
            })
        })
    }
}
