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
  keepers:
    cards: {file: cards.csv, where: type = Keeper}
    size: 3.5 x 2.5 in
    front: keeper.svg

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

# `icons/anchor.svg` is this game's own. The other icons are built in.
values:
  # Yes needs pip install "cardgen[hyphenation]". Without it, long words break at the soft hyphens in their cells.
  hyphenate: no
  types:
    Ship: {color: "#1b6a8f", icon: anchor}
    Peril: {color: "#a3303f", icon: bolt}
    Help: {color: "#2f7550", icon: house}
