# An unofficial edition of RayRacers, which is published by Gamey.
# The card mix, the sizes, the arrows and the art are this project's own design.
format: 1
name: RayRacers
rules: rayracers
rulebook: rules.md

decks:
  racer:
    cards: cards.csv
    total: 40
    size: 40 x 40 mm
    front: builtin:rayracers/card
    back: builtin:rayracers/back
    variants:                 # in seat order
      - {name: blue, color: "#1e9bff"}
      - {name: green, color: "#19d66b"}
      - {name: yellow, color: "#ffc61a"}
      - {name: red, color: "#ff3355"}

boards:
  arena:
    size: 456 x 456 mm
    grid: {columns: 10, rows: 10, cell: 42mm}
    front: builtin:rayracers/board

settings:
  players: {min: 2, max: 4}
  arrows:                     # columns or rows, from 0 at the top left
    blue: {edge: north, at: [2, 4, 7]}
    green: {edge: south, at: [2, 5, 7]}
    yellow: {edge: east, at: [2, 4, 7]}
    red: {edge: west, at: [2, 5, 7]}

# What `cardgen playtest --strict` holds, at any size of table.
aims: [seats, cards, endings.draw.share=0..12%, length.mean=15..30]
