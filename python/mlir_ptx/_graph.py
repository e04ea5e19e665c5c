"""Control-flow graphs."""

import subprocess

from ._errors import Error, decode, encode


class Graph:
    """A graph for Graphviz. It prints as its `source`, and a notebook draws it."""

    def __init__(self, source: str) -> None:
        self.source = source

    def __repr__(self) -> str:
        return self.source

    def to_svg(self) -> str:
        """Draws it with Graphviz's `dot`, which must be on the PATH."""
        try:
            done = subprocess.run(["dot", "-Tsvg"], input=encode(self.source), capture_output=True)
        except OSError as error:
            raise Error(f"drawing needs Graphviz's 'dot' on the PATH: {error.strerror}") from None
        if done.returncode != 0:
            raise Error(f"'dot' failed: {decode(done.stderr).strip()}")
        return decode(done.stdout)

    def _repr_svg_(self) -> str:
        return self.to_svg()
