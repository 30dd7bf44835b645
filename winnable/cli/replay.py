"""The flag `--html`."""

from pathlib import Path
from typing import Any

from winnable.core.console import output_file
from winnable.core.files import naming, text_output
from winnable.core.game import Deal, Result

html_flag = output_file("--html", "Write a page that replays the moves; - is standard output.")


def write_page(path: Path | None, subject: Result | Deal[Any, Any, Any]) -> None:
    if path is not None:
        from winnable.views.replay.collection import collection_page
        from winnable.views.replay.page import replay_page

        parts = subject.parts if isinstance(subject, Result) else ()
        page = collection_page(parts) if parts else replay_page(subject)
        with text_output(path) as stream, naming(path):
            stream.write(page)
