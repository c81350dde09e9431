"""`make bench`, or `make bench ONLY="regressions pipeline"`."""

import importlib
import sys

NAMES = ("regressions", "dumps", "studies", "pipeline")

if __name__ == "__main__":
    print("| Work | Marquee | The usual way | Ratio |\n|---|---|---|---|")
    for name in sys.argv[1:] or NAMES:
        for each in importlib.import_module(f"benchmarks.{name}").compare():
            sides = " | ".join(
                f"{side.seconds:.3g} s, {side.peak_mb:.0f} MB" for side in (each.ours, each.usual)
            )
            print(f"| {each.work} | {sides} | {each.ratio:.1f}x |", flush=True)
