"""The commands and links that the docs show."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
REDSTEP = Path(os.environ["REDSTEP"])
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
# Its steps build on each other, and tests/protocol follows them.
ADAPTER_GUIDE = ROOT / "docs/testing-your-engine.md"


def script_of(page):
    """The page's shell examples that use redstep alone. A line may end in `# exits N`."""
    blocks = re.findall(r"^ *```sh\n *(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)
    script = "".join(block for block in blocks if re.match(r"redstep |\w+\(\) ", block))
    return re.sub(
        r"^(.*?) +# exits (\d).*$",
        r'status=0; \1 || status=$?; test "$status" = \2',
        script,
        flags=re.MULTILINE,
    )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page != ADAPTER_GUIDE and script_of(page)],
    ids=lambda page: page.name,
)
def test_commands_work(page, tmp_path):
    (tmp_path / "corpus").symlink_to(ROOT / "corpus")
    sample = ROOT / "corpus/cases/quirks/short-pulse-into-a-lamp.json"
    for name in ("door.litematic", "repro.json"):
        subprocess.run([REDSTEP, "convert", sample, tmp_path / name], check=True)
    subprocess.run(
        ["bash", "-eux", "-c", script_of(page)],
        cwd=tmp_path,
        env={**os.environ, "PATH": f"{REDSTEP.parent}:{os.environ['PATH']}"},
        check=True,
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
