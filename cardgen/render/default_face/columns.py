"""Describes a deck's columns: what their headers mean, and how much room their text takes."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from cardgen.model.table import Card
from cardgen.units import MM_PER_POINT

_LEADING = 1.2
_LINE_BREAK_EMS = 20
_FILLED = 0.9
"""How much of a line wrapped text fills."""


def words_of(text: str) -> list[str]:
    """A text's words, in lower case and without accents."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())


def _words(text: str) -> frozenset[str]:
    return frozenset(words_of(text))


TITLE = _words("name title nombre nom nome naam namn navn nazwa titel titre título titolo название имя 名前 名称 이름")
COST = _words("cost mana price coste costo custo coût kosten koszt precio prix preis цена стоимость コスト 费用 비용")
WORTH = _words("points pts vp value rank puntos pontos punti punkte valor valeur wert очки")
KIND = _words(
    "type types subtype supertype kind class category faction suit rarity element tribe school tags traits "
    "tipo clase categoría facción palo rareza classe catégorie rareté typ klasse kategorie fraktion seltenheit "
    "тип класс масть タイプ 種類 类型 종류"
)
COLOR = _words("color colour colors colours couleur farbe colore cor kleur färg kolor цвет 色 颜色 색상")
RULES = _words(
    "text rules rule description desc effect ability body card main oracle texto efecto descripción reglas texte "
    "effet testo effetto efeito descrição beschreibung effekt tekst текст описание эффект テキスト 効果 效果 효과"
)
FLAVOR = _words("flavor flavour flavortext fluff lore quote ambientación cita ambiance citation zitat フレーバー")
CREDIT = _words("artist illustrator credit credits copyright version edition expansion artista ilustrador artiste")
QUESTION = _words("question questions q clue pregunta pergunta frage domanda vraag pytanie вопрос 問題 问题")
ANSWER = _words(
    "answer answers solution correct option choice respuesta resposta réponse antwort lösung risposta antwoord "
    "odpowiedź ответ 答え 答案"
)
BACK = _words("back backs cardback backside reverse reverso dorso verso rückseite retro achterkant рубашка 裏面 背面")


@dataclass(frozen=True)
class Column:
    """One column of a table. `cells` has one for each card, blank or not."""

    key: str
    header: str
    cells: tuple[str, ...]
    label: str = ""
    """Its header as it prints, in the edition's language."""

    @staticmethod
    def of(key: str, header: str, rows: Sequence[Card], translate: Callable[[str], str] = str) -> "Column":
        header = " ".join(header.split())
        return Column(key, header, tuple(row.fields.get(key, "").strip() for row in rows), translate(header))

    @cached_property
    def values(self) -> tuple[str, ...]:
        """Each text once, in the table's order."""
        return tuple(filter(None, dict.fromkeys(self.cells)))

    @cached_property
    def filled(self) -> float:
        """The share of its cells that are not blank."""
        return 1 - self.cells.count("") / len(self.cells)

    @cached_property
    def widest(self) -> float:
        """Its widest cell, in ems. One of several lines counts as long, since only running text has room for it."""
        return max((ems(value) + _LINE_BREAK_EMS * value.count("\n") for value in self.values), default=0)

    @property
    def is_tiny(self) -> bool:
        """Whether its cells are as short as a playing card's rank."""
        return self.widest < 2.5

    def header_has(self, words: Collection[str]) -> bool:
        """Whether its header has one of these words."""
        return any(word in words for word in words_of(self.header))

    def header_has_only(self, words: Collection[str]) -> bool:
        return all(word in words for word in words_of(self.header))


def ems(text: str) -> float:
    """About how wide a text is, erring on the wide side. The layout needs no more, since every box shrinks its text."""
    if text.isascii():
        return len(text) * (0.62 if len(text) < 6 or text.isupper() else 0.53)
    return sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.57 for letter in text)


def text_height(widths: Sequence[float], points: float, room: float) -> float:
    """The height in mm of paragraphs that are `widths` ems long, when wrapped to `room` mm."""
    em = points * MM_PER_POINT
    return sum(math.ceil(width * em / (room * _FILLED)) or 1 for width in widths) * em * _LEADING
