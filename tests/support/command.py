"""Run `enface`, in this process or as its own."""

import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from webapp.cli import main

ENFACE = Path(sys.executable).with_name("enface")


def enface(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def enface_process(*arguments, **environment):
    command = [ENFACE, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
