use std::collections::{BTreeMap, VecDeque};

use crate::{Kind, List, Map, Optional, Reflect, TypeInfo, View, ViewMut};

impl<T: Reflect> Reflect for Option<T> {
    reflect_as!(Option, "Option", Kind::Option(&T::type_info), None, |this| this
        .as_ref()
        .map(|value| value as _));
}

impl<T: Reflect> Optional for Option<T> {
    fn clear(&mut self) {
        *self = None;
    }

    fn fill(&mut self) -> &mut dyn Reflect {
        self.get_or_insert_with(T::initial)
    }
}

macro_rules! list {
    ([$($parameters:tt)*] $type:ty, $name:literal, |$count:pat_param| $fresh:expr) => {
        impl<$($parameters)*> Reflect for $type {
            reflect_as!(List, $name, Kind::List(&T::type_info), { let $count = 0; $fresh }, |this| this);
        }

        impl<$($parameters)*> List for $type {
            fn count(&self) -> usize {
                self.len()
            }

            fn item(&self, index: usize) -> Option<&dyn Reflect> {
                Some(self.get(index)?)
            }

            fn item_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
                Some(self.get_mut(index)?)
            }

            fn reset(&mut self, $count: usize) {
                *self = $fresh;
            }
        }
    };
}

list!([T: Reflect] Vec<T>, "Vec", |count| (0..count).map(|_| T::initial()).collect());
list!([T: Reflect] VecDeque<T>, "VecDeque", |count| (0..count).map(|_| T::initial()).collect());
list!([T: Reflect, const N: usize] [T; N], "Array", |_| std::array::from_fn(|_| T::initial()));

// There is none for `HashMap`, whose order would differ from one run of a game to the next.
impl<T: Reflect> Reflect for BTreeMap<String, T> {
    reflect_as!(Map, "Map", Kind::Map(&T::type_info), Self::new(), |this| this);
}

impl<T: Reflect> Map for BTreeMap<String, T> {
    fn entries(&self) -> Box<dyn Iterator<Item = (&str, &dyn Reflect)> + '_> {
        Box::new(self.iter().map(|(name, value)| (name.as_str(), value as _)))
    }

    fn fill(&mut self, name: &str) -> &mut dyn Reflect {
        self.entry(name.to_owned()).or_insert_with(T::initial)
    }

    fn remove(&mut self, name: &str) -> bool {
        Self::remove(self, name).is_some()
    }

    fn clear(&mut self) {
        Self::clear(self);
    }
}

/// Seen as its content.
impl<T: Reflect> Reflect for Box<T> {
    fn type_info() -> &'static TypeInfo {
        T::type_info()
    }

    fn initial() -> Self {
        Self::new(T::initial())
    }

    fn info(&self) -> &'static TypeInfo {
        T::type_info()
    }

    fn view(&self) -> View<'_> {
        T::view(self)
    }

    fn view_mut(&mut self) -> ViewMut<'_> {
        T::view_mut(self)
    }
}
