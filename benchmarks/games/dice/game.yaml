name: Dice
rules: rules.py
settings: {players: 2, goal: 100}
decks:
  tokens: {cards: [{name: Die}]}
