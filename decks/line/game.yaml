# An unofficial edition of Line, which is published by Blue Donut Studios.
# Its rulebook lists no cards, so these lists are our own design.
format: 1
name: Line
rules: line
rulebook: rules.md

decks:
  tricks:
    cards: tricks.csv
    size: poker
    front: builtin:line/trick
    back: builtin:line/trick-back
  obstacles:
    cards: obstacles.csv
    size: poker
    front: builtin:line/obstacle
    back: builtin:line/obstacle-back
  identity:
    cards:
      - {name: Skater 1, count: 3}
      - {name: Skater 2, count: 3}
      - {name: Skater 3, count: 3}
      - {name: Skater 4, count: 3}
    size: poker
    front: builtin:line/identity
    back: builtin:line/player-aid

settings:
  players: {min: 2, max: 4}
  # From the top of a card down. To add one, write a line like
  #   yellow: {color: "#f5b800", pattern: zigzag}
  skateboards:
    red: {color: "#e5322d", pattern: stripes}
    green: {color: "#1fa84f", pattern: dots}
    blue: {color: "#1760d0", pattern: checks}
  # From the left of a card to its right. To add one, write a line like
  #   purple: {color: "#8a3fc7", terrain: bowl}
  environments:
    red: {color: "#e5322d", terrain: flat}
    green: {color: "#1fa84f", terrain: ramp}
    blue: {color: "#1760d0", terrain: rail}

# What `cardgen playtest --strict` holds, at any size of table.
aims: [seats, cards, rates.face_down.share=0..8%]
