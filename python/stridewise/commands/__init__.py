"""The commands that are written in Python. Each is a module with a `main`."""

import importlib
import sys
import traceback

from stridewise.client import AdapterFault, printable

NO_VERDICT = 2


def run(name: str, words: list[str]) -> int:
    """A command's exit code. Python would exit with 1 on any error, and that means a finding."""
    try:
        code: int = importlib.import_module(f"{__name__}.{name}").main(words)
        return code
    except ModuleNotFoundError as error:
        cause = (
            f"{sys.executable} has no module {error.name}; install stridewise there with pip, "
            "or run scripts/run in a checkout"
        )
    except (AdapterFault, OSError, RuntimeError, ValueError) as error:
        cause = str(error)
    except KeyboardInterrupt:
        cause = "interrupted"
    except Exception:
        cause = f"an internal error\n{traceback.format_exc().rstrip()}"
    print(printable(f"stridewise {name}: {cause}"), file=sys.stderr)
    return NO_VERDICT
