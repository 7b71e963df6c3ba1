"""The report as one HTML file that needs nothing else."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

import orjson

from pipeline.page.data import Contents, data_of

# One script, in this order: a part may use those before it as it loads, and any part later on.
_SCRIPTS = (
    *("text", "report", "address", "ticks", "list", "marks", "diff", "parts"),
    *("overview", "browsing", "bug", "file", "plan", "rules", "changes", "main"),
)


def page(contents: Contents) -> bytes:
    """The page, whose policy lets it run its own script and fetch nothing."""
    script = "\n".join(['"use strict";', *[_source(f"script/{name}.js") for name in _SCRIPTS]])
    parts = {
        "style": _source("style.css"),
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        # With no `<`, nothing in a document can end the element that holds the data.
        "data": orjson.dumps(data_of(contents)).decode().replace("<", "\\u003c"),
    }
    return re.sub(
        r"\{\{(\w+)\}\}", lambda match: parts[match[1]], _source("template.html")
    ).encode()


def _source(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
