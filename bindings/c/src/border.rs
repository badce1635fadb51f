//! Reads what C points at, and writes there. Every raw pointer is checked here and nowhere else.
//!
//! A struct that may grow crosses with its size. Only that many bytes are read or written, and the
//! fields that an older caller lacks keep their defaults.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Call, Failure, OcclideStatus};

fn null(name: &str) -> Failure {
    OcclideStatus::NullPointer.because(format!("{name} is null"))
}

pub fn invalid(message: impl Into<String>) -> Failure {
    OcclideStatus::Invalid.because(message)
}

pub fn needed<T>(pointer: Option<T>, name: &str) -> Call<T> {
    pointer.ok_or_else(|| null(name))
}

/// Makes sure of the output first, so that nothing is made that could not be handed over.
pub fn give<T>(
    out: Option<&mut MaybeUninit<T>>,
    name: &str,
    make: impl FnOnce() -> Call<T>,
) -> Call {
    needed(out, name)?.write(make()?);
    Ok(())
}

pub fn item<'a, T>(items: &'a [T], index: u32, what: &str) -> Call<&'a T> {
    let count = items.len();
    (items.get(index as usize))
        .ok_or_else(|| invalid(format!("there is no {what} {index}, of {count}")))
}

/// # Safety
/// The pointer is null, or to a text that ends in a zero.
pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Call<&'a str> {
    // SAFETY: as the caller vouches.
    needed(unsafe { optional_text(pointer, name) }?, name)
}

/// # Safety
/// As for [`text`].
pub unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Call<Option<&'a str>> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    (text.transpose()).map_err(|_| invalid(format!("{name} is not UTF-8")))
}

fn check_array<T>(first: *const T, count: usize, name: &str) -> Call {
    if first.is_null() {
        Err(null(name))
    } else if !first.is_aligned() {
        Err(invalid(format!("{name} is not aligned for its type")))
    } else if std::alloc::Layout::array::<T>(count).is_err() {
        Err(invalid(format!("{name} cannot have {count} items")))
    } else {
        Ok(())
    }
}

/// # Safety
/// The pointer is null, or to `count` items. Without items it may be anything.
pub unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Call<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(first, count, name)?;
    // SAFETY: it has been checked, and the caller vouches for the items.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// Fills an array that must have room for exactly these values.
///
/// # Safety
/// The pointer is null, or to room for `count` items.
pub unsafe fn fill<T: Copy>(first: *mut T, count: u32, values: &[T], name: &str) -> Call {
    let wanted = values.len();
    if count as usize != wanted {
        return Err(invalid(format!(
            "{name} has room for {count}, and there are {wanted}"
        )));
    }
    if wanted > 0 {
        check_array(first, wanted, name)?;
        // SAFETY: it has been checked, and the caller vouches for the room.
        unsafe { first.copy_from_nonoverlapping(values.as_ptr(), wanted) };
    }
    Ok(())
}

/// A plain C struct to which later versions may add fields, at its end.
pub trait Growable: Copy {
    const NAME: &str;
    /// Its size in the first version that had it.
    const FIRST_SIZE: usize;

    fn check_size(size: usize) -> Call {
        let (name, least, most) = (Self::NAME, Self::FIRST_SIZE, size_of::<Self>());
        if (least..=most).contains(&size) && size.is_multiple_of(align_of::<Self>()) {
            return Ok(());
        }
        Err(OcclideStatus::WrongSize.because(format!(
            "{name} was given with a size of {size} bytes, and this library's has {most}"
        )))
    }
}

/// One that C fills in. Its first field is `size: u32`.
pub trait Input: Growable + Default {}

pub const fn size_of_field<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

/// Names the last field of a struct's first version. An `input` also starts with its size.
macro_rules! growable {
    ($name:ident, $last:ident) => {
        impl $crate::border::Growable for $name {
            const NAME: &str = stringify!($name);
            const FIRST_SIZE: usize = std::mem::offset_of!($name, $last)
                + $crate::border::size_of_field(|one: &$name| &one.$last);
        }
    };
    (input $name:ident, $last:ident) => {
        $crate::border::growable!($name, $last);
        impl $crate::border::Input for $name {}
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);
    };
}
pub(crate) use growable;

/// # Safety
/// The pointer is null, or to a struct of the size that it starts with.
pub unsafe fn read<T: Input>(pointer: *const T, name: &str) -> Call<T> {
    // SAFETY: one struct is an array of one.
    Ok(unsafe { read_all(pointer, 1, name) }?[0])
}

/// # Safety
/// The pointer is null, or to `count` structs of the size that the first starts with.
pub unsafe fn read_all<T: Input>(first: *const T, count: u32, name: &str) -> Call<Vec<T>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    check_array(first, 1, name)?;
    // SAFETY: every version starts with its size.
    let size_at = |place: *const T| unsafe { place.cast::<u32>().read() } as usize;
    let size = size_at(first);
    T::check_size(size)?;
    let read_one = |index: usize| {
        let (place, mut value) = (first.wrapping_byte_add(index * size), T::default());
        if size_at(place) != size {
            let message = format!("{name}[{index}] does not have the size of {name}[0]");
            return Err(OcclideStatus::WrongSize.because(message));
        }
        // SAFETY: both have at least `size` bytes, which are the fields that they share.
        unsafe {
            (&raw mut value)
                .cast::<u8>()
                .copy_from_nonoverlapping(place.cast(), size)
        };
        Ok(value)
    };
    (0..count as usize).map(read_one).collect()
}

/// Room for structs, as large as the caller's header has them.
pub struct Output<T> {
    first: *mut T,
    size: usize,
    count: usize,
}

impl<T: Growable> Output<T> {
    /// # Safety
    /// The pointer is null, or to `size` bytes of room, until this is dropped.
    pub unsafe fn new(pointer: *mut T, size: usize, name: &str) -> Call<Self> {
        // SAFETY: as the caller vouches.
        unsafe { Self::array(pointer, size, 1, name) }
    }

    /// # Safety
    /// The pointer is null, or to `count` times `size` bytes of room, until this is dropped.
    pub unsafe fn array(first: *mut T, size: usize, count: usize, name: &str) -> Call<Self> {
        if count > 0 {
            check_array(first, count, name)?;
        }
        T::check_size(size)?;
        Ok(Self { first, size, count })
    }

    /// Fills the next place.
    pub fn write(&mut self, value: T) -> Call {
        let name = T::NAME;
        self.count = (self.count.checked_sub(1))
            .ok_or_else(|| invalid(format!("no room for another {name}")))?;
        // SAFETY: there was room for one more, and `size` is at most the value's.
        unsafe {
            (self.first.cast::<u8>()).copy_from_nonoverlapping((&raw const value).cast(), self.size)
        };
        self.first = self.first.wrapping_byte_add(self.size);
        Ok(())
    }
}

impl<T: Input> Output<T> {
    /// Fills one place with a struct that C may hand back, so its `size` is the caller's.
    pub fn write_input(&mut self, mut value: T) -> Call {
        // SAFETY: an input starts with a `u32`.
        unsafe { (&raw mut value).cast::<u32>().write(self.size as u32) };
        self.write(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As a later version would have it: the first ended with `old`.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Grown {
        size: u32,
        old: u32,
        new: u32,
    }
    growable!(input Grown, old);

    impl Default for Grown {
        fn default() -> Self {
            Self {
                size: 12,
                old: 1,
                new: 2,
            }
        }
    }

    #[test]
    fn an_older_caller_s_structs_are_read_with_the_new_field_s_default() {
        let older: [u32; 4] = [8, 70, 8, 71];
        // SAFETY: it holds two structs of 8 bytes.
        let read = unsafe { read_all::<Grown>(older.as_ptr().cast(), 2, "older") }.unwrap();
        assert_eq!(
            read,
            [70, 71].map(|old| Grown {
                size: 8,
                old,
                new: 2
            })
        );
    }

    #[test]
    fn nothing_is_written_past_an_older_caller_s_struct() {
        let mut older = [9_u32; 3];
        // SAFETY: it has more than 8 bytes.
        let mut out =
            unsafe { Output::<Grown>::new(older.as_mut_ptr().cast(), 8, "older") }.unwrap();
        out.write_input(Grown::default()).unwrap();
        assert!(out.write(Grown::default()).is_err());
        assert_eq!(older, [8, 1, 9]);
    }
}
