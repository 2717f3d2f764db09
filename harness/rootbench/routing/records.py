"""Read a list of records from JSON, JSON Lines, YAML or CSV, as people save them."""

import csv
import io
from pathlib import Path
from typing import Any

from rootbench.documents import json_values, read_text, read_yaml, reading

MAX_BYTES = 32 * 2**20


def read_records(path: Path, *wrappers: str) -> list[tuple[str, dict[str, Any]]]:
    """Each with its place, for errors. The list may stand under one of `wrappers`."""
    suffix = path.suffix.lower()
    with reading(path):
        if suffix in (".csv", ".tsv"):
            return _rows(path, read_text(path, MAX_BYTES))
        if suffix not in (".json", ".jsonl", ".yaml", ".yml"):
            raise ValueError("name the file .json, .jsonl, .yaml, .csv or .tsv, so that its format is known")
        is_yaml = suffix in (".yaml", ".yml")
        values = [read_yaml(path, object)] if is_yaml else [v for _, v in json_values(read_text(path, MAX_BYTES))]
        records = [record for value in values for record in _listed(value, wrappers)]
        for number, record in enumerate(records, start=1):
            if not isinstance(record, dict):
                raise ValueError(f"entry {number} is not an object with fields")
        return [(f"{path}, entry {number}", record) for number, record in enumerate(records, start=1)]


def _listed(value: object, wrappers: tuple[str, ...]) -> list[Any]:
    if isinstance(value, dict) and len(found := [v for k, v in value.items() if str(k).lower() in wrappers]) == 1:
        return found[0] if isinstance(found[0], list) else [value]
    return value if isinstance(value, list) else [value]


def _rows(path: Path, text: str) -> list[tuple[str, dict[str, Any]]]:
    # Spreadsheets use a semicolon wherever the comma is the decimal mark. No heading holds any of these.
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader if any(cell.strip() for cell in row)]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num}: not valid CSV: {error}") from error
    header = rows[0][1] if rows else []
    if len(header) == 1:
        raise ValueError("the first line must be the header, with commas, semicolons or tabs between its columns")
    if len(names := [name.strip().lower() for name in header if name.strip()]) > len(set(names)):
        raise ValueError("two columns have the same name")
    for line, row in rows[1:]:
        if any(cell.strip() for n, cell in enumerate(row) if n >= len(header) or not header[n].strip()):
            raise ValueError(f"line {line} has a cell under no heading; quote any cell that holds {delimiter!r}")
    return [(f"{path}, line {line}", dict(zip(header, row, strict=False))) for line, row in rows[1:]]
