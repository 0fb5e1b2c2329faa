//! Turns flags into calls of the library's builder methods.

pub trait Builder: Sized {
    /// Calls `option` if a switch is on.
    fn with_if(self, on: bool, option: impl FnOnce(Self) -> Self) -> Self {
        if on { option(self) } else { self }
    }

    /// Calls `option` if a flag was given a value.
    fn with_some<V>(self, value: Option<V>, option: impl FnOnce(Self, V) -> Self) -> Self {
        match value {
            Some(value) => option(self, value),
            None => self,
        }
    }
}

impl<T> Builder for T {}
