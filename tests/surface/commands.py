import argparse

from slamvision.cli import build_parser


def commands(parser=None):
    """The parser of each command that runs, by the words that call it."""
    parser = parser or build_parser()
    found = {parser.prog.removeprefix("slamvision "): parser} if parser.get_default("run") else {}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                found |= commands(command)
    return found
