# A tile game with followers and majorities. Each tile is drawn from the columns of tiles.csv that the rules read.
# Add a row or change a cell, and then: cardgen playtest --trust
#
#   ne to nw  The six sides, clockwise: island or sea
#   apart     For two islands on one tile, the sides of each, like "ne + se, w". If blank, the tile has one
#   fish      What each island on the tile gains in worth
#   skuas     What each loses
#   beacon    What whoever lays the tile scores at once, for each tile that it touches
format: 1
name: Puffin Rocks
rulebook: rules.md
rules: rules.py
settings: {players: {min: 2, max: 4}, puffins: 5, hand: 2, turns: 9}

decks:
  tiles:
    cards: tiles.csv
    piece: tile
    shape: hex
    size: 45mm
    front: tile.svg
    back: back.svg
  puffins:
    cards:
      - {name: Red, count: 5, color: "#d1453b", icon: heart}
      - {name: Blue, count: 5, color: "#2a6fb5", icon: drop}
      - {name: Gold, count: 5, color: "#c98a00", icon: star}
      - {name: Plum, count: 5, color: "#7a4aa5", icon: moon}
    piece: token
    shape: circle
    size: 14mm
    front: token.svg
    back: token.svg

connectors:
  coast:
    kinds: [{name: island, points: 2}, {name: sea}]
    sides: [tiles.ne, tiles.e, tiles.se, tiles.sw, tiles.w, tiles.nw]
    tile: hex
    regions: tiles.apart
    prove: [drawn]

aims: [seats, cards]
