"""`--help` and complaints about the arguments, in the language that is being spoken."""

import argparse
import sys
from collections.abc import Iterable
from typing import Any, NoReturn

from slamvision.reports.language import current_language, translations
from slamvision.reports.messages import translated
from slamvision.reports.wording import printable


def help_text(text: str) -> str:
    return translations(current_language(), "help").gettext(text)


class HelpFormatter(argparse.RawDescriptionHelpFormatter):
    """Translates as it prints, which covers argparse's own words too."""

    def add_usage(
        self, usage: str | None, actions: Iterable[argparse.Action], groups: Iterable[Any], prefix: str | None = None
    ) -> None:
        super().add_usage(usage, actions, groups, f"{help_text('usage')}: " if prefix is None else prefix)

    def start_section(self, heading: str | None) -> None:
        super().start_section(heading and help_text(heading))

    def add_text(self, text: str | None) -> None:
        super().add_text(text and help_text(text))

    def _get_help_string(self, action: argparse.Action) -> str | None:
        return action.help and help_text(action.help)


class Parser(argparse.ArgumentParser):
    """Its commands get parsers of this kind too."""

    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.prog}: {printable(translated(f'error: {message}'))}\n")
