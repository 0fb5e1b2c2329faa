import doctest
import importlib
import inspect

import numpy as np
import pytest
import rankfold


@pytest.mark.parametrize(
    "name", ["rankfold", *sorted(set(rankfold.__all__) - {"Combined", "Device"})]
)
def test_it_has_an_example_that_is_right(name):
    item = getattr(rankfold, name, rankfold)
    names = vars(importlib.import_module(getattr(item, "__module__", "rankfold"))) | {"np": np}
    examples = doctest.DocTestParser().get_doctest(inspect.getdoc(item), names, name, None, None)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 0 and failed == 0
