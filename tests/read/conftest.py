import pytest

from bioner.read import read_bytes


@pytest.fixture(scope="session")
def texts():
    """The text of each biography in a file of that name and content."""

    def texts(content, name="a.txt", **options):
        data = content if isinstance(content, bytes) else content.encode()
        return [document.text for document in read_bytes(data, name, **options)]

    return texts
