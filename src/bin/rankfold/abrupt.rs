//! Runs that end with no unwinding, by a signal or for want of memory, and leave no partial file.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::{CString, c_int};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Once, OnceLock};

#[cfg(unix)]
const SIGNALS: &[c_int] =
    &[libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGXCPU, libc::SIGXFSZ];
#[cfg(not(unix))]
const SIGNALS: &[c_int] = &[libc::SIGINT, libc::SIGTERM];

/// A list that only grows, so that a signal handler can walk it with no lock.
struct Partial {
    path: CString,
    next: OnceLock<Box<Partial>>,
}

static PARTIAL: OnceLock<Box<Partial>> = OnceLock::new();

/// Whatever has this path is removed if the run ends abruptly.
pub fn remove_at_the_end(path: &Path) -> io::Result<()> {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(|| {
        for &signal in SIGNALS {
            // SAFETY: on Unix the handler neither allocates nor locks. What is ignored, as by `nohup`, stays so.
            unsafe {
                if libc::signal(signal, libc::SIG_IGN) != libc::SIG_IGN {
                    libc::signal(signal, on_signal as *const () as libc::sighandler_t);
                }
            }
        }
    });
    let path = CString::new(path.as_os_str().as_encoded_bytes())?;
    let (mut end, mut partial) = (&PARTIAL, Box::new(Partial { path, next: OnceLock::new() }));
    while let Err(refused) = end.set(partial) {
        (end, partial) = (&end.wait().next, refused);
    }
    Ok(())
}

fn remove_partial_files() {
    for partial in std::iter::successors(PARTIAL.get(), |partial| partial.next.get()) {
        // SAFETY: the path ends in NUL.
        #[cfg(unix)]
        unsafe {
            libc::unlink(partial.path.as_ptr())
        };
        // There `unlink` takes no UTF-8, and Ctrl-C is handled on a thread of its own.
        #[cfg(not(unix))]
        let _ = fallibly(|| std::fs::remove_file(&*partial.path.to_string_lossy()));
    }
}

/// The run still dies of the signal, by which a shell knows to stop its script.
extern "C" fn on_signal(signal: c_int) {
    remove_partial_files();
    // SAFETY: a handler may call both.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

thread_local!(static MAY_FAIL: Cell<bool> = const { Cell::new(false) });

/// For an allocation whose caller reports its failure, and can say more about it.
pub fn fallibly<T>(allocate: impl FnOnce() -> T) -> T {
    MAY_FAIL.set(true);
    let allocated = allocate();
    MAY_FAIL.set(false);
    allocated
}

/// The system's, but it ends the run with an error where Rust would abort.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn checked(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() && !MAY_FAIL.get() {
        remove_partial_files();
        let _ = writeln!(io::stderr(), "rankfold: error: {bytes} more bytes do not fit in memory");
        // SAFETY: it only ends the process. `exit` would run the driver's handlers, which allocate.
        unsafe { libc::_exit(1) }
    }
    memory
}

// SAFETY: each call goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(memory, layout, size) }, size)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
