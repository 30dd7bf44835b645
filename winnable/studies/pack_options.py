"""The options of `pack`, apart from its work so that `--help` loads no NumPy."""

from winnable.core.options import NUMBERING, Option, count, truth, whole

DEFAULT_DEALS = 100
MAX_NODES = 1_000_000

GRADES = Option("grade", "The grades to share the deals among: 1,3,5.  [default: any]", whole, "N")
PROGRESS = Option("progress", "Show progress on standard error.", truth)
OPTIONS = (
    Option("deals", f"How many deals to write.  [default: {DEFAULT_DEALS}]", count, "N"),
    Option("first_seed", "Where to start looking.  [default: 1]", whole, "N"),
    NUMBERING,
    Option("max_nodes", "Pass over a deal that takes more nodes.  [default: 1M]", count, "N"),
    Option("jobs", "Worker processes.  [default: every core that there is memory for]", whole, "N"),
    Option("out", "The file to write; - is standard output.", metavar="FILE"),
    Option("format", "[default: csv for a .csv file, else jsonl]", choices=("jsonl", "csv")),
)
