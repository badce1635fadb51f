//! NumPy arrays, in and out. Each refusal names the argument.

use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::errors::{Call, invalid};

/// A number, with NumPy's name for it.
pub trait Number: Element + bytemuck::Pod {
    const DTYPE: &str;
}

impl Number for f32 {
    const DTYPE: &str = "float32";
}
impl Number for f64 {
    const DTYPE: &str = "float64";
}
impl Number for i64 {
    const DTYPE: &str = "int64";
}
impl Number for u32 {
    const DTYPE: &str = "uint32";
}

/// Anything that NumPy takes for an array of numbers, in any layout and byte order.
pub struct Argument<'py> {
    name: &'static str,
    array: Bound<'py, PyAny>,
    /// NumPy's letter: `f`, `i` or `u`.
    kind: char,
    pub shape: Vec<usize>,
}

impl<'py> Argument<'py> {
    pub fn new(name: &'static str, value: &Bound<'py, PyAny>) -> Call<Self> {
        let numpy = value.py().import("numpy")?;
        let array = numpy.call_method1("asarray", (value,)).map_err(|error| {
            if error.is_instance_of::<pyo3::exceptions::PyException>(value.py()) {
                invalid(format!("{name} is not an array: {error}"))
            } else {
                error.into()
            }
        })?;
        let dtype = array.getattr("dtype")?;
        let kind = dtype.getattr("kind")?.extract()?;
        if !"fiu".contains(kind) {
            return Err(invalid(format!(
                "{name} must hold real numbers, and not {dtype}"
            )));
        }
        let shape = array.getattr("shape")?.extract()?;
        Ok(Self {
            name,
            array,
            kind,
            shape,
        })
    }

    /// `wanted` is the shape in words.
    pub fn require_shape(self, wanted: &str, fits: impl FnOnce(&[usize]) -> bool) -> Call<Self> {
        if fits(&self.shape) {
            return Ok(self);
        }
        let (name, shape) = (self.name, self.array.getattr("shape")?);
        Err(invalid(format!(
            "{name} must have the shape {wanted}, and not {shape}"
        )))
    }

    pub fn is_narrow(&self) -> Call<bool> {
        Ok(self.kind == 'f' && self.array.getattr("itemsize")?.extract::<usize>()? <= 4)
    }

    /// A copy of its numbers, which no other thread can change while the GIL is released.
    pub fn numbers<T: Number>(&self) -> Call<Vec<T>> {
        let py = self.array.py();
        if self.shape.contains(&0) {
            return Ok(Vec::new());
        }
        let packed = py
            .import("numpy")?
            .call_method1("require", (&self.array, T::DTYPE, "CA"))?;
        Ok(PyBuffer::get(&packed)?.to_vec(py)?)
    }

    pub fn integers(&self) -> Call<Vec<i64>> {
        if self.kind == 'f' {
            let name = self.name;
            return Err(invalid(format!(
                "{name} must hold integers, and not floats"
            )));
        }
        self.numbers()
    }

    pub fn finite<T: Number + Into<f64>>(&self) -> Call<Vec<T>> {
        let numbers = self.numbers::<T>()?;
        let Some(mut place) = numbers
            .iter()
            .position(|&number| !number.into().is_finite())
        else {
            return Ok(numbers);
        };
        let number: f64 = numbers[place].into();
        let mut index = self.shape.clone();
        for length in index.iter_mut().rev() {
            (*length, place) = (place % *length, place / *length);
        }
        Err(invalid(format!(
            "{}{index:?} is {number}, which is not finite",
            self.name
        )))
    }
}

/// An argument of the shape `(N,)`.
pub fn vector<T: Number + Into<f64>, const N: usize>(
    name: &'static str,
    value: &Bound<PyAny>,
) -> Call<[T; N]> {
    let vector =
        Argument::new(name, value)?.require_shape(&format!("({N},)"), |shape| shape == [N])?;
    let numbers = vector.finite()?;
    Ok(std::array::from_fn(|index| numbers[index]))
}

/// An argument of the shape `(n, 3)`, flattened.
pub fn points<T: Number + Into<f64>>(name: &'static str, value: &Bound<PyAny>) -> Call<Vec<T>> {
    (Argument::new(name, value)?.require_shape("(n, 3)", |shape| matches!(shape, [_, 3]))?).finite()
}

/// An argument of the shape `(m, 3)`, whose indices are those of `vertex_count` vertices.
pub fn faces(name: &'static str, value: &Bound<PyAny>, vertex_count: usize) -> Call<Vec<u32>> {
    let indices = Argument::new(name, value)?
        .require_shape("(m, 3), with m above 0", |shape| {
            matches!(shape, [(1..), 3])
        })?
        .integers()?;
    check_indices(name, &indices, vertex_count.min(u32::MAX as usize))?;
    Ok(indices.into_iter().map(|index| index as u32).collect())
}

/// Fails unless each corner of some faces is one of `vertex_count` vertices.
pub fn check_indices<T: Copy + Into<i64>>(name: &str, corners: &[T], vertex_count: usize) -> Call {
    let is_known = |&index: &T| (0..vertex_count as i64).contains(&index.into());
    let Some(place) = corners.iter().position(|index| !is_known(index)) else {
        return Ok(());
    };
    Err(invalid(format!(
        "{name}[{}, {}] is {}, which is out of range for {vertex_count} vertices",
        place / 3,
        place % 3,
        corners[place].into()
    )))
}

/// A new array. One length of `shape` may be -1, for as many as there are.
pub fn to_array<'py, T: Number>(
    py: Python<'py>,
    numbers: &[T],
    shape: &[isize],
) -> PyResult<Bound<'py, PyAny>> {
    let bytes = PyByteArray::new(py, bytemuck::cast_slice(numbers));
    let flat = py
        .import("numpy")?
        .call_method1("frombuffer", (bytes, T::DTYPE))?;
    flat.call_method1("reshape", (shape,))
}

/// A new flat array of a wider type, with no copy in between.
pub fn to_wide_array<'py, T: Copy, Wide: Number + From<T>>(
    py: Python<'py>,
    numbers: &[T],
) -> PyResult<Bound<'py, PyAny>> {
    let array = (py.import("numpy")?).call_method1("empty", (numbers.len(), Wide::DTYPE))?;
    if !numbers.is_empty() {
        let buffer = PyBuffer::<Wide>::get(&array)?;
        for (cell, &number) in buffer.as_mut_slice(py).into_iter().flatten().zip(numbers) {
            cell.set(number.into());
        }
    }
    Ok(array)
}

/// Column-major matrices, as an array that is indexed by matrix, row and column.
pub fn to_matrices<'py, T: Number>(
    py: Python<'py>,
    matrices: &[[T; 16]],
) -> PyResult<Bound<'py, PyAny>> {
    to_array(
        py,
        Vec::from_iter(matrices.iter().map(transposed)).as_flattened(),
        &[-1, 4, 4],
    )
}

pub fn transposed<T: Copy>(matrix: &[T; 16]) -> [T; 16] {
    std::array::from_fn(|index| matrix[index % 4 * 4 + index / 4])
}
