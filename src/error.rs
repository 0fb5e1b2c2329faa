//! What can go wrong.

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. After an error about its input, the caller's data and encoder are unchanged.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No usable adapter was found.
    #[error(
        "no GPU adapter found ({reason}); install a Vulkan, Metal or DirectX 12 driver \
         (without a GPU, on Debian or Ubuntu: apt-get install mesa-vulkan-drivers)"
    )]
    NoAdapter {
        /// What the search came to.
        reason: String,
    },

    /// `WGPU_ADAPTER_NAME` matches none of the adapters.
    #[error("WGPU_ADAPTER_NAME is {wanted:?}, but the adapters are {available:?}")]
    NoSuchAdapter {
        /// The name that was asked for.
        wanted: String,
        /// The names of the adapters that exist.
        available: Vec<String>,
    },

    /// The device was lost or destroyed.
    #[error("the GPU device was lost or destroyed; open a new context")]
    DeviceLost,

    /// The device could not allocate memory, or the host could not for a result.
    #[error(
        "the GPU or the host is out of memory; free some, use less data or lower the memory budget"
    )]
    OutOfMemory,

    /// wgpu or the driver refused some work, as it does for a destroyed buffer or one of another device.
    #[error("the GPU refused the work: {message}")]
    Refused {
        /// wgpu's own description.
        message: String,
    },

    /// An array has a different length than the other arguments call for.
    #[error(
        "`{name}` has {actual} element{}, but {expected} {} needed",
        if *actual == 1 { "" } else { "s" },
        if *expected == 1 { "is" } else { "are" }
    )]
    LengthMismatch {
        /// The argument.
        name: &'static str,
        /// Its length.
        actual: usize,
        /// The length that it should have.
        expected: usize,
    },

    /// An array does not divide into whole rows.
    #[error(
        "`{name}` has {len} element{}, which is not a whole number of rows of {row_len}",
        if *len == 1 { "" } else { "s" }
    )]
    PartialRow {
        /// The argument.
        name: &'static str,
        /// Its length.
        len: usize,
        /// The length of one row.
        row_len: usize,
    },

    /// A size is past a limit of the device or of the operation.
    #[error("{what} is {actual}, but at most {limit} is allowed{}", remedy(what))]
    TooLarge {
        /// What was measured.
        what: String,
        /// Its size.
        actual: u64,
        /// The largest size allowed.
        limit: u64,
    },

    /// A size is below what the operation needs.
    #[error("{what} is {actual}, but at least {limit} is needed")]
    TooSmall {
        /// What was measured.
        what: String,
        /// Its size.
        actual: u64,
        /// The smallest size allowed.
        limit: u64,
    },

    /// An option has a value that makes no sense.
    #[error("{what} is {value}, but must be {allowed}")]
    InvalidOption {
        /// The option.
        what: String,
        /// Its value.
        value: String,
        /// The values that it may have.
        allowed: String,
    },

    /// A trim leaves nothing of a stack or window with no sample missing.
    #[error("cutting {low} low and {high} high of {samples} samples leaves none; cut fewer")]
    NothingKept {
        /// The samples cut from the low end.
        low: usize,
        /// The samples cut from the high end.
        high: usize,
        /// The samples in the stack or window.
        samples: usize,
    },

    /// An axis that the array does not have.
    #[error("there is no axis {axis} in an array of {dimensions} dimensions")]
    NoSuchAxis {
        /// The axis asked for.
        axis: usize,
        /// How many the array has.
        dimensions: usize,
    },

    /// An index names a target that does not exist, or for a gather, a row.
    #[error(
        "indices[{position}] is {index}, but an index must be below the number of targets or rows, {targets}"
    )]
    IndexPastEnd {
        /// The lowest position of such an index.
        position: usize,
        /// The index there.
        index: u32,
        /// How many targets there are.
        targets: usize,
    },

    /// A segment offset is below the one before it.
    #[error("offsets must not fall, but offsets[{position}] is {value}, after {previous}")]
    FallingOffset {
        /// The lowest position at which the offsets fall.
        position: usize,
        /// The offset there.
        value: u32,
        /// The offset before it.
        previous: u32,
    },

    /// A segment offset is past the end of the data.
    #[error("offsets[{position}] is {value}, past the data's length of {len}")]
    OffsetPastEnd {
        /// The lowest position of such an offset.
        position: usize,
        /// The offset there.
        value: u32,
        /// The data's length.
        len: usize,
    },

    /// A range does not lie within its buffer or array.
    #[error(
        "the range {start}..{end} does not lie within 0..{len}; \
         `GpuArray::from_buffer` counts these in bytes, and `GpuArray::slice` in elements"
    )]
    OutOfRange {
        /// Where the range starts.
        start: u64,
        /// Where it ends.
        end: u64,
        /// The size of the whole, in the same unit.
        len: u64,
    },

    /// An array starts or ends at a byte offset that its use does not allow.
    #[error("the array starts or ends at byte {offset}, which is not a multiple of {alignment}")]
    Misaligned {
        /// The offset in its buffer.
        offset: u64,
        /// The alignment needed.
        alignment: u64,
    },

    /// A buffer was created without a usage that the call needs.
    #[error("{} needs the usage {usage}; add it where the buffer is created", buffer_with(usage))]
    MissingUsage {
        /// The name of the `wgpu::BufferUsages` flag.
        usage: &'static str,
    },

    /// An array that is written overlaps another argument.
    #[error(
        "`{written}` overlaps `{other}` in their buffer; a written array needs a range of its own"
    )]
    SharedBuffer {
        /// The argument that is written.
        written: &'static str,
        /// The other argument.
        other: &'static str,
    },

    /// A fault in this crate.
    #[error("internal error, please report it: {message}")]
    Internal {
        /// What went wrong.
        message: String,
    },

    /// The driver ended some of a call's work early, so that its results cannot be trusted.
    #[error(
        "the driver ended the GPU's work before it was done, as a system does when the GPU is \
         busy for too long or is reset; try again, with less else running on it"
    )]
    Interrupted,

    /// The call was cancelled through `cancel_when`.
    #[error("the call was cancelled")]
    Cancelled,

    /// Partial totals cannot be read, or do not go together.
    #[error("these partial totals cannot be used: {reason}")]
    BadTotals {
        /// What is wrong with them.
        reason: String,
    },

    /// An index is negative, or passes a `u32`; or a source names no row of values.
    #[error("{name}[{position}] is {index}, but must be at least 0 and below {rows}")]
    IndexOutOfRange {
        /// The argument that holds the index.
        name: &'static str,
        /// The lowest position of a bad index.
        position: usize,
        /// The index there.
        index: i128,
        /// How many rows it could name.
        rows: usize,
    },

    /// Keys that must be sorted are not.
    #[error("the keys must be sorted, but keys[{position}] belongs before the key in front of it")]
    Unsorted {
        /// The lowest position of such a key.
        position: usize,
    },

    /// The WGSL of a [`Kernel`](crate::Kernel) does not compile, or asks for what a kernel cannot have.
    #[error("the WGSL is refused at line {line}, column {column}: {message}")]
    BadWgsl {
        /// From 1.
        line: u32,
        /// From 1, in bytes.
        column: u32,
        /// The cause.
        message: String,
    },

    /// An array or a uniform does not suit its variable in the caller's WGSL, or is missing.
    #[error("cannot bind `{name}`{}: {reason}", line.map_or(String::new(), |it| format!(" (line {it})")))]
    BadBinding {
        /// The variable, or `array` from [`GpuArray::binding`](crate::GpuArray::binding).
        name: String,
        /// The line that declares it, if any does.
        line: Option<u32>,
        /// The cause.
        reason: String,
    },
}

/// How the description of a size begins where a binding limits it, and where a buffer does.
pub(crate) const IN_A_BINDING: &str = "for one binding on this device";
pub(crate) const IN_A_BUFFER: &str = "on this device, the size of a buffer in bytes";

fn remedy(what: &str) -> &'static str {
    if what.starts_with(IN_A_BINDING) {
        "; give less at a time, or raise the device's `max_storage_buffer_binding_size` if the \
         adapter allows more (`run` of a sum or a statistic streams, and has no such limit)"
    } else if what == IN_A_BUFFER {
        "; use smaller arrays, or open the device with the adapter's own `max_buffer_size`"
    } else {
        ""
    }
}

/// Each usage is asked for in one kind of place.
fn buffer_with(usage: &str) -> &'static str {
    match usage {
        "STORAGE" => "the buffer given to `GpuArray::from_buffer`",
        "COPY_DST" => "the buffer of the array given to `Context::write`",
        _ => {
            "the buffer of an array that is read back (by `Context::read`, or as the `offsets` or `count` of a call on slices)"
        }
    }
}

impl Error {
    pub(crate) fn internal(message: impl Into<String>) -> Self {
        Self::Internal { message: message.into() }
    }

    /// Names the array for which wgpu refused some work. Its own words speak only of labels.
    pub(crate) fn blaming(self, array: &str) -> Self {
        let Self::Refused { message } = self else { return self };
        let cause =
            "is in a buffer that was destroyed, or that belongs to another context's device";
        Self::Refused { message: format!("{array} {cause} ({})", message.trim()) }
    }

    pub(crate) fn invalid(
        what: impl Into<String>,
        value: impl ToString,
        allowed: impl Into<String>,
    ) -> Self {
        Self::InvalidOption { what: what.into(), value: value.to_string(), allowed: allowed.into() }
    }
}

pub(crate) fn check_len(name: &'static str, actual: usize, expected: usize) -> Result<()> {
    if actual == expected { Ok(()) } else { Err(Error::LengthMismatch { name, actual, expected }) }
}

pub(crate) fn check_at_most(what: impl ToString, actual: usize, limit: usize) -> Result<()> {
    if actual <= limit {
        return Ok(());
    }
    Err(Error::TooLarge { what: what.to_string(), actual: actual as u64, limit: limit as u64 })
}

pub(crate) fn check_at_least(what: &str, actual: usize, limit: usize) -> Result<()> {
    if actual >= limit {
        return Ok(());
    }
    Err(Error::TooSmall { what: what.into(), actual: actual as u64, limit: limit as u64 })
}
