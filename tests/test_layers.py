"""Imports point one way, as docs/architecture.md draws them."""

import ast

import pytest

from webapp.resources import PACKAGE

LAYERS = ["web", "documents", "translation", "inference", "store", "models"]
ALLOWED = {layer: set(LAYERS[index:]) for index, layer in enumerate(LAYERS)}
ALLOWED["training"] = {"training"} | ALLOWED["translation"]
PACKAGES = {"cli", *ALLOWED}


def imported_modules(package):
    for path in (PACKAGE / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("package", ALLOWED)
def test_a_layer_imports_only_those_below_it(package):
    modules = [name.split(".") for name in imported_modules(package)]

    assert {parts[1] for parts in modules if parts[0] == "webapp"} & PACKAGES <= ALLOWED[package]
    assert package == "web" or "flask" not in {parts[0] for parts in modules}
