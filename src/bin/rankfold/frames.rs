//! The frames of a stack, read a band of pixels at a time so that memory does not grow with them.

use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use anyhow::{Context, Result, ensure};

use crate::agreement::{self, Said};
use crate::array::{Array, Data, Dtype, Exact, Kind, with_values};
use crate::formats::{Body, Contents, Origin, Raw};
use crate::input::{Opened, ReadFlags, cannot_read};
use crate::missing::MissingFlag;
use crate::timing::Stage;
use crate::{parallel, terminal};

/// The samples of one band. One is read while another is computed.
const BAND_BYTES: usize = 64 << 20;
/// Decoded frames past this go to a temporary file.
const KEPT_BYTES: usize = 256 << 20;

pub struct Frames {
    /// A file for each frame, or one that holds them all, one after another.
    files: Vec<Source>,
    pub count: usize,
    /// Of one frame.
    pub dimensions: Vec<usize>,
    pub origin: Origin,
}

struct Source {
    name: String,
    body: Body,
    /// As [`Array::integers`].
    integers: Vec<(usize, i128)>,
    /// As [`Opened::missing`].
    missing: Option<Exact>,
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
    pub fn of_files(paths: &[PathBuf], flags: &ReadFlags, missing: &MissingFlag) -> Result<Self> {
        let store = Store { room: KEPT_BYTES, ..Store::default() };
        let open = |path: &PathBuf| missing.open(path, flags.choices(path)?);
        let keep = |mut opened: Opened| -> Result<_> {
            let said = Said::of(&mut opened);
            let file = Source::new(opened);
            Ok((Source { body: store.keep(file.body)?, ..file }, said))
        };
        let first = open(&paths[0])?;
        let (name, dimensions) = (first.name.clone(), first.contents.shape.clone());
        let mut origin = first.contents.origin.clone();
        let mut files = vec![keep(first)?];
        let opened = AtomicUsize::new(1);
        files.extend(parallel::try_map(paths[1..].iter(), |path| {
            let mut file = open(path)?;
            let Contents { shape, origin: own, notices, .. } = &mut file.contents;
            if *shape != dimensions {
                let unlike = format!("has shape {shape:?}, but {name} has {dimensions:?}");
                ensure!(paged(shape, own) == paged(&dimensions, &origin), "{} {unlike}", file.name);
                notices.push(format!("it {unlike}, so their pages are paired in order"));
            }
            terminal::show_progress(opened.fetch_add(1, Relaxed), paths.len());
            file.contents = agreement::with_rows_as_in(&origin, file.contents)?;
            keep(file)
        })?);
        let (files, said): (Vec<_>, Vec<_>) = files.into_iter().unzip();
        agreement::say(&said);
        origin.eight_bit = said.iter().all(|file| file.is_eight_bit);
        Ok(Self { count: files.len(), files, dimensions, origin })
    }

    /// The frames are along the file's first axis, which it must have.
    pub fn of_cube(opened: Opened) -> Self {
        opened.say_notices();
        let Contents { shape, origin, .. } = &opened.contents;
        let (count, dimensions, mut origin) = (shape[0], shape[1..].to_vec(), origin.clone());
        origin.remove_axis(0, shape.len());
        Self { files: vec![Source::new(opened)], count, dimensions, origin }
    }

    /// As [`Input::missing`](crate::input::Input::missing). Bands of floats have NaN in its place.
    pub fn missing(&self) -> Option<Exact> {
        self.files[0].missing.filter(|_| self.dtype().kind() != Kind::Float)
    }

    pub fn pixels(&self) -> usize {
        self.dimensions.iter().product()
    }

    /// The type of all frames, or else the float type in which they meet.
    pub fn dtype(&self) -> Dtype {
        let dtypes = || self.files.iter().map(|file| file.body.dtype());
        let mark_alike = self.files.iter().all(|file| file.missing == self.files[0].missing);
        match self.files[0].body.dtype() {
            first if first != Dtype::Bool && mark_alike && dtypes().all(|dtype| dtype == first) => {
                first
            }
            _ if dtypes().all(|dtype| dtype.mean() == Dtype::F32) => Dtype::F32,
            _ => Dtype::F64,
        }
    }

    /// Calls `work` with each band of pixels, and its samples frame after frame.
    pub fn for_each_band(
        &self,
        mut work: impl FnMut(Range<usize>, &Array) -> Result<()>,
    ) -> Result<()> {
        let (pixels, dtype) = (self.pixels(), self.dtype());
        let width = (BAND_BYTES / dtype.size() / self.count).max(1);
        let bands = (0..pixels).step_by(width).map(|start| start..pixels.min(start + width));
        thread::scope(|scope| {
            let (send_filled, filled) = mpsc::channel();
            let (send_spent, spent) = mpsc::channel();
            let read = move || {
                let fresh = std::iter::repeat_with(|| dtype.zeros(width.min(pixels) * self.count));
                for (band, room) in bands.zip(fresh.take(2).chain(spent.into_iter().map(Ok))) {
                    let read = Stage::Reading.measure(|| self.read_band(&band, room?));
                    if send_filled.send(read.map(|samples| (band, samples))).is_err() {
                        break;
                    }
                }
            };
            thread::Builder::new().spawn_scoped(scope, read)?;
            for band in filled {
                let (band, samples) = band?;
                work(band, &samples)?;
                // After the last band, nobody takes it.
                let _ = send_spent.send(samples.data);
            }
            Ok(())
        })
    }

    fn read_band(&self, band: &Range<usize>, mut room: Data) -> Result<Array> {
        let (dtype, width) = (room.dtype(), band.len());
        with_values!(&mut room, |samples| samples.truncate(width * self.count));
        let read = |(frame, bytes): (usize, &mut [u8])| {
            let (file, start) = match &self.files[..] {
                [cube] => (cube, frame * self.pixels() + band.start),
                files => (&files[frame], band.start),
            };
            let integers = file.read(start..start + width, dtype, bytes);
            let mut integers = integers.with_context(|| cannot_read(&file.name))?;
            integers.iter_mut().for_each(|(at, _)| *at += frame * width);
            Ok(integers)
        };
        let frames = room.bytes_mut().chunks_mut(width * dtype.size()).enumerate();
        let integers = parallel::try_map(frames, read)?.concat();
        Ok(Array { integers, ..Array::new([self.count, width], room) })
    }
}

/// With all the axes of a TIFF's pages as one.
fn paged(shape: &[usize], origin: &Origin) -> Vec<usize> {
    let (pages, page) = shape.split_at(origin.page_axes.len());
    pages.iter().copied().reduce(|all, len| all * len).into_iter().chain(page.to_vec()).collect()
}

impl Source {
    fn new(Opened { name, contents, missing }: Opened) -> Self {
        Self { name, body: contents.body, integers: contents.integers, missing }
    }

    /// Fills `bytes` with a run of samples as `dtype`, and gives the [`Array::integers`] among them.
    fn read(
        &self,
        run: Range<usize>,
        dtype: Dtype,
        bytes: &mut [u8],
    ) -> Result<Vec<(usize, i128)>> {
        let marked = self.missing.filter(|_| dtype.kind() == Kind::Float);
        let data: Data = match &self.body {
            Body::Raw(raw) if raw.stores(dtype) && self.integers.is_empty() && marked.is_none() => {
                return raw.read_into(run.start, bytes).map(|()| Vec::new());
            }
            Body::Raw(raw) => raw.read(run.clone())?,
            Body::Loaded(data) => with_values!(data, |values| values[run.clone()].to_vec().into()),
        };
        let listed = self.integers.iter().filter(|(at, _)| run.contains(at));
        let integers = listed.map(|&(at, integer)| (at - run.start, integer)).collect();
        let mut samples = Array { integers, ..Array::new([run.len()], data) };
        if dtype == Dtype::F64 {
            samples = samples.into_f64();
        }
        samples.data = samples.data.cast_to(dtype);
        marked.into_iter().for_each(|sample| samples.mark_missing(sample));
        bytes.copy_from_slice(samples.data.bytes());
        Ok(samples.integers)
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
