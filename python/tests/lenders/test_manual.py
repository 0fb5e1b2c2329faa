"""The Python examples of the README and the manual run."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from astropy.io import fits

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["README.md", "python/README.md", "docs/python.md"])
def test_its_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    Path("frames").mkdir()
    for at, frame in enumerate(np.random.default_rng(0).poisson(900, (7, 20, 30))):
        fits.writeto(f"frames/{at}.fits", frame.astype(np.uint16))
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    for example in examples:
        subprocess.run([sys.executable, "-c", example], check=True)
    assert Path("sky.png").exists() == (page == "docs/python.md")
