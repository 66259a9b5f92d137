"""The real Apache, running deploy/apache.conf with this machine's ports and paths."""

import signal
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.nginx import PREFIX, edited, replica_ports
from tests.support.server import free_ports, is_listening, missing, require, run_process
from webapp.resources import ROOT

MODULE_FILE = "/usr/lib/apache2/modules/mod_{}.so"
DEBIAN_DEFAULTS = "mpm_event alias auth_basic authn_core authn_file authz_core authz_user deflate"
ALSO_NEEDED = "env filter setenvif proxy slotmem_shm unique_id"


@contextmanager
def run_apache(*replicas, secrets, edits=None):
    """Like `run_nginx`. It loads Debian's default modules and those that the file asks for."""
    program, (port, plain_port) = require("apache2"), free_ports(2)
    if not Path(MODULE_FILE.format("security2")).exists():
        missing("ModSecurity for Apache")
    site = (ROOT / "deploy/apache.conf").read_text("utf-8")
    asked_for = site.partition("a2enmod")[2].partition("\n")[0]
    modules = f"{DEBIAN_DEFAULTS} {ALSO_NEEDED} {asked_for}".split()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Started by root, Apache keeps the rate limit's counts as another user.
        counts = folder / "counts"
        counts.mkdir()
        counts.chmod(0o777)
        folder.chmod(0o755)
        changes = replica_ports(replicas) | {
            r"\*:80": f"127.0.0.1:{plain_port}",
            r"\*:443": f"127.0.0.1:{port}",
            r"/var/log/apache2/\S+\.log": "logs.txt",
            r"/etc/(ssl/certs|ssl/private|apache2)/(?=intranet|enface\.ht)": f"{secrets}/",
        }
        lines = [
            *(f"LoadModule {each}_module {MODULE_FILE.format(each)}" for each in modules),
            f"Listen 127.0.0.1:{port}\nListen 127.0.0.1:{plain_port}",
            f"DefaultRuntimeDir {folder}",
            "ServerName 127.0.0.1\nPidFile apache.pid\nErrorLog logs.txt",
            f"SecDataDir {counts}",
            "User www-data\nGroup www-data",
            edited(site, changes | (edits or {})),
        ]
        (folder / "apache.conf").write_text("\n".join(lines), "utf-8")
        with run_process([program, "-d", name, "-f", "apache.conf", "-DFOREGROUND"]) as apache:
            apache.wait_for(lambda: is_listening(port))
            apache.log_file = folder / "logs.txt"
            apache.url = f"https://127.0.0.1:{port}{PREFIX}"
            apache.plain_url = f"http://127.0.0.1:{plain_port}{PREFIX}"
            try:
                yield apache
            finally:
                # A clean stop gives back its shared memory.
                apache.process.send_signal(signal.SIGTERM)
                apache.process.wait()
