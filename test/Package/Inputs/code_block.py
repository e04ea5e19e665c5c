"""Prints the one block of a language in a Markdown page."""

import re
import sys
from pathlib import Path

page, language = sys.argv[1:]
(block,) = re.findall(rf"^```{language}\n(.*?)^```$", Path(page).read_text(), flags=re.M | re.S)
print(block, end="")
