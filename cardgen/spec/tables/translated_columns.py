"""Finds the columns that translate other columns, however their headers name the language."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cardgen.diagnostics import DiagnosticCollector, quoted, warning
from cardgen.model.edition import language_suffix
from cardgen.model.table import Table, column_key
from cardgen.spec.tables.row_types import Record, Records

_NAMES = """ar arabic العربية, ca catalan català, cs czech čeština cz, da danish dansk dk, de german deutsch deu ger,
    el greek ελληνικά, en english eng, es spanish español espanol spa esp, fa persian farsi, fi finnish suomi,
    fr french français francais fra fre, he hebrew עברית, hi hindi, hu hungarian magyar, id indonesian indonesia,
    it italian italiano ita, ja japanese 日本語 jp jpn, ko korean 한국어 kr, nb norwegian norsk, nl dutch nederlands,
    no norwegian norsk, pl polish polski, pt portuguese português portugues, ro romanian română, ru russian русский rus,
    sv swedish svenska, th thai ไทย, tr turkish türkçe, uk ukrainian українська ua, vi vietnamese, zh chinese 中文 cn"""
_SPELLINGS = {names.split()[0]: names.split() for names in _NAMES.split(",")}
_ALSO_WORDS = ("id", "no", "it", "is")
"""Codes of languages that headers also use as words: Set ID, Card No."""
_CODE = re.compile(r"\S*\d\S*")
_NEVER_TRANSLATED = ("id", "count")


def with_first_language(records: Records, languages: Sequence[str]) -> Records:
    """The records with a `text` column that is the same as `text_en`, if they have only that."""
    stems = [{key: _stem(header, code, languages) for key, header in records.headers.items()} for code in languages]
    translated = {column_key(stem) for own in stems[1:] for stem in own.values() if stem}
    bare = {
        source: stem
        for source, stem in (stems[0].items() if stems else ())
        if stem and column_key(stem) not in records.headers
        if column_key(stem) in translated or source.replace("-", "_").endswith(language_suffix(languages[0]))
    }
    if not bare:
        return records
    added = {column_key(stem): source for source, stem in bare.items()}
    rows = [
        Record(
            fields | {key: fields[source] for key, source in added.items()},
            span,
            cells | {key: cells[source] for key, source in added.items() if source in cells},
        )
        for fields, span, cells in records.rows
    ]
    headers = {column_key(bare[key]) if key in bare else key: bare.get(key, h) for key, h in records.headers.items()}
    return Records(headers, rows, records.span)


def with_translations(table: Table, languages: Sequence[str], collector: DiagnosticCollector) -> Table:
    """The table with its translated columns out of its `headers`, and named in each row's `translations`."""
    # A renamed column has two keys, and its translation may be named after either.
    spellings = [dict.fromkeys((key, column_key(header))) for key, header in table.headers.items()]
    columns = {
        _letters(word): [key for key in keys if key in table.rows[0].fields] for keys in spellings for word in keys
    }
    translations: dict[str, dict[str, str]] = {language: {} for language in languages[1:]}
    headers = dict(table.headers)
    for language, own in translations.items():
        for translated, header in table.headers.items():
            if (stem := _stem(header, language, languages)) is None:
                continue
            keys, at = columns.get(_letters(stem), []), replace(table.span, column=table.rows[0].at(translated).column)
            cells = [row.fields[translated] for row in table.rows if row.fields[translated]]
            if language in _ALSO_WORDS and re.search(rf"(?i)^{language}(?![a-z])|{language}\.?$", header):
                if not keys:
                    continue
                are_codes = bool(cells) and all(map(_CODE.fullmatch, cells))
                if are_codes or not ({"name", "text"} & {*keys} or any(" " in cell for cell in cells)):
                    message = f"{quoted(header)} could be {quoted(stem)} in the language {language}, or a column of "
                    message += f"its own; it is read as {'its own' if are_codes else 'the translation'}"
                    hint = f'call it "{stem} ({language})" if it is the translation, or else "{stem} code"'
                    collector.add(warning("assumed-translation", message, hint, at))
                if are_codes:
                    continue
            if keys and keys[0] not in own:
                headers.pop(translated, None)
                own |= dict.fromkeys(keys if {*keys}.isdisjoint(_NEVER_TRANSLATED) else (), translated)
            elif keys or header.startswith(stem):  # "En route" only starts like a translation.
                reason = f"{quoted(stem)} already has one" if keys else "it names no other column"
                message = f"{quoted(header)} looks like a translation into {language}, but is not used: {reason}"
                hint = f'name it after the column that it translates, like "Text ({language})", or rename it'
                collector.add(warning("unclear-column", message, hint, at))
    if len(headers) == len(table.headers):
        return table
    return Table(tuple(replace(row, translations=translations) for row in table.rows), headers, table.span)


def _stem(header: str, language: str, languages: Sequence[str]) -> str | None:
    """What is left of `Text (DE)`, `de_text` or `German text` without the language. None if it does not name that."""
    parts = re.split("[-_]", language.lower())
    marks = ["[-_ ]?".join(parts)]
    # "pt" and "Portuguese" stand for pt-BR, unless the game has another Portuguese.
    if len(parts) == 1 or sum(re.split("[-_]", other.lower())[0] == parts[0] for other in languages) == 1:
        marks += _SPELLINGS.get(parts[0], parts[:1])
    if len(parts) == 1 and not any(language_suffix(other).startswith(f"_{parts[0]}_") for other in languages):
        marks.append(f"{parts[0]}-[a-z]{{2}}")
    mark = rf"[(\[（]?(?i:{'|'.join(marks)})[)\]）]?"
    gap = r"(?:[-–—_\s.:/,@|]{1,5}|(?=[(\[（])|(?<=[)\]）])|(?<=[^\WA-Z])(?=[A-Z]))"
    found = re.fullmatch(rf"(?:(.+?){gap})??{mark}|{mark}{gap}(.+)", header.strip(), re.DOTALL)
    return found and (found[1] or found[2] or "")


def _letters(header: str) -> str:
    """What two spellings of one header share."""
    return re.sub(r"[-_\s.:]", "", column_key(header))
