"""Regular expressions that are compiled on first use: most commands read no text at all."""

import re
from typing import Any, cast


class _Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        member = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, member)  # later uses cost no more than a compiled pattern's
        return member


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, for a pattern that is used through its own methods."""
    return cast("re.Pattern[str]", _Pattern(pattern, flags))
