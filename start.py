"""Install plantlab into .venv beside this file, then open the lab or run the tests.

python start.py                     open the lab; options such as --port go to `plantlab lab`
python start.py test                run the tests; options go to pytest
python start.py install [EXTRA...]  only install, with any of: deep, cluster, notebooks
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install(extras: "list[str]") -> None:
    """Skipped, so that it needs no network, when the same things are already installed."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    digest = hashlib.sha256(wanted + os.fsencode(ROOT)).hexdigest()[:12]
    stamps = [ENVIRONMENT / f"installed-{extra}-{digest}" for extra in ["core", *extras]]
    if all(stamp.exists() for stamp in stamps):
        return
    print(f"Installing into {ENVIRONMENT}. The first time, this takes a few minutes.", flush=True)
    if not any(ENVIRONMENT.glob("installed-*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    project = f".[{','.join(extras)}]" if extras else "."
    subprocess.run(
        [PYTHON, "-m", "pip", "install", "-r", "requirements.txt", "-e", project], cwd=ROOT, check=True
    )
    for stamp in stamps:
        stamp.touch()


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an old Python runs)
        sys.exit("plantlab needs Python 3.11 or newer: https://www.python.org/downloads/")
    if arguments[:1] == ["install"]:
        install(arguments[1:])
        return 0
    if arguments[:1] == ["test"]:
        install(["test"])
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install([])
    return subprocess.call([PYTHON, "-m", "plantlab", "lab", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("The installation failed; the messages above say why. Run this again to retry.")
    except KeyboardInterrupt:
        sys.exit(130)
