name: Workshop
rules: rules.py
settings: {players: 2, rounds: 16, offer: 5}
decks:
  cards: {cards: cards.csv}
