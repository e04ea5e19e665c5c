"""Prints a test as PTX: expand.py FILE [bug].

Each kernel gets the file's registers, and the text of each `.macro` that it names. With `bug`, the
lines that end in "needed" are left out.
"""

import re
import sys
from functools import partial
from pathlib import Path

text = Path(sys.argv[1]).read_text()
if sys.argv[2:]:
    text = re.sub(r".*; // needed\n", "", text)

REGISTERS, MACRO = r"(?m)^\.reg .*\n", r"(?ms)^\.macro (\w+)\((\w*)\) (\{.*?^\})\n"
registers, macros = "".join(re.findall(REGISTERS, text)), re.findall(MACRO, text)
text = re.sub(REGISTERS, "", re.sub(MACRO, "", text))
text = re.sub(r"(?m)^\.entry .*\n", lambda entry: entry[0] + registers, text)


def expand(parameter, body, use):
    body = re.sub(rf"\b{parameter}\b", use[2], body) if parameter else body
    return f"{{ @!{use[1]} bra skipped; {body} skipped: }}" if use[1] else body


for name, parameter, body in macros:
    text = re.sub(rf"(?:@(\w+) )?\b{name}\((\w*)\);", partial(expand, parameter, body), text)
print(text)
