# A text-heavy game in two languages: styles and icons in its cells, and a picture on each card.
format: 1
name: Last Light
rulebook: rules.md

# One table feeds both decks. To keep it in Google Sheets, add its link as `url` and run `cardgen pull`.
decks:
  night:
    cards: {file: cards.csv, where: type != Keeper}
    total: 18
    size: poker
    front: front.svg
    back: back.svg
    box: box.svg
  keepers:
    cards: {file: cards.csv, where: type = Keeper}
    size: 3.5 x 2.5 in
    front: keeper.svg
    box: none

# The sell sheet and the box draw the real cards with face(), and so follow every change to them.
pages:
  sell-sheet: {size: a4, front: sell-sheet.svg}

# `words` style themselves. The other styles are tags in the cells: <ability>...</ability>.
styles:
  home: {weight: bold, fill: "#1b6a8f", words: [Home]}
  wrecked: {weight: bold, fill: "#a3303f", words: [Wrecked]}
  kind: {weight: medium, features: smcp, words: [Peril, Help]}
  ability: {weight: bold, italic: true}
  stress: {underline: true}

# `cardgen build --lang de` reads the columns that end in "de", rules.de.md, and these phrases.
languages: [en, de]
translations:
  de:
    Last Light: Letztes Licht
    Ship: Schiff
    Peril: Gefahr
    Help: Hilfe
    Keeper: Wache
    Home: Daheim
    Wrecked: Gesunken
    night: Nacht
    keepers: Wachen
    rules: Regeln
    cards: Karten
    players: Personen
    minutes: Minuten
    years and up: Jahre und älter
    Keep the lamp lit until dawn.: Haltet das Licht bis zum Morgen.
    A cooperative card game: Ein kooperatives Kartenspiel
    Ships are coming home in the dark, and there is not enough oil for all of them.:
      Im Dunkeln kehren die Schiffe heim, und das Öl reicht nicht für alle.
    Turn up a card: Karte aufdecken
    A ship enters the bay, a peril strikes, or help arrives.: Ein Schiff läuft ein, Gefahr droht oder Hilfe naht.
    Spend your oil: Öl einsetzen
    Guide one ship home, or save the oil for a better one.: Lotst ein Schiff heim oder spart für ein besseres.
    Count at dawn: Am Morgen zählen
    Each ship that came home scores its stars.: Jedes heimgekehrte Schiff zählt seine Sterne.
    Why it stands out: Das Besondere
    One store of oil for all, so every turn is a debate.: Ein Ölvorrat für alle, also wird jeder Zug beraten.
    Taught in two minutes, and as good alone.: In zwei Minuten erklärt, auch allein spielbar.
    Fits a pocket, and needs only a dozen coins.: Passt in die Tasche, braucht nur zwölf Münzen.
    Prototype and rules on request: Prototyp und Regeln auf Anfrage

# `icons/anchor.svg` is this game's own. The other icons are built in.
values:
  # Yes needs pip install "cardgen[hyphenation]". Without it, long words break at the soft hyphens in their cells.
  hyphenate: no
  types:
    Ship: {color: "#1b6a8f", icon: anchor}
    Peril: {color: "#a3303f", icon: bolt}
    Help: {color: "#2f7550", icon: house}
