name: Fours
rules: rules.py
settings: {players: 2, columns: 6, rows: 5}
decks:
  tokens: {cards: [{name: Disc}]}
