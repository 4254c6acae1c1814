import ast
import subprocess
import sys

from support.suites import ROOT

import voyant_core

# A layer may import those after it. Modules at the package's top are the last layer.
ORDER = [
    "cli",
    "server",
    "views",
    "evaluate",
    "travel",
    "agent",
    "verify",
    "tools",
    "llm",
    "store",
    "prompts",
    "records",
    "language",
]


def rank(name):
    return ORDER.index(name) if name in ORDER else len(ORDER)


def test_imports_point_down():
    package, upward, seen = ROOT / "voyant_core", [], 0
    assert {p.parent.name for p in package.glob("*/__init__.py")} == set(ORDER)
    for file in set(package.rglob("*.py")) - set(package.glob("__*.py")):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for top, *rest in (f"{prefix}{alias.name}".split(".") for alias in node.names):
                    seen += top == "voyant_core"
                    own = rank(file.relative_to(package).parts[0])
                    if top == "voyant_core" and rank(rest[0]) < own:
                        upward.append(f"{file}:{node.lineno}")
    assert seen > 100 and not upward


def test_importing_and_help_load_nothing_heavy():
    heavy = {"openai", "pandas", "IPython", "ipywidgets", "duckdb", "pydantic", "scipy"}
    code = f"import sys, voyant_core.cli.commands; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_public_name_resolves():
    exported = {name for names in voyant_core._HOMES.values() for name in names.split()}
    assert exported == set(voyant_core.__all__)
    assert all(callable(getattr(voyant_core, name)) for name in exported)
