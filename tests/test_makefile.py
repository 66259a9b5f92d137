"""The set-up that `make run` and `make test` share."""

import shutil
import subprocess

from tests.support.server import require
from webapp.resources import ROOT


def test_a_half_made_environment_is_made_again(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    (tmp_path / ".venv" / "bin" / "python").touch()

    command = [require("make"), "--dry-run", "run"]
    assert "-m venv .venv" in subprocess.check_output(command, cwd=tmp_path, text=True)
