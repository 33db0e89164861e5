"""The sandbox: an empty computer with no network, which can read Python and this package."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from itertools import product
from pathlib import Path

import aisearch.data

HOME = "/tmp"
SCRATCH_BYTES = 256_000_000
SYSTEM = ("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", "/usr/share/fonts")
WAYS_ON = (
    "Grade on Linux with bubblewrap 0.8 or newer (apt install bubblewrap), in WSL2 on Windows, or "
    "in a Linux container. Or pass --no-sandbox, which keeps the time limits but lets students' "
    "code do whatever you can on this computer."
)
# Submissions run side by side, so each gets one thread. None opens a window.
SETTINGS = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SETTINGS |= {"MPLBACKEND": "agg", "IPYTHONDIR": ".ipython"}


def confinement(private: Iterable[Path]) -> list[str]:
    """The command to start Python under. Refuses if it fails, or shows anything in `private`."""
    if sys.platform != "linux" or not shutil.which("bwrap"):
        raise ValueError(f"There is no sandbox here for students' code. {WAYS_ON}")
    for path, folder in product(private, readable()):
        if path.resolve().is_relative_to(folder.resolve()):
            raise ValueError(f"Move {path} out of {folder}, which students' code can read.")
    variables = {"HOME": HOME, "USER": "student", "LANG": "C.UTF-8", **SETTINGS}
    variables |= {"PYTHONUSERBASE": site.getuserbase()} if site.ENABLE_USER_SITE else {}
    python = os.path.realpath(sys.executable)
    command = [
        # Not bubblewrap's --clearenv, which leaves the variables in its own process inside.
        *("env", "-i", *map("=".join, variables.items()), str(shutil.which("bwrap"))),
        *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
        *("--die-with-parent", "--new-session", "--hostname", "sandbox"),
        *("--proc", "/proc", "--dev", "/dev", "--size", str(SCRATCH_BYTES), "--tmpfs", HOME),
        *("--size", str(SCRATCH_BYTES), "--tmpfs", "/dev/shm"),
        *(word for path in map(str, readable()) for word in ("--ro-bind-try", path, path)),
        *("--ro-bind", python, python),
        *(("--symlink", python, sys.executable) if python != sys.executable else ()),
        *("--remount-ro", "/", "--remount-ro", "/dev", "--remount-ro", "/proc"),
        *("--chdir", HOME, "--"),
    ]
    trial = [*command, sys.executable, "-c", "import aisearch.data, psutil"]
    tried = subprocess.run(trial, input="", capture_output=True, errors="replace")
    if tried.returncode:
        reason = tried.stderr.strip().rpartition("\n")[2]
        raise ValueError(f"The sandbox does not start here ({reason}). {WAYS_ON}")
    return command


def readable() -> list[Path]:
    """What Python and the package need, and not the environment or the checkout around them."""
    libraries = Path(sys.base_prefix, sys.platlibdir)  # conda and uv keep shared libraries here
    python = [libraries, libraries.resolve(), sysconfig.get_path("stdlib")]
    packages = [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    ours = [Path(sys.prefix, "pyvenv.cfg"), *aisearch.__path__, *aisearch.data.__path__]
    found = {Path(str(path)) for path in [*SYSTEM, *python, *packages, *ours]}
    return sorted(path for path in found if found.isdisjoint(path.parents))
