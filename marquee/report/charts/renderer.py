"""vl-convert, in a process of its own: its JavaScript engine can crash, and holds on to its memory."""

import base64
import json
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from marquee.errors import MarqueeError

_LONGEST_SECONDS = 300


def pngs(specifications: Sequence[dict[str, Any]]) -> list[bytes]:
    return list(map(base64.b64decode, _ask("pngs", specifications))) if specifications else []


def chart_library(vega_lite_version: str) -> str:
    """Vega, Vega-Lite and their loader as one script."""
    return str(_ask("library", vega_lite_version))


def _ask(task: str, argument: object) -> Any:
    # -P keeps the working directory, which may be anyone's, off the path.
    command = [sys.executable, "-P", __file__, task]
    try:
        done = subprocess.run(
            command,
            input=json.dumps(argument).encode(),
            capture_output=True,
            timeout=_LONGEST_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise MarqueeError(f"The chart renderer gave no answer in {_LONGEST_SECONDS} s.") from error
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise MarqueeError(f"The chart renderer crashed ({last_words or f'exit code {done.returncode}'}).")
    return json.loads(done.stdout)


def _answer(task: str, argument: Any) -> object:
    import vl_convert

    if task == "library":
        return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;", argument)
    return [
        base64.b64encode(vl_convert.vegalite_to_png(each, allowed_base_urls=[])).decode() for each in argument
    ]


if __name__ == "__main__":
    json.dump(_answer(sys.argv[1], json.load(sys.stdin)), sys.stdout)
