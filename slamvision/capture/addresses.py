"""Stream addresses, which often hold a password."""

import re

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:/{1,2}", re.IGNORECASE)  # one slash is what a Path leaves of two
_LOGIN = re.compile(r"(:/{1,2}).*@", re.DOTALL)  # up to the last @, as people do not escape theirs
_QUERY_VALUE = re.compile(r"([?&;][^=&;]*=)[^&]*")
_SECRET_IN_PATH = re.compile(r"((?:pass(?:word|wd)?|pwd|token|key)=)[^&]*", re.IGNORECASE)


def is_address(text: str) -> bool:
    return _SCHEME.match(text) is not None


def without_secrets(address: str) -> str:
    """The address as it may be shown or logged."""
    if re.search(r"\?.*=.*@", address):  # this @ may be in a parameter, so what follows it is no safer
        return address.partition(":")[0] + "://***"
    return _SECRET_IN_PATH.sub(r"\1***", _QUERY_VALUE.sub(r"\1***", _LOGIN.sub(r"\1***@", address)))
