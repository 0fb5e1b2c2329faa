"""Draws the README's chart, and rewrites the tables of docs/performance.md, from benchmark JSON."""

import argparse
import json
import math
import re
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

Result = dict[str, Any]

DOCS = Path(__file__).resolve().parent.parent / "docs"
# A plain mean is a ceiling for a trimmed one, and the others are rankfold itself.
PACKAGE = "from Python"
NOT_RIVALS = {"plain mean", "release", PACKAGE}
CHARTED = {
    "argsort/rows-of-32": "argsort, rows of 32",
    "argsort/rows-of-1024": "argsort, rows of 1,024",
    "argsort/2^24": "argsort, 2^24 floats",
    "pairs-wall/2^24": "sort 2^24 pairs, beside wgpu's best",
    "pairs/2^24": "sort 2^24 pairs",
    "keys/2^26": "sort 2^26 keys",
    "keys/2^24-u64": "sort 2^24 64-bit keys",
    "top-k/100-of-2^24": "top 100 of 2^24",
    "sums/uniform-2^20-bins": "exact index sum, uniform",
    "sums/zipf": "exact index sum, Zipf",
    "sums/256-bins": "exact index sum, 256 bins",
    "sums/rows-64": "exact index sum, rows of 64",
    "segments/of-1024": "exact sums, segments of 1,024",
    "segments/power-law": "exact sums, power-law segments",
    "blocks/prefix-sum-2^26": "prefix sum of 2^26",
    "blocks/compact-2^26": "compaction of 2^26",
    "trim/stack-16x2^24": "trimmed mean, 16 frames",
    "trim/stack-100x2^22": "trimmed mean, 100 frames",
    "trim/rolling-101-over-2^24": "trimmed mean, rolling 101",
    "trim/median-3x3-f32": "median, 3 x 3 window",
    "trim/image-5x5": "trimmed mean, 5 x 5 window",
    "trim/image-15x15": "trimmed mean, 15 x 15 window",
}

WIDTH, ROW, TOP = 820, 22, 58
EQUAL_X, DECADE = 390, 150


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def timed_peers(result: Result) -> list[Result]:
    return [peer for peer in result.get("peers", []) if "ms" in peer]


def best_rival(result: Result) -> Result | None:
    rivals = [peer for peer in timed_peers(result) if peer["name"] not in NOT_RIVALS]
    return min(rivals, key=lambda peer: peer["ms"], default=None)


def bar(y: int, label: str, best: Result) -> list[str]:
    left, right = sorted([EQUAL_X, EQUAL_X + DECADE * math.log10(best["ratio"])])
    colour = "#2a7f62" if best["ratio"] >= 1 else "#c2542d"
    digits = max(0, 1 - math.floor(math.log10(best["ratio"])))
    return [
        text(EQUAL_X - DECADE + 30, y + 12, "end", label),
        f'<rect x="{left:.1f}" y="{y}" width="{right - left:.1f}" height="16" fill="{colour}"/>',
        text(right + 6, y + 12, "start", f"{best['ratio']:.{digits}f}x {best['name']}"),
    ]


def chart(run: Result) -> str:
    """Our speed over the fastest peer's, on a logarithmic scale."""
    rivals = {result["case"]: best_rival(result) for result in run["results"]}
    height = TOP + ROW * len(CHARTED) + 10
    title = f"rankfold's speed over the fastest peer's, on an {run['adapter']}"
    font = 'font-family="sans-serif" font-size="13"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" {font}>',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(WIDTH / 2, 22, "middle", title),
    ]
    for ratio in (0.3, 1, 3, 10, 30, 100):
        x = EQUAL_X + DECADE * math.log10(ratio)
        stroke = "black" if ratio == 1 else "#e4e4e4"
        parts.append(f'<path d="M{x:.0f} {TOP - 6}V{height - 8}" stroke="{stroke}"/>')
        parts.append(text(x, TOP - 12, "middle", f"{ratio}x"))
    for row, (case, label) in enumerate(CHARTED.items()):
        best = rivals.get(case) or sys.exit(f"the chart needs a peer's time for {case}")
        parts += bar(TOP + ROW * row, label, best)
    return "\n".join([*parts, "</svg>\n"])


def table_row(result: Result) -> str:
    others = [peer for peer in timed_peers(result) if peer["name"] != PACKAGE]
    peers = [f"{p['name']} {figure(p['ms'])} ({figure(p['ratio'])}x)" for p in others]
    rate = [f"{result['gb_per_s']:.1f} GB/s"] if result.get("gb_per_s") else []
    return f"| `{result['case']}` | {figure(result['ms'])} | {', '.join(rate + peers)} |"


def from_python(result: Result) -> list[Result]:
    """The case with the Python package as its subject, if that was timed."""
    rivals = [peer for peer in timed_peers(result) if peer["name"] not in NOT_RIVALS]
    return [
        {
            "case": result["case"].replace("host-new/", "python/"),
            "ms": ours["ms"],
            "peers": [peer | {"ratio": peer["ms"] / ours["ms"]} for peer in rivals],
        }
        for ours in timed_peers(result)
        if ours["name"] == PACKAGE
    ]


def with_tables(page: str, run: Result) -> str:
    """Refills the table after each `<!-- cases: PREFIX .. -->`."""

    def refill(found: re.Match[str]) -> str:
        prefixes = tuple(found[2].split())
        results = run["results"] + [it for r in run["results"] for it in from_python(r)]
        rows = [table_row(r) for r in results if r["case"].startswith(prefixes)]
        head = ["| Case | ms | Peers in ms (our speed over theirs) |", "|---|--:|---|"]
        return "\n".join([found[1], *head, *rows, ""])

    return re.sub(r"(<!-- cases: (.*) -->)\n(?:\|.*\n)*", refill, page)


def sweep_table(prefix: str, run: Result) -> list[str]:
    """A row for each size, and a column for each statistic."""
    times: dict[str, dict[str, float]] = {}
    for result in run["results"]:
        if result["case"].startswith(prefix):
            statistic, size = result["case"].removeprefix(prefix).split("/")
            times.setdefault(statistic, {})[size] = result["ms"]
    columns = [list(column.values()) for column in times.values()]
    steps = [max(after / before for before, after in pairwise(column)) for column in columns]
    sizes = next(iter(times.values()))
    rows = [["Size", *times], ["--:"] * (len(times) + 1)]
    rows += [[size, *map(figure, row)] for size, *row in zip(sizes, *columns, strict=True)]
    rows.append(["Largest step", *(f"{step:.1f}x" for step in steps)])
    return [f"| {' | '.join(row)} |" for row in rows]


def with_sweeps(page: str, run: Result) -> str:
    """Refills the table after each `<!-- sweep: PREFIX -->`."""
    pattern = r"(<!-- sweep: (.*) -->)\n(?:\|.*\n)*"
    return re.sub(pattern, lambda at: "\n".join([at[1], *sweep_table(at[2], run), ""]), page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, help="what the benchmark's --json wrote")
    run = json.loads(parser.parse_args().json.read_text())
    if run.get("complete") is False:
        parser.error("that run was cut off")
    for result in run["results"]:
        if "error" in result:
            parser.error(f"{result['case']} failed: {result['error']}")
        for peer in result.get("peers", []):
            if "error" in peer:
                print(f"warning: {result['case']} lacks {peer['name']}: {peer['error']}")
    (DOCS / "images" / "speed.svg").write_text(chart(run))
    page = DOCS / "performance.md"
    page.write_text(with_sweeps(with_tables(page.read_text(), run), run))


if __name__ == "__main__":
    main()
