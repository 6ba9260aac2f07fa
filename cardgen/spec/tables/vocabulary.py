"""The words by which a header is known."""

import re
import unicodedata
from collections.abc import Mapping

MEANINGS: Mapping[str, tuple[str, ...]] = {
    "name": ("name", "card_name", "title"),
    "count": ("count", "qty", "quantity", "copies"),
    "id": ("id",),
}
"""The column keys that have a meaning. Of several name columns, the earliest here is the name."""

_LIKE_COUNT = (
    "counts quantities qnty qte qté qtd qtde quant cuont conut coutn "
    "quantiy quanity cnt card_count cardcount card_qty num_copies "
    "number_of_copies no_of_copies of_copies number_of_cards of_cards how_many cantidad copias cópias quantidade "
    "quantité quantite exemplaires quantità quantita copie anzahl menge aantal antal antall ilość počet "
    "количество кол_во 枚数 数量 수량"
)

_COMMON = (
    "card cards text description rules effect type cost value points word words prompt prompts question questions "
    "answer answers term definition front back art image picture color colour suit rank category kind "
    "nombre nom nome naam namn navn nazwa titel titre titulo título titolo texto texte testo tekst carta carte karte "
    "palabra mot wort pregunta frage название имя 名前 カード名 名称 이름"
)
HEADER_WORDS = frozenset((*_COMMON.split(), *_LIKE_COUNT.split()))
"""Words that give no column a meaning, but show that a row is the header."""


def is_like_count(key: str) -> bool:
    """Whether a header probably means the number of copies. It is never taken for that, only asked about."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", key))
    known = "_".join(words) in _LIKE_COUNT.split() or words[:1] == ["count"] or words == ["deck", "count"]
    return known or not {"qty", "quantity", "copies"}.isdisjoint(words)
