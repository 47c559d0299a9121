"""Run the `python` and `sh` blocks of the given Markdown pages, in the current folder.

A page's Python blocks are one program. Each shell line must end with status 0, or with the one that a comment
`# exit status N` names.
"""

import re
import subprocess
import sys
from pathlib import Path

for page in map(Path, sys.argv[1:]):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    program, script = ("".join(code for kind, code in blocks if kind == each) for each in ("python", "sh"))
    subprocess.run([sys.executable, "-c", program], check=True)
    for line in filter(None, script.replace("\\\n", " ").splitlines()):
        print(f"$ {line}", flush=True)
        expected = re.search(r"# exit status (\d+)", line)
        status = subprocess.run(["bash", "-c", line]).returncode
        if status != (int(expected[1]) if expected else 0):
            sys.exit(f"{page.name}: `{line}` ended with status {status}")
