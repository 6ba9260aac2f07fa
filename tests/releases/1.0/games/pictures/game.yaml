format: 1
name: Pictures
decks:
  suns: {cards: cards.csv, size: 40 x 40 mm, front: {picture: front, bleed: 1mm}}
  plain: {cards: cards.csv}
