//! The exception for each of the library's errors.

use pyo3::PyErr;
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyRuntimeError, PyValueError};
use rankfold::Error;

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    Library(Error),
    Python(PyErr),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Library(error) => error,
            Failure::Python(error) => return error,
        };
        let message = error.to_string();
        match error {
            Error::OutOfMemory => PyMemoryError::new_err(message),
            Error::IndexPastEnd { .. } | Error::IndexOutOfRange { .. } => {
                PyIndexError::new_err(message)
            }
            Error::LengthMismatch { .. }
            | Error::TooLarge { .. }
            | Error::TooSmall { .. }
            | Error::InvalidOption { .. }
            | Error::NothingKept { .. }
            | Error::BadTotals { .. } => PyValueError::new_err(message),
            _ => PyRuntimeError::new_err(message),
        }
    }
}

/// The value that a word of the caller's stands for.
pub fn chosen<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> Outcome<T> {
    let found = choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value);
    found.ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| format!("'{name}'"))).join(", ");
        PyValueError::new_err(format!("{what} is '{word}', but must be one of {names}")).into()
    })
}
