# An edge-matching tile game. The four side columns of tiles.csv are both checked and drawn.
format: 1
name: Brookside
rulebook: rules.md

decks:
  tiles:
    cards: tiles.csv
    total: 48
    size: 44 x 44 mm
    front: tile.svg
    back: back.svg

# Each side meets every side, since a tile may be turned.
connectors:
  terrain:
    kinds: [meadow, wood, lane, brook]
    sides: [top, right, bottom, left]
