"""Where compiled kernels and endgame tables are kept between runs."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder that WINNABLE_CACHE names, or else the user's cache folder."""
    return Path(os.environ.get("WINNABLE_CACHE") or platformdirs.user_cache_dir("winnable"))
