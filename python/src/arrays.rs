//! Flat arrays as they come from Python: bytes on the host or on the GPU, and numpy's code for their type.

use bytemuck::Pod;
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use rankfold::{Element, GpuArray};

use crate::failure::{Failure, Outcome};
use crate::gpu::{call, is_forked};

/// Evaluates the body with `$T` as the type that has this code.
macro_rules! with_type {
    ($code:expr, $T:ident => $body:expr) => {
        with_type!($code, $T in [
            "u1" u8, "u2" u16, "u4" u32, "u8" u64, "i1" i8, "i2" i16, "i4" i32, "i8" i64,
            "f2" rankfold::f16, "f4" f32, "f8" f64
        ] => $body)
    };
    ($code:expr, $T:ident in [$($name:literal $type:ty),*] => $body:expr) => {
        match &*$code {
            $($name => {
                type $T = $type;
                $body
            })*
            other => Err($crate::arrays::misfit(other)),
        }
    };
}

/// Only the Python half of the package can cause this.
pub fn misfit(what: impl std::fmt::Display) -> Failure {
    PyTypeError::new_err(format!("internal error, please report it: an array is unfit ({what})"))
        .into()
}

/// Memory on the GPU.
#[pyclass(frozen, module = "rankfold._native")]
pub struct Buffer(Option<GpuArray<u8>>);

impl Buffer {
    fn typed<T: Element>(&self) -> Outcome<GpuArray<T>> {
        let bytes = self.0.as_ref().ok_or_else(|| misfit("freed"))?;
        Ok(GpuArray::from_buffer(bytes.buffer(), 0, bytes.len() / size_of::<T>())?)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if is_forked() {
            std::mem::forget(self.0.take());
        }
    }
}

#[pymethods]
impl Buffer {
    #[staticmethod]
    fn zeros(py: Python<'_>, bytes: usize) -> PyResult<Self> {
        call(py, |call| Ok(Self(Some(call.gpu.zeros(bytes)?))))
    }

    #[staticmethod]
    fn upload(py: Python<'_>, array: Input<'_>) -> PyResult<Self> {
        let array = array.view()?;
        call(py, |call| Ok(Self(Some(call.gpu.upload(array.host::<u8>()?)?))))
    }

    fn read<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u8>>> {
        Ok(call(py, |call| Ok(call.gpu.read(&self.typed()?)?))?.into_pyarray(py))
    }
}

enum Memory<Host, Gpu> {
    Host(Host),
    Gpu(Gpu),
}

/// From a pair of the memory and the code.
pub struct Array<'py, Host> {
    memory: Memory<Host, Bound<'py, Buffer>>,
    code: String,
}

pub type Input<'py> = Array<'py, PyReadonlyArray1<'py, u8>>;
pub type Output<'py> = Array<'py, PyReadwriteArray1<'py, u8>>;

macro_rules! borrowed_by {
    ($array:ident, $borrow:ident) => {
        impl<'py> FromPyObject<'_, 'py> for $array<'py> {
            type Error = PyErr;

            fn extract(pair: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
                let (memory, code): (Bound<'py, PyAny>, String) = pair.extract()?;
                let in_use = |_| PyValueError::new_err("another call is writing to this array");
                let memory = match memory.cast::<Buffer>() {
                    Ok(buffer) => Memory::Gpu(buffer.clone()),
                    Err(_) => {
                        Memory::Host(memory.cast::<PyArray1<u8>>()?.$borrow().map_err(in_use)?)
                    }
                };
                Ok(Self { memory, code })
            }
        }
    };
}

borrowed_by!(Input, try_readonly);
borrowed_by!(Output, try_readwrite);

/// An array that can be used without the GIL.
pub struct View<'a, Bytes = &'a [u8]> {
    memory: Memory<Bytes, &'a Buffer>,
    pub code: &'a str,
}

pub type ViewMut<'a> = View<'a, &'a mut [u8]>;

impl Input<'_> {
    pub fn view(&self) -> PyResult<View<'_>> {
        let memory = match &self.memory {
            Memory::Host(array) => Memory::Host(array.as_slice()?),
            Memory::Gpu(buffer) => Memory::Gpu(buffer.get()),
        };
        Ok(View { memory, code: &self.code })
    }
}

impl Output<'_> {
    pub fn view_mut(&mut self) -> PyResult<ViewMut<'_>> {
        let memory = match &mut self.memory {
            Memory::Host(array) => Memory::Host(array.as_slice_mut()?),
            Memory::Gpu(buffer) => Memory::Gpu(buffer.get()),
        };
        Ok(View { memory, code: &self.code })
    }
}

impl<Bytes> View<'_, Bytes> {
    pub fn is_on_gpu(&self) -> bool {
        matches!(self.memory, Memory::Gpu(_))
    }

    pub fn gpu<T: Element>(&self) -> Outcome<GpuArray<T>> {
        match self.memory {
            Memory::Gpu(buffer) => buffer.typed(),
            Memory::Host(_) => Err(misfit("on the host")),
        }
    }
}

impl<'a> View<'a> {
    pub fn host<T: Pod>(&self) -> Outcome<&'a [T]> {
        match self.memory {
            // An empty array may be unaligned.
            Memory::Host([]) => Ok(&[]),
            Memory::Host(bytes) => bytemuck::try_cast_slice(bytes).map_err(misfit),
            Memory::Gpu(_) => Err(misfit("on the GPU")),
        }
    }
}

impl<'a> ViewMut<'a> {
    pub fn host<T: Pod>(self) -> Outcome<&'a mut [T]> {
        match self.memory {
            Memory::Host([]) => Ok(&mut []),
            Memory::Host(bytes) => bytemuck::try_cast_slice_mut(bytes).map_err(misfit),
            Memory::Gpu(_) => Err(misfit("on the GPU")),
        }
    }
}

/// One element, from its bytes.
pub fn scalar<T: Pod>(bytes: &[u8]) -> Outcome<T> {
    bytemuck::try_pod_read_unaligned(bytes).map_err(misfit)
}
