"""One page that holds the replays of several games."""

from collections.abc import Sequence

from jinja2 import Template

from winnable.core.game import Result
from winnable.views.replay.page import replay_page

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{{ parts | length }} games</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; margin: 1rem }
summary { cursor: pointer; padding: .4rem 0 }
iframe { border: 0; height: 92vh; width: 100% }
</style>
<h1>{{ parts | length }} games</h1>
{% for part in parts %}
<details name="game">
<summary><b>{{ part.deal.title }}.</b> {{ part.summary }}</summary>
<iframe loading="lazy" title="{{ part.deal.title }}" srcdoc="{{ page(part) }}"></iframe>
</details>
{% endfor %}
</html>
"""


def collection_page(parts: Sequence[Result]) -> str:
    page: str = Template(_PAGE, autoescape=True).render(parts=parts, page=replay_page)
    return page
