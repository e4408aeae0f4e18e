/// Calls a macro with `A 0 B 1 ...` for each length of tuple up to 16.
macro_rules! for_each_tuple {
    ($each:ident) => {
        for_each_tuple!($each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15);
    };
    ($each:ident [$($done:tt)*] $($name:ident $index:tt $($rest:tt)*)?) => {
        $each!($($done)*);
        for_each_tuple!(@next $each [$($done)*] $($name $index $($rest)*)?);
    };
    (@next $each:ident [$($done:tt)*]) => {};
    (@next $each:ident [$($done:tt)*] $name:ident $index:tt $($rest:tt)*) => {
        for_each_tuple!($each [$($done)* $name $index] $($rest)*);
    };
}
