//! The Rust half of a web page that filters a picture on WebGPU. `build.sh` builds it.

#![cfg(target_family = "wasm")]

use rankfold::{Context, ImageFilterOf, Shape, Trim};
use wasm_bindgen::prelude::*;

/// A trimmed-mean filter on the browser's GPU.
#[wasm_bindgen]
pub struct Filter(Context);

#[wasm_bindgen]
impl Filter {
    /// Fails where the browser has no WebGPU adapter.
    pub async fn open() -> Result<Filter, JsError> {
        Ok(Self(Context::new_async().await?))
    }

    /// Filters RGBA pixels by a square window of `side`, cutting the fraction `trim` from each end.
    pub async fn run(
        &self,
        pixels: Vec<u8>,
        width: usize,
        height: usize,
        side: usize,
        trim: f64,
    ) -> Result<Vec<u8>, JsError> {
        let filter = ImageFilterOf::<u8, u8>::new(&self.0, [side, side], Trim::fraction(trim));
        Ok(filter.run_async(&pixels, Shape::new(height, width, 4)).await?)
    }
}
