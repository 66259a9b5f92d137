"""The real nginx, running deploy/nginx.conf with this machine's ports and paths."""

import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.server import free_ports, is_listening, require, run_process
from webapp.resources import ROOT

PREFIX = "/tools/mt"
MAIN_FILE = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path spool/body;
    proxy_temp_path spool/proxy;
    fastcgi_temp_path spool/fastcgi;
    scgi_temp_path spool/scgi;
    uwsgi_temp_path spool/uwsgi;
    include site.conf;
}
"""


def edited(text, edits):
    for pattern, replacement in edits.items():
        text, count = re.subn(pattern, replacement, text)
        assert count, f"the configuration no longer has {pattern}"
    return text


def replica_ports(replicas):
    """One replica stands in for both."""
    addresses = [urlsplit(url).netloc for url in (replicas[0], replicas[-1])]
    return {r"127\.0\.0\.1:800([12])\b": lambda found: addresses[int(found[1]) - 1]}


@contextmanager
def run_nginx(*replicas, strip=True, secrets=None, edits=None):
    """nginx in front of the given server addresses. Its `url` ends in /tools/mt.

    It keeps its TLS and sign-on only when given a folder of `secrets`. Its `log` has its access
    and error logs.
    """
    program, (port, plain_port) = require("nginx"), free_ports(2)
    changes = replica_ports(replicas) | {
        r"listen 80": f"listen 127.0.0.1:{plain_port}",
        r"listen 443": f"listen 127.0.0.1:{port}",
        r"/var/log/nginx/\S+\.log": "logs.txt",
    }
    if secrets:
        changes[r"/etc/(ssl/certs|ssl/private|nginx)/(?=intranet|enface\.ht)"] = f"{secrets}/"
    else:
        changes |= {r" ssl;": ";", r"(?m)^ *(ssl_|auth_basic).*\n": ""}
    if not strip:
        changes[r"proxy_pass http://enface/\w*;"] = "proxy_pass http://enface;"
    site = edited((ROOT / "deploy/nginx.conf").read_text("utf-8"), changes | (edits or {}))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "spool").mkdir()
        (folder / "site.conf").write_text(site, "utf-8")
        (folder / "nginx.conf").write_text(MAIN_FILE, "utf-8")
        with run_process([program, "-p", name, "-c", "nginx.conf", "-e", "logs.txt"]) as nginx:
            nginx.wait_for(lambda: is_listening(port))
            nginx.log_file = folder / "logs.txt"
            nginx.url = f"{'https' if secrets else 'http'}://127.0.0.1:{port}{PREFIX}"
            nginx.plain_url = f"http://127.0.0.1:{plain_port}{PREFIX}"
            # Without the folder, any attempt to write a request or a reply to disk fails.
            (folder / "spool").rename(folder / "out-of-reach")
            yield nginx
