# yaml-language-server: $schema=game.schema.json
format: 1
name: starter
rulebook: rules.md

decks:
  cards:
    cards: cards.csv      # a row for each card; XLSX and ODS work too
    size: poker           # or tarot, mini, square, 63 x 88 mm...
    front: front.svg
    back: back.svg

# A card's `right` joins the next card's `left`. `cardgen validate` proves that each of them can join another card.
connectors:
  element:
    kinds: [flame, drop, leaf]
    sides: [right]
    meets: [left]

# Free data for the templates.
values:
  ink: "#23283a"
  colors: {flame: "#d9482b", drop: "#1f74c4", leaf: "#2f8f4e"}
