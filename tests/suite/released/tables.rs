//! Turns the tables of `signatures.rs` into code that compiles only while they are true.
//!
//! Each check is a generic function that nothing calls. So it may assume only the bounds that its
//! row lists, and no code is generated for it.

/// `[GENERICS] TYPE, .. => [BOUNDS];`
macro_rules! implements {
    (@one [$($generics:tt)*] $type:ty, [$($bounds:tt)*]) => {
        const _: () = {
            fn holds<Type: $($bounds)*>() {}
            fn check<$($generics)*>() {
                holds::<$type>();
            }
        };
    };
    ($($generics:tt $($type:ty),+ => $bounds:tt;)*) => {
        $($(implements!(@one $generics $type, $bounds);)+)*
    };
}

/// `[GENERICS] TYPE = TYPE;`
macro_rules! same_types {
    ($([$($generics:tt)*] $left:ty = $right:ty;)*) => {$(
        const _: () = {
            fn check<$($generics)*>(left: Option<$left>) -> Option<$right> {
                left
            }
        };
    )*};
}

/// `ENUM { VARIANT { FIELD: TYPE, .. }, .. }`, for variants that are built from just these fields.
macro_rules! variants {
    ($enum:ident { $($variant:ident { $($field:ident: $type:ty),* },)* }) => {$(
        const _: fn($($type),*) -> $enum = |$($field),*| $enum::$variant { $($field),* };
    )*};
}

/// `[GENERICS] TYPE, .. => { ROWS }`, where each row is the signature of a method of each type.
///
/// - `fn run / run_async(..)` is a method and its async twin, whose future is `Send`.
/// - `const fn` may be called in a constant.
/// - `open fn` takes an `impl Trait`. Any other method may have no type parameter beyond those of
///   its row, as a new one would leave more to the caller's inference.
macro_rules! methods {
    ($($generics:tt $($type:ty),+ => $rows:tt)*) => { $($(rows!($generics $type, $rows);)+)* };
}

/// Takes a table apart, and spells out `Self` and `self`.
macro_rules! rows {
    (@self $type:ty, (&self $($inputs:tt)*) $($row:tt)*) => {
        method!($type, (this: &$type $($inputs)*) $($row)*);
    };
    (@self $type:ty, (self $($inputs:tt)*) $($row:tt)*) => {
        method!($type, (this: $type $($inputs)*) $($row)*);
    };
    (@self $($row:tt)*) => { method!($($row)*); };
    ($generics:tt $type:ty, {}) => {};
    ($generics:tt $type:ty, { $($word:ident)+ ($($inputs:tt)*) -> Self; $($rest:tt)* }) => {
        rows!($generics $type, { $($word)+ ($($inputs)*) -> $type; $($rest)* });
    };
    ($generics:tt $type:ty, {
        $($word:ident)+ $(/ $twin:ident)? $(<$own:ident: $bound:path>)? ($($inputs:tt)*) -> $output:ty;
        $($rest:tt)*
    }) => {
        rows!(@self $type, ($($inputs)*) [$($word)+ $(/ $twin)?] $generics [$($own: $bound)?] $output);
        rows!($generics $type, { $($rest)* });
    };
}

/// Checks one row for one type.
macro_rules! method {
    (@call [$($const:tt)?] $type:ty, $name:ident ($($input:ident: $input_type:ty),* $(,)?)
        [$($generic:ident $(: $generic_bound:path)?),*] [$($own:ident: $bound:path)?] $output:ty
    ) => {
        const _: () = {
            $($const)? fn check<$($generic $(: $generic_bound)?,)* $($own: $bound)?>(
                $($input: $input_type),*
            ) -> $output {
                <$type>::$name::<$($own)?>($($input),*)
            }
        };
    };
    (@closed $type:ty, $name:ident
        [$($generic:ident $(: $generic_bound:path)?),*] [$($own:ident: $bound:path)?]
    ) => {
        const _: () = {
            fn check<$($generic $(: $generic_bound)?,)* $($own: $bound)?>() {
                let _ = <$type>::$name::<$($own)?>;
            }
        };
    };
    ($type:ty, $inputs:tt [fn $name:ident $(/ $twin:ident)?] $generics:tt $own:tt $output:ty) => {
        method!($type, $inputs [open fn $name $(/ $twin)?] $generics $own $output);
        method!(@closed $type, $name $generics $own);
        $(method!(@closed $type, $twin $generics $own);)?
    };
    ($type:ty, $inputs:tt [const fn $name:ident] $generics:tt $own:tt $output:ty) => {
        method!(@call [const] $type, $name $inputs $generics $own $output);
        method!(@closed $type, $name $generics $own);
    };
    ($type:ty, $inputs:tt [open fn $name:ident $(/ $twin:ident)?] $generics:tt $own:tt $output:ty) => {
        method!(@call [] $type, $name $inputs $generics $own $output);
        $(method!(@call [] $type, $twin $inputs $generics $own impl Future<Output = $output> + Send);)?
    };
}
