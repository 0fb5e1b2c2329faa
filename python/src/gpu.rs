//! The process's one context, and what surrounds a call on it: the GIL, signals, forks and the exit.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyRuntimeError, PySystemExit};
use pyo3::prelude::*;
use rankfold::wgpu::{AdapterInfo, CommandEncoder};
use rankfold::{Context, Error};

use crate::failure::{Failure, Outcome};

/// Each look for a signal has to wait for the GIL.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);
const DEVICE_VARIABLE: &str = "RANKFOLD_DEVICE";

static CONTEXT: Mutex<Option<Context>> = Mutex::new(None);
/// The process that first reached a driver.
static OWNER: AtomicU32 = AtomicU32::new(0);
/// Each call holds it for reading, so that the exit can wait for them.
static IN_DRIVER: RwLock<()> = RwLock::new(());
static EXITING: OnceLock<ThreadId> = OnceLock::new();

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Such a child has none of its parent's threads, and any lock may be held for good.
#[pyfunction]
pub fn is_forked() -> bool {
    ![0, std::process::id()].contains(&OWNER.load(SeqCst))
}

/// Drivers crash if a daemon thread is still inside them while the process exits.
fn check_not_exiting() -> PyResult<()> {
    let is_other = EXITING.get().is_some_and(|&exiting| exiting != thread::current().id());
    if is_other { Err(PySystemExit::new_err(())) } else { Ok(()) }
}

/// Runs `work` without the GIL, and turns a panic into an exception.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Outcome<T> + Send) -> PyResult<T> {
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let message = text.or(panic.downcast_ref().copied()).unwrap_or("a panic").into();
        Err(Error::Internal { message }.into())
    });
    Ok(outcome?)
}

/// [`detached`], for work that needs the threads or the driver of this process.
pub fn owned<T: Send>(py: Python<'_>, work: impl FnOnce() -> Outcome<T> + Send) -> PyResult<T> {
    if is_forked() {
        return Err(PyRuntimeError::new_err(
            "this process was forked after its parent had used the GPU, and cannot use it; start \
             processes with multiprocessing.get_context('spawn')",
        ));
    }
    OWNER.store(std::process::id(), SeqCst);
    detached(py, || {
        let _inside = IN_DRIVER.read();
        check_not_exiting()?;
        work()
    })
}

fn context() -> Outcome<Context> {
    let mut context = lock(&CONTEXT);
    if let Some(opened) = &*context {
        return Ok(opened.clone());
    }
    let opened = match std::env::var(DEVICE_VARIABLE).ok().filter(|text| !text.is_empty()) {
        None => Context::new()?,
        Some(text) => {
            let opened = text.parse().map_err(|_| "not a position in rankfold.devices()".into());
            let opened = opened.and_then(|at| Context::on_adapter(at).map_err(|it| it.to_string()));
            opened.map_err(|why: String| {
                PyRuntimeError::new_err(format!("{DEVICE_VARIABLE} is '{text}': {why}"))
            })?
        }
    };
    Ok(context.insert(opened).clone())
}

pub struct Call {
    pub gpu: Context,
    /// Why the call was cancelled.
    interruption: Arc<OnceLock<PyErr>>,
}

impl Call {
    /// For an operation's `cancel_when`.
    pub fn interrupted(&self) -> impl Fn() -> bool + Send + Sync + 'static {
        let (interruption, last) = (self.interruption.clone(), Mutex::new(Instant::now()));
        move || {
            let mut last = lock(&last);
            if last.elapsed() < SIGNAL_INTERVAL {
                return false;
            }
            let checked =
                check_not_exiting().and_then(|()| Python::attach(|py| py.check_signals()));
            *last = Instant::now();
            checked.map_err(|error| interruption.set(error)).is_err()
        }
    }

    pub fn submit(
        &self,
        record: impl FnOnce(&mut CommandEncoder) -> rankfold::Result<()>,
    ) -> Outcome {
        // Recorded work shares its scratch, but each submission is whole and the queue keeps their order.
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        record(&mut encoder)?;
        self.gpu.queue().submit([encoder.finish()]);
        Ok(())
    }
}

/// [`owned`], on the context.
pub fn call<T: Send>(py: Python<'_>, work: impl FnOnce(&Call) -> Outcome<T> + Send) -> PyResult<T> {
    let interruption = Arc::<OnceLock<PyErr>>::default();
    let outcome = owned(py, || {
        let outcome = work(&Call { gpu: context()?, interruption: interruption.clone() });
        if let Err(Failure::Library(Error::DeviceLost)) = outcome {
            *lock(&CONTEXT) = None;
        }
        outcome
    });
    interruption.get().map_or(outcome, |error| Err(error.clone_ref(py)))
}

type Description = (String, String, String);

fn describe(adapter: AdapterInfo) -> Description {
    (adapter.name, format!("{:?}", adapter.device_type), adapter.backend.to_string())
}

#[pyfunction]
pub fn adapters(py: Python<'_>) -> PyResult<Vec<Description>> {
    owned(py, || Ok(Context::adapters().into_iter().map(describe).collect()))
}

#[pyfunction]
pub fn open(py: Python<'_>) -> PyResult<Description> {
    call(py, |call| Ok(describe(call.gpu.adapter_info())))
}

/// Ends the calls of other threads, and lets them start no more.
#[pyfunction]
pub fn close(py: Python<'_>) {
    EXITING.get_or_init(|| thread::current().id());
    py.detach(|| {
        let _alone = IN_DRIVER.write();
        *lock(&CONTEXT) = None;
    });
}

#[pyfunction]
pub fn set_memory_budget(py: Python<'_>, bytes: u64) -> PyResult<()> {
    call(py, |call| Ok(call.gpu.set_memory_budget(bytes)?))
}

#[pyfunction]
pub fn release_memory(py: Python<'_>) -> PyResult<()> {
    owned(py, || {
        lock(&CONTEXT).iter().for_each(Context::release_memory);
        Ok(())
    })
}
