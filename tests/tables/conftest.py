import pytest

from rosim.tables import read_table


@pytest.fixture
def read(tmp_path):
    """Save text as a file, and read it back."""

    def read(text, numbers="rent", labels="area", encoding="utf-8", **options):
        (path := tmp_path / "rents.csv").write_bytes(text.encode(encoding))
        return read_table(path, numbers, labels, **options)

    return read
