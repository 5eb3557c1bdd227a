"""Runs the examples in the pages that it is given, and checks their links. docs/testing.md lists the kinds of block."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# With `--help` at its end, a command parses its arguments and does nothing else.
PARSE_ONLY = 'hashlife() { command hashlife "$@" --help; }\n'


def run(folder, *command):
    """Whether a command succeeded, and all that it printed."""
    env = {"PATH": os.environ["PATH"], "HOME": folder, "LANG": "C.UTF-8"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, cwd=folder, env=env, encoding="utf-8", timeout=120, **streams)
    return done.returncode == 0, done.stdout


def shows(shown, printed):
    """Three dots stand for any lines if they are a line, and for the rest of a line at its end."""
    lines = (re.sub(r"\\ \\\.\\\.\\\.$", ".*", re.escape(line)) + " *\n" for line in shown.splitlines())
    return re.fullmatch("".join("(.*\n)*" if line == "\\.\\.\\. *\n" else line for line in lines), printed)


def results(page, folder, language, mark, text):
    """For each check of one block: whether it passed, and what to print if not."""
    if mark.startswith("file="):
        Path(folder, mark.removeprefix("file=")).write_text(text)
    elif (language, mark) == ("sh", "parse-only"):
        yield run(folder, "bash", "-nc", text)
        yield run(folder, "bash", "-ec", PARSE_ONLY + "\n".join(re.findall(r"^hashlife .*", text, re.MULTILINE)))
    elif language == "sh":
        yield run(folder, "bash", "-eo", "pipefail", "-c", text)
    elif language == "python":
        yield run(folder, sys.executable, "-c", text)
    elif language == "console":
        for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
            command, shown = example.split("\n", 1)
            printed = run(folder, "bash", "-c", command)[1]
            yield shows(shown, printed), f"$ {command}\n{printed}"
    elif language == "rust":
        yield f'"../{page}"' in Path("tests/manual.rs").read_text(), "tests/manual.rs does not include this page"
    else:
        yield language in ("pycon", "text") or mark == "unchecked", "nothing runs this kind of block"


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def faults(page):
    with tempfile.TemporaryDirectory() as folder:
        for block in BLOCK.finditer(page.read_text()):
            line = block.string.count("\n", 0, block.start()) + 1
            yield from (f"{page}:{line}: {why}" for ok, why in results(page, folder, *block.groups()) if not ok)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: the link to {path}#{anchor} leads nowhere"


found = [fault for page in sys.argv[1:] for fault in faults(Path(page))]
print(*found, f"{len(found)} faults in {len(sys.argv) - 1} pages", sep="\n")
sys.exit(bool(found))
