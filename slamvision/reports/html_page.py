"""What the pages that are written to files share. They need no other file, script or network."""

import html

from slamvision.reports.plain_text import printable

_OPENING = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">"""


def page(title: str, style: str, parts: list[str]) -> bytes:
    """`parts` are HTML already."""
    head = f"<title>slamvision: {escaped(title)}</title>", f"<style>{style}</style>"
    return "\n".join([_OPENING, *head, *parts, "</html>\n"]).encode()


def escaped(value: object) -> str:
    return html.escape(printable(value))
