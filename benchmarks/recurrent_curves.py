"""Plot the accuracy of recurrent training runs, epoch by epoch.

python -m benchmarks.recurrent_curves docs/recurrent-curves.png RUN_FOLDER...
"""

import argparse
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from safetensors import safe_open

from webapp.training.recurrent.loop import History


def read_history(run: Path) -> History:
    with safe_open(max(run.glob("step-*")), "numpy") as file:
        return History.model_validate_json(file.metadata()["progress"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("runs", nargs="+", type=Path)
    arguments = parser.parse_args()

    figure = Figure(figsize=(4.5 * len(arguments.runs), 5.5), layout="constrained")
    columns = figure.subplots(2, len(arguments.runs), sharex="col", squeeze=False).T
    for run, (above, below) in zip(arguments.runs, columns, strict=True):
        epochs = read_history(run).epochs
        numbers = range(1, len(epochs) + 1)
        for axes, measure in ((above, "accuracy"), (below, "loss")):
            for label, prefix, style in (
                ("training", "", "-"),
                ("validation", "validation_", "--"),
            ):
                values = [getattr(epoch, prefix + measure) for epoch in epochs]
                axes.plot(numbers, values, style, label=label)
            axes.set_ylabel(f"{measure}, padding included")
            axes.grid(alpha=0.3)
        above.set_title(run.name)
        above.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        above.legend()
        below.set_xlabel("epoch")
    figure.savefig(arguments.picture, dpi=100)


if __name__ == "__main__":
    main()
