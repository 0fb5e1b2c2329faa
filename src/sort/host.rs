//! Sorts of slices, which go to the GPU whole.

use super::key::Key;
use super::options::Options;
use super::plan::Layout;
use crate::call::Call;
use crate::error::Result;
use crate::host::Job;
use crate::plan::Plan;
use crate::shape::check_offsets;

impl<K: Key> Options<K> {
    /// Starts `call`, and uploads the keys.
    pub(super) async fn start<'host>(
        &self,
        call: Call<'_, impl Plan>,
        keys: &[K],
    ) -> Result<Job<'host>> {
        let mut job = call.start().await?;
        match &self.task.layout {
            // Nothing proved the builder's own upload.
            Layout::Segments { on_host: Some(offsets), .. } => {
                job.upload("offsets", offsets).await?
            }
            // Unlike recorded work, this can report bad offsets that only the GPU has.
            Layout::Segments { on_host: None, .. } => {
                let offsets =
                    job.read("offsets").await.map_err(|error| error.blaming("`offsets`"))?;
                check_offsets(&offsets, keys.len())?;
            }
            _ => {}
        }
        job.upload("keys", keys).await?;
        Ok(job)
    }
}
