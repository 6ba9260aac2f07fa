# The tutorial's game, grown to a full deck. A journey's `from` must meet the last one's `to`.
format: 1
name: Grand Tour
rulebook: rules.md
rules: chain
settings: {hand: 6, stuck: draw-one, points: points, effects: effect}

decks:
  cards:
    cards: tour.csv
    total: 36
    size: poker
    front: front.svg
    back: back.svg

connectors:
  place:
    kinds: [City, Port, Peak, Island]
    sides: [to]
    meets: [from]
    prove: [ring, distinct]

values:
  colors: {Land: "#b5482a", Water: "#1f6fb2", Air: "#6f4aa8"}
  icons: {City: house, Port: drop, Peak: flag, Island: leaf}
  effects:
    again: "**Go again.**"
    skip: "**The next player misses a turn.**"
    reverse: "**Play goes round the other way.**"
    draw 1: "**The next player draws a card, and misses a turn.**"
