"""Where students' code runs: confined by bubblewrap, or unconfined if the teacher says so."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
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


class Unconfined:
    """No sandbox: a command runs as the teacher, with a scratch folder to work in."""

    confined = False

    def command(self, arguments: list[str]) -> list[str]:
        """The command that runs Python with these arguments."""
        return [sys.executable, *arguments]

    def environment(self) -> dict[str, str]:
        return {**os.environ, **SETTINGS}


class Bubblewrap(Unconfined):
    """An empty computer with no network, which can read Python and this package."""

    confined = True

    def __init__(self, private: Iterable[Path]) -> None:
        """Refuse if the sandbox does not work here, or would show anything in `private`."""
        program = shutil.which("bwrap") if sys.platform == "linux" else None
        if program is None:
            raise ValueError(f"There is no sandbox here for students' code. {WAYS_ON}")
        self.program = program
        self.installation = _installation()
        for path in private:
            for folder in self.installation:
                if path.resolve().is_relative_to(folder.resolve()):
                    raise ValueError(f"Move {path} out of {folder}, which students' code can read.")
        trial = subprocess.run(
            self.command(["-c", "import aisearch.data, psutil"]),
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if trial.returncode:
            reason = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise ValueError(f"The sandbox does not start here ({reason}). {WAYS_ON}")

    def command(self, arguments: list[str]) -> list[str]:
        options = [
            *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
            *("--die-with-parent", "--new-session", "--hostname", "sandbox"),
            *("--proc", "/proc", "--dev", "/dev"),
        ]
        for folder in (HOME, "/dev/shm"):
            options += ["--size", str(SCRATCH_BYTES), "--tmpfs", folder]
        for path in map(str, self.installation):
            options += ["--ro-bind-try", path, path]
        program = os.path.realpath(sys.executable)
        options += ["--ro-bind", program, program]
        if program != sys.executable:
            options += ["--symlink", program, sys.executable]
        for folder in ("/", "/dev", "/proc"):
            options += ["--remount-ro", folder]
        return [self.program, *options, "--chdir", HOME, "--", *super().command(arguments)]

    def environment(self) -> dict[str, str]:
        own = {"HOME": HOME, "USER": "student", "LANG": "C.UTF-8", **SETTINGS}
        if site.ENABLE_USER_SITE:
            own["PYTHONUSERBASE"] = site.getuserbase()
        return own


def _installation() -> list[Path]:
    """What Python and the package need, and not the environment or the checkout around them."""
    libraries = Path(sys.base_prefix, sys.platlibdir)  # conda and uv keep shared libraries here
    paths: list[str | Path] = [
        *SYSTEM,
        libraries,
        libraries.resolve(),
        sysconfig.get_path("stdlib"),
        *(path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")),
        Path(sys.prefix, "pyvenv.cfg"),
        *aisearch.__path__,
        *aisearch.data.__path__,
    ]
    found = {Path(path) for path in paths}
    return sorted(path for path in found if found.isdisjoint(path.parents))
