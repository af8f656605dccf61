"""Draws a bar chart of Hastings' speedup over the fastest peer."""

from pathlib import Path

from benchmarks.suite import Tables

PANEL_TITLES = {
    "walk": "Random-walk steps per second",
    "ess": "Effective draws per second",
    "posteriordb": "Effective draws per second, posteriordb",
    "groups": "Many data sets",
    "latency": "End-to-end latency",
}


def write_chart(tables: Tables, output_path: Path) -> None:
    """Draws one panel per section and one bar per speedup row. Writes nothing if there is none."""
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    panels = {
        title: speedups
        for section, title in PANEL_TITLES.items()
        if (
            speedups := {
                row.name: row.ratio
                for row in tables.get(section, [])
                if row.ratio and row.criterion.startswith("≥")
            }
        )
    }
    if not panels:
        return
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hastings", "font.size": 9})
    heights = [len(speedups) for speedups in panels.values()]
    figure = Figure(figsize=(7, 0.2 * sum(heights) + 0.4 * len(panels) + 0.5), layout="constrained")
    grid = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)
    all_ratios = [ratio for speedups in panels.values() for ratio in speedups.values()]
    for axes, (title, speedups) in zip(grid[:, 0], panels.items(), strict=True):
        ratios = list(speedups.values())
        colours = ["#2a6f97" if ratio >= 1 else "#c8553d" for ratio in ratios]
        bars = axes.barh(
            list(speedups), [ratio - 1 for ratio in ratios], 0.7, left=1, color=colours
        )
        axes.bar_label(bars, [f"{ratio:.1f}x" for ratio in ratios], padding=3)
        axes.axvline(1, color="#555555", linewidth=0.8)
        axes.set(xscale="log", ylim=(len(speedups) - 0.5, -0.5))
        axes.set_xlim(min(1, *all_ratios) / 1.6, max(1, *all_ratios) * 1.8)
        axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
        axes.set_xticks([])
        axes.minorticks_off()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    grid[-1, 0].set_xlabel("Speed relative to the fastest peer (log scale)")
    output_path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(output_path, metadata={"Date": None})
