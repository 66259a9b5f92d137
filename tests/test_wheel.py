"""A built wheel, installed in a clean environment outside the checkout."""

import re
import subprocess
import sys
import venv

import pytest
import requests

from tests.support.server import run_server
from webapp.resources import ROOT

pytestmark = pytest.mark.reference


def test_the_wheel_serves_the_page_and_translates_both_pairs(tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path]
    subprocess.run([*build, ROOT], check=True)
    venv.create(tmp_path / "clean", with_pip=True)
    programs = tmp_path / "clean" / "bin"
    [wheel] = tmp_path.glob("*.whl")
    install = [programs / "pip", "install", "--quiet", "--no-compile", wheel]
    subprocess.run([*install, "--constraint", ROOT / "constraints.txt"], check=True)

    with run_server((programs / "enface", "serve", "--port", "0"), cwd=tmp_path) as server:
        page = requests.get(f"{server.url}/", timeout=60)
        assets = re.findall(r'(?:href|src)="(static/[^"]+)"', page.text)
        assert assets
        assert all(requests.get(f"{server.url}/{asset}", timeout=60).ok for asset in assets)
        for target, word in (("fr", "maison"), ("es", "casa")):
            fields = {"q": "The house is small.", "source": "en", "target": target}
            reply = requests.post(f"{server.url}/translate", json=fields, timeout=60)
            assert word in reply.json()["translatedText"]
