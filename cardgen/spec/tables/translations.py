"""Finds the columns that translate others, like `text_de` beside `text`."""

from collections.abc import Sequence
from dataclasses import replace

from cardgen.model.edition import language_suffix
from cardgen.model.table import Table, column_key
from cardgen.spec.tables.row_types import Record, Records

_NEVER_TRANSLATED = ("id", "count")


def with_first_language(records: Records, languages: Sequence[str]) -> Records:
    """The records with a `text` column that is the same as `text_en`, if they have only that."""
    bare = {_without(key, languages[0]): key for key in records.headers} if languages else {}
    added = {key: source for key, source in bare.items() if key and key not in records.headers}
    if not added:
        return records
    keys = {source: key for key, source in added.items()}
    rows = [
        Record(
            fields | {key: fields[source] for key, source in added.items()},
            span,
            cells | {key: cells[source] for key, source in added.items() if source in cells},
        )
        for fields, span, cells in records.rows
    ]
    headers = {
        keys.get(key, key): header[: -len(language_suffix(languages[0]))].strip() if key in keys else header
        for key, header in records.headers.items()
    }
    return Records(headers, rows, records.span)


def with_translations(table: Table, languages: Sequence[str]) -> Table:
    """The table with its translated columns out of its `headers`, and named in each row's `translations`."""
    # A renamed column has two keys, and its translation may be named after either.
    spellings = [dict.fromkeys((key, column_key(header))) for key, header in table.headers.items()]
    columns = {word: keys for keys in spellings for word in keys if word in table.rows[0].fields}
    translations: dict[str, dict[str, str]] = {language: {} for language in languages[1:]}
    headers = dict(table.headers)
    for language, own in translations.items():
        for translated in table.headers:
            if keys := columns.get(_without(translated, language)):
                headers.pop(translated, None)
                if keys.keys().isdisjoint(_NEVER_TRANSLATED):
                    own |= {key: translated for key in keys if key in columns}
    if len(headers) == len(table.headers):
        return table
    return Table(tuple(replace(row, translations=translations) for row in table.rows), headers, table.span)


def _without(key: str, language: str) -> str:
    """A column's key without the language at its end, or blank if that is not there."""
    suffix = language_suffix(language)
    return key[: -len(suffix)] if key.replace("-", "_").endswith(suffix) else ""
