import pytest
from following.table import STACK, Table, slammer


@pytest.fixture
def table() -> Table:
    """With the Slammer shown, and the stack built."""
    table = Table()
    table.show(slammer(300, 500))
    table.show(STACK)
    return table
