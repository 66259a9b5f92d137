import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.echo import EchoEngine, echo_app
from tests.support.server import require, run_echo_server
from tests.web.asking import SIGN_ON


@pytest.fixture
def engine():
    return EchoEngine()


@pytest.fixture
def client(engine):
    return echo_app(engine).test_client()


@pytest.fixture(scope="package")
def replica():
    """Real gunicorn with default settings, and no model."""
    with run_echo_server() as running:
        yield running


@pytest.fixture(scope="package")
def secrets():
    """The certificate, its key and the password file that the proxies' configurations name."""
    with tempfile.TemporaryDirectory() as name:
        # Started by root, Apache reads the passwords as another user.
        Path(name).chmod(0o755)
        write_secrets(Path(name))
        yield Path(name)


def write_secrets(folder):
    openssl = require("openssl")
    request = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=127.0.0.1 "
        "-addext subjectAltName=IP:127.0.0.1 -keyout intranet.key -out intranet.pem"
    )
    subprocess.run([openssl, *request.split()], cwd=folder, check=True, capture_output=True)
    user, password = SIGN_ON
    hashed = subprocess.check_output([openssl, "passwd", "-apr1", password], text=True)
    (folder / "enface.htpasswd").write_text(f"{user}:{hashed}")
