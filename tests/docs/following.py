"""Following a page as a reader would, in the current folder.

- A block that starts with a comment such as `# fight.toml` is saved as that file.
- Each line of an `sh` block must succeed, and a `python` block must print something.
- In a `console` block, the lines under each `$ command` must be in its output, in order, and `...` stands for any text.
  What follows a `>` is typed at that prompt. Any other prompt gets Enter.

Numbers are not compared for the commands in THRIFT, whose figures and rosters come from simulation.
"""

import io
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

from tests.support.building import antagonist
from tests.support.manual import fenced, text_of

# Added last, so that they outrank the page's own.
THRIFT = {
    "simulate": "--jobs 1 --fights 100",
    "compare": "--jobs 1 --fights 50",
    "balance": "--jobs 1 --fights 100 --shape original",
    "stress": "--jobs 1 --fights 10",
    "night": "--jobs 1 --fights 100",
    "split": "--fights 0",
    "play": "--no-odds",
}
_MOST_PROMPTS = 300
_NUMBER = re.compile(r"[-+<>]?\d(?:[\d,.]*\d)?")


def follow(page):
    """Returns the commands that were run."""
    ran = []
    for language, text in fenced(page):
        if named := re.match(r"# (\S+\.\w+)\n", text):
            Path(named[1]).write_text(text, encoding="utf-8")
        elif language == "sh":
            ran += [run(line) for line in text.splitlines()]
        elif language == "console":
            sessions = (each.splitlines() for each in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:])
            ran += [run(command, shown) for command, *shown in sessions]
        elif language == "python":
            with redirect_stdout(io.StringIO()) as printed:
                exec(text, {})
            assert printed.getvalue()
            ran.append("python")
    return ran


def run(line, shown=()):
    program, command, *arguments = shlex.split(line, comments=True)
    if program == "make":
        recipe = re.search(rf"^{command}:.*\n\t\$\(BIN\)/(.*)", text_of("Makefile"), re.MULTILINE)[1]
        if command == "test":
            assert recipe.startswith("pytest")
        else:
            run(recipe)
        return command
    assert program == "antagonist"
    if command in ("run", "play") and not {"--seed", "--resume"} & set(arguments):
        arguments += ["--seed", "1"]
    with patch("builtins.input", _Typist(shown)):
        ran = antagonist(command, *arguments, *THRIFT.get(command, "").split())
    assert ran.code == 0, f"{line}\n{ran.err}"
    output = iter(ran.out.splitlines())
    for wanted in shown:
        if wanted.strip() not in ("", "..."):
            is_found = any(_matches(wanted, said, command not in THRIFT) for said in output)
            assert is_found, f"{line}\ndid not go on to say\n{wanted}\nin\n{ran.out}"
    return command


def _matches(wanted, said, is_exact=False):
    wanted, said = (" ".join((each if is_exact else _NUMBER.sub("#", each)).split()) for each in (wanted, said))
    return re.fullmatch(".*".join(map(re.escape, wanted.split("..."))), said)


class _Typist:
    """Stands in for `input`, and echoes as a terminal does."""

    def __init__(self, shown):
        self.script = [typed.groups("") for line in shown if (typed := re.fullmatch(r"(.* >)(?: (.*))?", line))]
        self.prompts = 0

    def __call__(self, prompt):
        self.prompts += 1
        if not self.script or self.prompts > _MOST_PROMPTS:
            raise EOFError
        answer = self.script.pop(0)[1] if _matches(self.script[0][0], prompt) else ""
        print(prompt + answer)
        return answer
