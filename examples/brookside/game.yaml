# An edge-matching tile game. The four side columns of tiles.csv are checked, drawn and played.
format: 1
name: Brookside
rulebook: rules.md
rules: tiles
settings: {hand: 2, start: bridge, score: sides}

decks:
  tiles:
    cards: tiles.csv
    total: 49
    size: 38 x 38 mm
    front: tile.svg
    back: back.svg

# Each side meets every side, since a tile may be turned.
connectors:
  terrain:
    kinds:
      - {name: meadow, points: 1}
      - {name: wood, points: 2}
      - {name: lane, points: 2}
      - {name: brook, points: 3}
    sides: [top, right, bottom, left]
    tile: square
    prove: [drawn, {fill: 7 x 7}]
