# RUN: %pytest %s

import doctest
import re


def test_the_examples_of_the_page(root, monkeypatch):
    monkeypatch.chdir(root)
    page = root / "docs" / "python.md"
    # An empty line in place of a fence ends the output of the example above it.
    text = re.sub(r"^```.*$", "", page.read_text(), flags=re.M)
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    outcome = doctest.DocTestRunner(optionflags=flags).run(examples)
    assert outcome.attempted > 10 and outcome.failed == 0
