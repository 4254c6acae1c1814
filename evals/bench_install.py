"""The size of a fresh install, beside that of another checkout.

    python evals/bench_install.py OTHER_CHECKOUT

Each is installed into a new environment with its own constraints, and no bytecode.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parents[1]


def installed(checkout: Path, extra: str) -> tuple[int, float]:
    """The number of packages, and their megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        wanted = f"{checkout}[{extra}]" if extra else str(checkout)
        command = ["pip", "install", "--quiet", "--python", sys.executable, "--target", folder]
        constraints = ["-c", str(checkout / "constraints.txt")]
        subprocess.run([sys.executable, "-m", "uv", *command, *constraints, wanted], check=True)
        size = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
        return len(list(Path(folder).glob("*.dist-info"))), size / 1e6


def extra_of_make_eval(checkout: Path) -> str:
    rule = (checkout / "Makefile").read_text().partition("\n.venv/installed:")[2]
    return str(re.findall(r"(?:install,|\.\[)(\w+)", rule)[0])


def main(other: Path) -> None:
    for name, extra in (("pip install .", lambda _: ""), ("make eval", extra_of_make_eval)):
        (count, size), (old_count, old_size) = (installed(c, extra(c)) for c in (HERE, other))
        sizes = f"{size:.0f} MB in {count} packages, against {old_size:.0f} MB in {old_count}"
        print(f"{name}: {sizes}: {size / old_size:.2f} x the size", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
