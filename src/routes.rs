//! Spells out the public methods that every operation has. Their work is done by a
//! [`Call`](crate::call::Call).

/// Gives each async method a blocking twin, which takes its documentation. A browser has none.
macro_rules! with_blocking {
    ($(
        $(#[doc = $doc:expr])*
        #[blocking($blocking:ident)]
        pub async fn $name:ident $(<$generic:ident: $bound:path>)? (
            &$this:ident $(, $argument:ident: $type:ty)* $(,)?
        ) -> $output:ty $body:block
    )*) => {$(
        $(#[doc = $doc])*
        #[cfg(not(target_family = "wasm"))]
        pub fn $blocking $(<$generic: $bound>)? (&self $(, $argument: $type)*) -> $output {
            $crate::gpu::block_on(self.$name($($argument),*))
        }

        #[doc = concat!("[`", stringify!($blocking), "`](Self::", stringify!($blocking), "), without blocking.")]
        pub async fn $name $(<$generic: $bound>)? (&$this $(, $argument: $type)*) -> $output $body
    )*};
}

/// The methods that come before `record`, for an operation whose `call` takes these sizes.
macro_rules! preparation {
    ($sizes:literal, $($size:ident: $type:ty),*) => {
        preparation!(exactly $sizes, $($size: $type),*);

        with_blocking!(
            /// [`prepare`](Self::prepare), for these sizes and all smaller ones, which may take other
            /// kernels. `record` then compiles nothing for any of them, though one may need more scratch.
            #[blocking(prepare_up_to)]
            pub async fn prepare_up_to_async(&self, $($size: $type),*) -> $crate::Result<()> {
                $crate::call::prepare_up_to(($($size,)*), |($($size,)*)| self.call($($size),*)).await
            }
        );
    };
    (exactly $sizes:literal, $($size:ident: $type:ty),*) => {
        with_blocking!(
            #[doc = concat!("Gets ready to [`record`](Self::record) work on ", $sizes, ".")]
            ///
            /// It compiles kernels, grows the scratch, and checks whether this device's subgroups
            /// can be trusted. Until then, recorded work avoids them.
            #[blocking(prepare)]
            pub async fn prepare_async(&self, $($size: $type),*) -> $crate::Result<()> {
                self.call($($size),*).prepare().await
            }
        );

        #[doc = concat!("The bytes of GPU scratch that recorded work on ", $sizes, " needs.")]
        pub fn scratch_bytes(&self, $($size: $type),*) -> $crate::Result<u64> {
            Ok(self.call($($size),*).work()?.scratch_bytes())
        }
    };
}

/// The builder methods that watch a call on slices, for an operation whose context is at this path.
macro_rules! watching {
    ($unit:literal, $($field:ident).+) => {
        #[doc = concat!("Calls `report(done, total)`, in ", $unit, ", as a call on slices goes on.")]
        #[must_use]
        pub fn on_progress(mut self, report: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
            self.$($field).+.watchers.progress = Some(std::sync::Arc::new(report));
            self
        }

        /// Asks `cancelled()` between the submissions of a call on slices. Once it is true, the call
        /// ends with [`Error::Cancelled`](crate::Error::Cancelled), and the context stays usable.
        #[must_use]
        pub fn cancel_when(mut self, cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
            self.$($field).+.watchers.cancelled = Some(std::sync::Arc::new(cancelled));
            self
        }
    };
}
