"""Drivers, threads, signals, forks and the exit, each in a process of its own."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rankfold as rf

# On a software adapter, a single turn would outlast the time limit.
LONG_CALL = """
image = np.random.default_rng(0).random((4096, 4096))
def long_call(image=image):
    while True:
        rf.trim_mean_filter(image, 0.1, 255)
"""


def output_of(*parts, **variables):
    source = "\n".join(["import numpy as np, rankfold as rf", *map(textwrap.dedent, parts)])
    done = subprocess.run(
        [sys.executable, "-P", "-W", "ignore", "-c", source],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def test_with_no_driver_it_imports_and_then_gives_the_remedy():
    printed = output_of(
        """
        print(rf.is_available(), rf.devices())
        try:
            rf.sort([1])
        except RuntimeError as error:
            print(error)
        """,
        WGPU_BACKEND="vulkan",
        VK_DRIVER_FILES="none.json",
    )
    assert printed.startswith("False []") and "install a Vulkan" in printed


def test_a_variable_picks_the_device():
    source = """
        try:
            print(rf.sort([2, 1]))
        except RuntimeError as error:
            print(error)
        """
    assert output_of(source, RANKFOLD_DEVICE="0") == "[1 2]\n"
    for bad in ("99", "-1"):
        assert output_of(source, RANKFOLD_DEVICE=bad).startswith(f"RANKFOLD_DEVICE is '{bad}'")


def test_only_a_software_adapter_gets_a_warning_and_only_one():
    printed = output_of(
        """
        import warnings
        with warnings.catch_warnings(record=True, action="always") as caught:
            rf.sort([1]), rf.sort([1])
        print([it.filename for it in caught] == ["<string>"] * (rf.devices()[0].kind == "software"))
        """,
        RANKFOLD_DEVICE="0",
    )
    assert printed == "True\n"


@pytest.mark.parametrize("dtype", [np.int32, np.float64])
def test_threads_that_add_to_one_array_lose_nothing(dtype):
    total, indices = np.zeros(1, dtype), np.zeros(50_000, int)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: rf.add_at(total, indices, 1), range(16)))
    assert total == 800_000


def test_threads_call_at_once():
    shared = np.random.default_rng(0).integers(0, 99, (9, 3000)).astype(np.float32)

    def check(at):
        given = rf.to_device(shared) if at % 2 else shared
        assert np.array_equal(rf.median(given, 0), np.median(shared, 0))
        assert np.array_equal(rf.sort(given), np.sort(shared))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(check, range(12)))


@pytest.mark.parametrize("given", ["image", "rf.to_device(image)"])
def test_ctrl_c_from_another_thread_ends_a_call_and_the_next_one_works(given):
    # The timer could not run at all if the call kept the GIL.
    source = f"""
        import signal, threading
        # A background job starts with this signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        given = {given}
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        try:
            long_call(given)
        except KeyboardInterrupt:
            print(rf.sort([2, 1]))
        """
    assert output_of(LONG_CALL, source) == "[1 2]\n"


def test_the_interpreter_exits_during_a_daemons_call():
    source = """
        import threading, time
        kept = rf.to_device([1])
        threading.Thread(target=long_call, daemon=True).start()
        time.sleep(0.3)
        print("done")
        """
    assert output_of(LONG_CALL, source) == "done\n"


if hasattr(os, "fork"):

    def test_a_fork_works_before_the_first_call_and_names_spawn_after_it():
        source = """
            import os, sys
            def in_child():
                if os.fork() == 0:
                    try:
                        print(rf.sort([2, 1]))
                    except RuntimeError as error:
                        print("spawn" in str(error), rf.is_available())
                    sys.exit(3)
                assert os.waitstatus_to_exitcode(os.wait()[1]) == 3
            in_child()
            kept = rf.to_device([1])
            in_child()
            print(kept.numpy())
            """
        assert output_of(source) == "[1 2]\nTrue False\n[1]\n"
