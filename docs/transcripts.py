"""Run the commands of the README and the guides, and paste their output into the pages.

    python docs/transcripts.py [PAGE ...]

The commands of a page run in order in a new folder. Two kinds of fenced block take part:

- `console` holds commands after `$ `, each followed by its output. With `console paragraphs=1,-1`,
  only the first and the last paragraph of the output are shown.
- A block with `file=NAME` after its language is written to that file.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs" / "guide").glob("*.md"))]
SHOWN_FOLDER = "/home/you"
OMISSION = "[…]"

BLOCK = re.compile(r"^```(\w+)(?: (file|paragraphs)=(\S+))?\n(.*?)^```$", re.M | re.S)
# A terminal shows these lines as a progress bar. How many there are depends on the machine's speed.
PROGRESS = re.compile(
    r"[^:]*…"  # Reviewing…
    r"|[^:]*: ([\d,]+ of [\d,]+|\d+%)(, .* left)?"  # Reviewing: 13 of 27, 5s left
    r"|[\d,]+( of [\d,]+)? games?\b[^:]*"  # 71 of 100 games, 6.1 games/s, 5s left
)
TIME = re.compile(r", [\d.,]+ games/s|(?<![\w.])\d[\d.,]* ?(ms|s)\b")


def refreshed(page: str) -> str:
    """Return the text of a page, with the output that its commands print now."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        return BLOCK.sub(lambda block: _refreshed_block(block, folder), page)


def without_times(page: str) -> list[str]:
    """Return the lines of a page without times, and without the table widths that times affect."""
    text = re.sub("─+", "─", TIME.sub("", page))
    return [" ".join(line.split()) for line in text.splitlines()]


def _refreshed_block(block: re.Match[str], folder: Path) -> str:
    language, option, value, body = block.groups()
    if option == "file":
        (folder / value).write_text(body, encoding="utf-8")
    if language != "console":
        return block[0]
    lines = [block[0].partition("\n")[0]]
    for command in re.findall(r"^\$ (.*)", body, re.M):
        output = _output_of(command, folder)
        lines += [f"$ {command}", *(_excerpt(output, value) if option else output).splitlines()]
    return "\n".join([*lines, "```"])


def _output_of(command: str, folder: Path) -> str:
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "POTION_HOME": str(folder / ".local/share/potion-ai"),
        "COLUMNS": "100",
        "TTY_COMPATIBLE": "0",
        "PYTHONUNBUFFERED": "1",  # keeps standard output and standard error in order
        "PYTHONUTF8": "1",
    }
    result = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    lines = result.stdout.replace(str(folder), SHOWN_FOLDER).splitlines()
    lines = [line.rstrip() for line in lines if not PROGRESS.fullmatch(line)]
    if result.returncode:
        lines.append(f"[exit status {result.returncode}]")
    return "\n".join(lines)


def _excerpt(output: str, numbers: str) -> str:
    """Keep the paragraphs with these numbers, which count from 1, or from the end if negative."""
    paragraphs = output.split("\n\n")
    wanted = {int(number) for number in numbers.split(",")}
    shown: list[str] = []
    for number, paragraph in enumerate(paragraphs, 1):
        if wanted & {number, number - len(paragraphs) - 1} or "[exit status" in paragraph:
            shown.append(paragraph)
        elif shown[-1:] != [OMISSION]:
            shown.append(OMISSION)
    return "\n\n".join(shown)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or PAGES):
        old = path.read_text(encoding="utf-8")
        new = refreshed(old)
        if without_times(new) == without_times(old):
            print(f"{path.name} is up to date.")
        else:
            path.write_text(new, encoding="utf-8")
            print(f"{path.name} has new output. Check that the text around it is still true.")
