"""Reading sequences."""

from pathlib import Path


def read_fasta(path: Path) -> dict[str, str]:
    """Return each record's sequence under the first word of its header."""
    records = (record.partition("\n") for record in path.read_text()[1:].split("\n>"))
    return {header.split()[0]: body.replace("\n", "") for header, _, body in records}
