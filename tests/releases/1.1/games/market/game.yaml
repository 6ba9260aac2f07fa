format: 1
name: Market
rules: rules.py
settings: {players: {min: 2, max: 3}, deck: goods, cooperative: false, rounds: 2, bonus: true}
decks:
  events: {cards: [{name: Fair, extra: 1}, {name: Rain, extra: 0}], size: mini}
  goods:
    cards: [{name: Salt, from: Coast, price: 2, count: 4}, {name: Wool, from: Hills, price: "", count: 3}]
    variants: [plain, fine]
    size: mini
