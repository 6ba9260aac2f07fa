# A game that fits no family, so its rules are in Python: cardgen playtest --trust
format: 1
name: Bunting
rulebook: rules.md
rules: rules.py
settings: {players: {min: 2, max: 4}, rounds: 10, market: 4, spares: 2, shortest: 3}

decks:
  flags:
    cards: flags.csv
    total: 48
    size: 60 x 42 mm
    front: front.svg
    back: back.svg

# The ring proves that all 48 cards can hang in one string, so no color runs short.
connectors:
  color:
    kinds: [red, gold, green, blue]
    sides: [right]
    meets: [left]
    prove: [ring, complete]

values:
  colors: {red: "#c62f3e", gold: "#e09b00", green: "#22804f", blue: "#2468b4"}
  icons: {red: heart, gold: sun, green: leaf, blue: drop}
