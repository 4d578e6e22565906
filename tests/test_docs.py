"""Runs the commands and programs that README.md and docs/*.md show.

Each page runs from top to bottom in a scratch folder of its own, which starts with a copy of `examples/` in it, so
commands read as they would from the root of a checkout, and see the files that earlier blocks of the page wrote.

    ```console          Each `$ command` runs in bash, and must print the lines after it (standard error included).
                        A line of `...` stands for any number of lines, and `...` within a line for any text. A command
                        continues after a backslash. `$ echo $?` shows the exit code of the command before it.
    ```python           Runs as a program, and must end without an exception. Say what it gives with `assert`.
    ```LANG title="F"   Is written to the file F, and not run.

Any other block, such as ```sh, is only shown: use one for what needs the network or an outside tool.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PYTHON = shlex.quote(sys.executable)
PRELUDE = f'python() {{ {PYTHON} "$@"; }}; tosa-verify() {{ python -m tosa_verify "$@"; }}'
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if re.search("^```(console|python)$", page.read_text("utf-8"), re.MULTILINE)
]


def shows(expected, printed):
    lines = (
        r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.rstrip().split("..."))) + r" *\n"
        for line in expected.splitlines()
    )
    return re.fullmatch("".join(lines) + r"\n*", printed.rstrip("\n") + "\n" * (1 + expected.endswith("\n\n")))


def run(arguments, folder):
    environment = {**os.environ, "NO_COLOR": "1", "PYTHONUTF8": "1"}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.run(arguments, cwd=folder, env=environment, stdin=subprocess.DEVNULL, timeout=300, **output)


def run_session(text, folder):
    assert text.startswith("$ "), f"a console block starts with a command:\n{text}"
    code = 0
    for command, expected in COMMAND.findall(text):
        result = run(["bash", "-c", f"{PRELUDE}; (exit {code}); {command}"], folder)
        assert shows(expected, result.stdout), f"$ {command}\n{result.stdout}\nbut the page shows\n{expected}"
        assert expected or result.returncode == 0, f"$ {command}\nfailed in silence"
        code = result.returncode


@pytest.mark.skipif(not shutil.which("bash"), reason="the commands are written for bash")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_shows_what_happens(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(text, "utf-8")
        elif language == "console":
            run_session(text, tmp_path)
        elif language == "python":
            result = run([sys.executable, "-c", text], tmp_path)
            assert result.returncode == 0, f"{text}\n{result.stdout}"


@pytest.mark.parametrize(
    ("expected", "printed", "agree"),
    [
        ("a\n...\nd\n", "a\nb\nc\nd\n", True),
        ("a ... z\n", "a to z\n", True),
        ("", "", True),
        ("a\n", "a\nb\n", False),
        ("a\n...\nd\n", "a\nb\n", False),
        ("", "a\n", False),
    ],
)
def test_only_dots_stand_for_other_output(expected, printed, agree):
    assert bool(shows(expected, printed)) == agree
