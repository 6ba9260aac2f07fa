"""Words in headers and cells that hint at how a column is best shown. A column with none is judged by its cells."""

import re
import unicodedata
from collections.abc import Mapping


def words_of(text: str) -> list[str]:
    """In lower case and without accents."""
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

_COLORS = {
    "#cf3b30": "red rojo roja rouge rot rosso vermelho rood красный 赤 fire flame fuego feu feuer hearts diamonds",
    "#2470bf": "blue azul bleu blau blu blauw синий 青 water agua eau wasser sea river",
    "#2e8b4c": "green verde vert grün groen зелёный 緑 nature forest wood grass leaf",
    "#e6b400": "yellow amarillo amarilla jaune gelb giallo amarelo geel жёлтый 黄 gold light lightning electric",
    "#e5791a": "orange naranja arancione laranja oranje оранжевый",
    "#7f4bb3": "purple violet morado violeta lila viola roxo paars фиолетовый 紫",
    "#db5c9a": "pink rosa rose roze розовый",
    "#8a5a33": "brown marrón marron braun marrone bruin коричневый earth land tierra terre erde",
    "#24272e": "black negro negra noir schwarz nero preto zwart чёрный 黒 dark shadow spades clubs",
    "#858b94": "gray grey gris grau grigio cinza grijs серый neutral colorless",
    "#cfc8b4": "white blanco blanca blanc weiß bianco branco wit белый 白",
    "#93b53a": "meadow field plain plains",
    "#4aaec9": "air wind ice aire luft",
}
NAMED_COLORS: Mapping[str, str] = {word: color for color, words in _COLORS.items() for word in words_of(words)}
"""Inks for words that bring a color to mind. CSS's own red and yellow are too harsh to print."""
