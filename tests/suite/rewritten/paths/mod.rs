//! Where the GPU chooses a path, results are right and the path is the one that the data calls for. The
//! kernels say which it was.

mod sorts;
mod sums;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rankfold::Context;
use rankfold::unstable::{self, knobs};

const SPLIT: u32 = 1;
const CELLS: u32 = 2;
const BITONIC: u32 = 4;
const LOOSELY_PACKED: u32 = 8;
const RADIX: u32 = 16;
const RANGE_SPLIT: u32 = 32;
const RANGE_ADD: u32 = 64;
const SCATTER: u32 = 128;
const DISTRIBUTED: u32 = SPLIT | CELLS;

/// The first word of the witness gets the steps above. The next two get a bit for each radix pass that
/// sorts, and for each that only moves.
fn telling(_: &str, mut wgsl: String) -> String {
    let pass = "1u << (params.shift / 8u)";
    let tell = |word: usize, bits: &str| format!("atomicOr(&witness[{word}], {bits});");
    let step = |step: u32| tell(0, &format!("{step}u"));
    let before = [
        ("var moves = split(", step(SPLIT)),
        ("var own = load(batch, thread);", step(CELLS)),
        ("blocks.x = 2u * thread -", step(BITONIC)),
        ("decline();\n    } else", step(LOOSELY_PACKED)),
        ("var targets = load_indices(", step(RANGE_SPLIT)),
        ("add_runs(slice, range, thread);", step(RANGE_ADD)),
        ("deposit_value(own_cells[k]", step(SCATTER)),
        ("rank_digits(worker, stride, counts, &slots);", step(RADIX) + &tell(1, pass)),
        ("if thread < DIGITS { digit_shifts[thread] = tile.start", tell(2, pass)),
    ];
    for (line, telling) in before {
        wgsl = wgsl.replace(line, &(telling + line));
    }
    let binding = wgsl.matches("@binding(").count();
    format!(
        "{wgsl}@group(0) @binding({binding}) var<storage, read_write> witness: array<atomic<u32>, 4>;"
    )
}

fn gpu() -> MutexGuard<'static, Context> {
    static GPU: LazyLock<Mutex<Context>> = LazyLock::new(|| {
        // A kernel that is being timed works even where it has no need to.
        let gpu = super::open(telling, Some((1, 1)));
        Mutex::new(unstable::tuned(&gpu, &[(knobs::host::SUBMISSION_MS, 1 << 30)]))
    });
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

fn told(gpu: &Context, run: impl FnOnce()) -> Vec<u32> {
    let witness = unstable::witness(gpu).unwrap();
    gpu.write(&witness, &[0; 4]).unwrap();
    run();
    gpu.read(&witness).unwrap()
}
