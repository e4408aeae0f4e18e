//! Typed lists in buffers: interleaved, sparse, or normalised.

use std::fmt::Display;
use std::rc::Rc;

use gltf_json::accessor::{ComponentType, Type};
use gltf_json::buffer::View;
use gltf_json::{Accessor, Index};

use super::buffer::range;
use super::{Importer, Result, item, known};

const MAX_COUNT: u64 = 50_000_000;

/// With no buffer view, nothing in the file stands behind a count.
const MAX_UNBACKED_COUNT: u64 = 4_000_000;

/// An accessor's numbers.
pub(super) struct Floats {
    /// How many make an element.
    pub(super) width: usize,
    /// All are finite.
    pub(super) values: Vec<f32>,
    /// The first element that was not, and has been given zeros.
    pub(super) first_broken: Option<usize>,
}

impl Floats {
    pub(super) fn count(&self) -> usize {
        self.values.len() / self.width
    }

    /// Numbers that the element lacks are 1, as an alpha is.
    pub(super) fn get<const N: usize>(&self, element: usize) -> [f32; N] {
        let values = &self.values[element * self.width..][..self.width];
        std::array::from_fn(|index| values.get(index).copied().unwrap_or(1.0))
    }

    pub(super) fn all<const N: usize, T>(&self, make: fn([f32; N]) -> T) -> Vec<T> {
        (0..self.count()).map(|element| make(self.get(element))).collect()
    }
}

/// An accessor that has the type that is wanted of it.
struct Layout<'a> {
    accessor: &'a Accessor,
    /// Its own JSON path.
    at: String,
    component: ComponentType,
    width: usize,
}

impl Importer<'_> {
    /// Numbers that must be finite. `at` is what names the accessor.
    pub(super) fn floats(
        &self,
        index: Index<Accessor>,
        types: &[Type],
        at: impl Display,
    ) -> Result<Rc<Floats>> {
        let floats = self.mended_floats(index, types, &at)?;
        match floats.first_broken {
            Some(element) => {
                Err(format!("{at}: element {element} of accessors[{index}] is not a finite number"))
            }
            None => Ok(floats),
        }
    }

    pub(super) fn mended_floats(
        &self,
        index: Index<Accessor>,
        types: &[Type],
        at: impl Display,
    ) -> Result<Rc<Floats>> {
        let layout = self.layout(index, types, &at)?;
        if let Some(floats) = self.floats.borrow().get(&index.value()) {
            return Ok(floats.clone());
        }
        let (component, is_normalized) = (layout.component, layout.accessor.normalized);
        let values = self.read(&layout, |bytes| float(bytes, component, is_normalized));
        let mut values = values.map_err(|cause| format!("{at}: {cause}"))?;
        let first_broken = values.iter().position(|it| !it.is_finite()).map(|it| it / layout.width);
        values.iter_mut().filter(|it| !it.is_finite()).for_each(|it| *it = 0.0);
        let floats = Rc::new(Floats { width: layout.width, values, first_broken });
        self.floats.borrow_mut().insert(index.value(), floats.clone());
        Ok(floats)
    }

    pub(super) fn indices(&self, index: Index<Accessor>, at: impl Display) -> Result<Vec<u32>> {
        let layout = self.layout(index, &[Type::Scalar], &at)?;
        check_unsigned(layout.component, format_args!("{at}: {}.componentType", layout.at))?;
        self.read(&layout, unsigned).map_err(|cause| format!("{at}: {cause}"))
    }

    fn layout(
        &self,
        index: Index<Accessor>,
        types: &[Type],
        by: impl Display,
    ) -> Result<Layout<'_>> {
        let accessor = item(&self.root.accessors, "accessors", index, &by)?;
        let at = format!("accessors[{index}]");
        let found = known(&accessor.type_, format_args!("{by}: {at}.type"))?;
        if !types.contains(&found) {
            let name = |it: &Type| format!("{it:?}").to_uppercase();
            let wanted = types.iter().map(name).collect::<Vec<_>>().join(" or ");
            return Err(format!("{by}: {at} is {}, and must be {wanted}", name(&found)));
        }
        let component = known(&accessor.component_type, format_args!("{by}: {at}.componentType"))?;
        Ok(Layout { accessor, at, component: component.0, width: found.multiplicity() })
    }

    fn read<T: Copy + Default>(
        &self,
        layout: &Layout<'_>,
        number: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<T>> {
        let Layout { accessor, at, component, width } = layout;
        let (count, size) = (accessor.count.0, component.size());
        let limit = if accessor.buffer_view.is_some() { MAX_COUNT } else { MAX_UNBACKED_COUNT };
        if count > limit {
            return Err(format!("{at}.count: {count} is over the limit of {limit} elements"));
        }
        let start = accessor.byte_offset.map_or(0, |offset| offset.0);
        let dense =
            accessor.buffer_view.map(|it| self.elements(it, start, count, size * width, at));
        let dense = dense.transpose()?;
        self.spend(count * (width * size_of::<T>()) as u64, at)?;
        let mut values = vec![T::default(); count as usize * width];
        let fill = |values: &mut [T], element: &[u8]| {
            values.iter_mut().zip(element.chunks(size)).for_each(|(it, bytes)| *it = number(bytes));
        };
        let dense = values.chunks_mut(*width).zip(dense.into_iter().flatten());
        dense.for_each(|(values, element)| fill(values, element));

        let Some(sparse) = &accessor.sparse else { return Ok(values) };
        let (at, changed) = (format!("{at}.sparse"), sparse.count.0);
        if changed > count {
            return Err(format!("{at}.count: it changes {changed} elements of {count}"));
        }
        let (places, news) = (&sparse.indices, &sparse.values);
        let (places_at, news_at) = (format!("{at}.indices"), format!("{at}.values"));
        let kind = known(&places.component_type, format_args!("{places_at}.componentType"))?.0;
        check_unsigned(kind, format_args!("{places_at}.componentType"))?;
        let (view, start) = (places.buffer_view, places.byte_offset.0);
        let places = self.elements(view, start, changed, kind.size(), &places_at)?;
        let (view, start) = (news.buffer_view, news.byte_offset.0);
        let news = self.elements(view, start, changed, size * width, &news_at)?;
        for (place, element) in places.map(unsigned).zip(news) {
            if u64::from(place) >= count {
                return Err(format!(
                    "{places_at}: it names element {place}, and there are {count}"
                ));
            }
            fill(&mut values[place as usize * width..][..*width], element);
        }
        Ok(values)
    }

    /// `count` runs of `size` bytes in a view.
    fn elements(
        &self,
        view: Index<View>,
        start: u64,
        count: u64,
        size: usize,
        at: &str,
    ) -> Result<impl Iterator<Item = &[u8]> + use<'_>> {
        let (bytes, stride) = self.view(view, format_args!("{at}.bufferView"))?;
        let stride = if stride == 0 { size } else { stride };
        if stride < size {
            return Err(format!(
                "bufferViews[{view}].byteStride: {stride} is less than the {size} bytes of an \
                 element of {at}"
            ));
        }
        let length = count
            .checked_sub(1)
            .map_or(0, |steps| steps.saturating_mul(stride as u64).saturating_add(size as u64));
        let run = range(bytes, start, length).ok_or_else(|| {
            format!(
                "{at}: {count} elements from byte {start} do not fit in bufferViews[{view}], which \
                 has {} bytes",
                bytes.len()
            )
        })?;
        Ok(run.chunks(stride).map(move |element| &element[..size]))
    }
}

fn check_unsigned(component: ComponentType, at: impl Display) -> Result {
    match component {
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => Ok(()),
        _ => Err(format!("{at}: indices must be unsigned integers")),
    }
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte))
}

fn float(bytes: &[u8], component: ComponentType, is_normalized: bool) -> f32 {
    let bits = unsigned(bytes);
    let (value, most) = match component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), 127.0),
        ComponentType::U8 => (bits as f32, 255.0),
        ComponentType::I16 => (f32::from(bits as i16), 32_767.0),
        ComponentType::U16 => (bits as f32, 65_535.0),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if is_normalized { (value / most).max(-1.0) } else { value }
}
