//! The frames of a stack, read a band of pixels at a time so that memory does not grow with them.

use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Once, PoisonError, mpsc};
use std::thread;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;

use crate::array::{Data, Dtype, Scalar, with_values};
use crate::formats::{Body, Contents, Origin, Raw};
use crate::input::{Opened, TextFlags, cannot_read, notice_rounding};
use crate::timing::Stage;
use crate::{parallel, terminal};

/// The samples of one band. One is read while another is computed.
const BAND_BYTES: usize = 64 << 20;
/// Decoded frames past this go to a temporary file.
const KEPT_BYTES: usize = 256 << 20;

pub struct Frames {
    /// A file for each frame, or one that holds them all, one after another.
    files: Vec<(String, Body)>,
    pub count: usize,
    /// Of one frame.
    pub dimensions: Vec<usize>,
    pub origin: Origin,
    rounding: Once,
}

/// Holds the frames that had to be decoded whole, such as compressed ones.
#[derive(Default)]
struct Store {
    room: usize,
    used: AtomicUsize,
    overflow: Mutex<Option<Arc<Mutex<File>>>>,
}

impl Store {
    fn keep(&self, body: Body) -> Result<Body> {
        let Body::Loaded(data) = &body else { return Ok(body) };
        let bytes = data.bytes().len();
        if self.used.fetch_add(bytes, Relaxed) + bytes <= self.room {
            return Ok(body);
        }
        let spill = || {
            let file = match &mut *self.overflow.lock().unwrap_or_else(PoisonError::into_inner) {
                Some(file) => file.clone(),
                none => none.insert(Arc::new(Mutex::new(tempfile::tempfile()?))).clone(),
            };
            Raw::spill(data, &file)
        };
        let folder = std::env::temp_dir();
        spill()
            .map(Body::Raw)
            .with_context(|| format!("cannot keep the decoded frames in {}", folder.display()))
    }
}

impl Frames {
    /// Each file is a frame.
    pub fn of_files(paths: &[PathBuf], flags: &TextFlags) -> Result<Self> {
        let store = Store { room: KEPT_BYTES, ..Store::default() };
        let open = |path: &PathBuf| Opened::new(path, flags.choices(path)?);
        let Opened { name: first, contents: Contents { shape: dimensions, body, mut origin, .. } } =
            open(&paths[0])?;
        let mut files = vec![(first.clone(), store.keep(body)?)];
        let opened = AtomicUsize::new(1);
        files.extend(parallel::try_map(paths[1..].iter(), |path| {
            let Opened { name, contents: Contents { shape, body, .. } } = open(path)?;
            ensure!(
                shape == dimensions,
                "{name} has shape {shape:?}, but {first} has {dimensions:?}"
            );
            terminal::show_progress(opened.fetch_add(1, Relaxed), paths.len());
            Ok((name, store.keep(body)?))
        })?);
        origin.eight_bit &= files.iter().all(|(_, body)| body.dtype() == files[0].1.dtype());
        Ok(Self { count: files.len(), files, dimensions, origin, rounding: Once::new() })
    }

    /// The frames are along the file's first axis, which it must have.
    pub fn of_cube(Opened { name, contents }: Opened) -> Self {
        let Contents { shape: mut dimensions, body, origin, .. } = contents;
        let count = dimensions.remove(0);
        Self { files: vec![(name, body)], count, dimensions, origin, rounding: Once::new() }
    }

    pub fn pixels(&self) -> usize {
        self.dimensions.iter().product()
    }

    /// The type that all frames have, if they have the same.
    pub fn dtype(&self) -> Option<Dtype> {
        let dtype = self.files[0].1.dtype();
        self.files.iter().all(|(_, body)| body.dtype() == dtype).then_some(dtype)
    }

    /// Calls `work` with each band of pixels, and its samples frame after frame.
    pub fn for_each_band<T: Scalar + Pod + Send>(
        &self,
        mut work: impl FnMut(Range<usize>, &[T]) -> Result<()>,
    ) -> Result<()> {
        let (pixels, width) = (self.pixels(), (BAND_BYTES / size_of::<T>() / self.count).max(1));
        let bands = (0..pixels).step_by(width).map(|start| start..pixels.min(start + width));
        thread::scope(|scope| {
            let (send_filled, filled) = mpsc::channel();
            let (send_spent, spent) = mpsc::channel();
            let read = move || {
                let fresh =
                    std::iter::repeat_with(|| bytemuck::zeroed_vec(width.min(pixels) * self.count))
                        .take(2);
                for (band, mut samples) in bands.zip(fresh.chain(spent)) {
                    samples.truncate(band.len() * self.count);
                    let read = Stage::Reading.measure(|| self.read_band(&band, &mut samples));
                    if send_filled.send(read.map(|()| (band, samples))).is_err() {
                        break;
                    }
                }
            };
            thread::Builder::new().spawn_scoped(scope, read)?;
            for band in filled {
                let (band, samples) = band?;
                work(band, &samples)?;
                // After the last band, nobody takes it.
                let _ = send_spent.send(samples);
            }
            Ok(())
        })
    }

    fn read_band<T: Scalar + Pod + Send>(
        &self,
        band: &Range<usize>,
        samples: &mut [T],
    ) -> Result<()> {
        let read = |(frame, samples): (usize, &mut [T])| {
            let ((name, body), start) = match &self.files[..] {
                [cube] => (cube, frame * self.pixels() + band.start),
                files => (&files[frame], band.start),
            };
            let run = start..start + band.len();
            let data: Data = match body {
                Body::Raw(raw) if raw.stores(T::DTYPE) => {
                    return raw.read_into(start, samples).with_context(|| cannot_read(name));
                }
                Body::Raw(raw) => raw.read(run).with_context(|| cannot_read(name))?,
                Body::Loaded(data) => with_values!(data, |values| values[run].to_vec().into()),
            };
            if !self.rounding.is_completed()
                && let Some((position, value)) = data.first_misfit::<T>()
            {
                self.rounding.call_once(|| notice_rounding(name, start + position, &value));
            }
            samples.copy_from_slice(&data.cast());
            Ok(())
        };
        parallel::try_map(samples.chunks_mut(band.len()).enumerate(), read).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_past_the_room_go_to_a_file_and_come_back_whole() {
        let store = Store { room: 10, ..Store::default() };
        let frames = [[1u16, 2, 3], [4, 5, 6], [7, 8, 9]];
        let kept = frames.map(|frame| store.keep(Body::Loaded(frame.to_vec().into())).unwrap());
        assert!(matches!(kept, [Body::Loaded(_), Body::Raw(_), Body::Raw(_)]));
        assert_eq!(kept.map(|body| body.load().unwrap().cast::<u16>()), frames);
    }
}
