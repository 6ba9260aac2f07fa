# A text-heavy deck: markup and icons in its cells, and a picture on each card.
format: 1
name: Last Light
rulebook: rules.md

decks:
  night:
    cards: cards.csv
    total: 18
    size: poker
    front: front.svg
    back: back.svg

# `icons/anchor.svg` is this game's own. The other icons are built in.
values:
  types:
    Ship: {color: "#1b6a8f", icon: anchor}
    Peril: {color: "#a3303f", icon: bolt}
    Help: {color: "#2f7550", icon: house}
