# yaml-language-server: $schema=game.schema.json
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
    front: templates/line/trick.svg
    back: templates/line/trick-back.svg
  obstacles:
    cards: obstacles.csv
    size: poker
    front: templates/line/obstacle.svg
    back: templates/line/obstacle-back.svg
  identity:
    cards:
      - {name: Skater 1, count: 3}
      - {name: Skater 2, count: 3}
      - {name: Skater 3, count: 3}
      - {name: Skater 4, count: 3}
    size: poker
    front: templates/line/identity.svg
    back: templates/line/identity-back.svg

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
