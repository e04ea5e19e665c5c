# RUN: %pytest %s

import doctest
import re

import pytest


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("README.md", 4),
        ("docs/device.md", 8),
        ("docs/python.md", 10),
        ("docs/python-tools.md", 10),
        ("docs/inline-asm.md", 3),
    ],
)
def test_the_examples_of_a_page(root, monkeypatch, name, least):
    monkeypatch.chdir(root)
    page = root / name
    # An empty line in place of a fence ends the output of the example above it.
    text = re.sub(r"^```.*$", "", page.read_text(), flags=re.M)
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    outcome = doctest.DocTestRunner(optionflags=flags).run(examples)
    assert outcome.attempted >= least and outcome.failed == 0
