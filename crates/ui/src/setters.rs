/// Gives a struct a chained setter for each of the named fields.
macro_rules! setters {
    ($owner:ty { $($setter:ident $field:ident: $value:ty,)* }) => {
        impl $owner {
            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
                #[must_use]
                pub fn $setter(mut self, $field: $value) -> Self {
                    self.$field = $field.into();
                    self
                }
            )*
        }
    };
}

pub(crate) use setters;
