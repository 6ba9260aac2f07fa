name: Noughts
rules: rules.py
settings: {players: 2}
decks:
  tokens: {cards: [{name: Pencil}]}
