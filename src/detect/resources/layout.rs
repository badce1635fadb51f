//! Declares the structs that shaders have too, so that a test can compare their layouts.

/// A struct's name, and the name and offset of each field that shaders read.
#[cfg(test)]
pub(crate) type Layout = (&'static str, &'static [(&'static str, usize)]);

/// Each struct is plain data in C's layout. For tests, `LAYOUTS` describes them all.
macro_rules! shared {
    ($($(#[$about:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $kind:ty,)* })*) => {
        $(
            $(#[$about])*
            #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub(crate) struct $name {
                $($(#[$doc])* pub $field: $kind,)*
            }
        )*

        #[cfg(test)]
        pub(super) const LAYOUTS: &[super::layout::Layout] = &[$(
            (stringify!($name), &[$((stringify!($field), std::mem::offset_of!($name, $field))),*])
        ),*];
    };
}
pub(super) use shared;
