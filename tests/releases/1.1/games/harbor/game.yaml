format: 1
name: Harbor
rulebook: rules.md
rules: chain
settings: {players: 2, hand: 3, ends: 1, stuck: draw, points: points, effects: effect}
decks:
  ships:
    cards: {file: cards.csv, encoding: utf-8, where: type = Ship, url: "http://127.0.0.1:47311/cards.csv"}
    total: 10
    front: ship.svg
  crew:
    cards: {file: cards.csv, where: type != Ship}
    size: mini
connectors:
  place: {kinds: [Quay, Reef], sides: [ships.to], meets: [ships.from], prove: [ring, distinct]}
styles:
  keyword: {weight: bold, fill: "#1b6a8f", features: smcp, words: [Moored]}
  flavor: {italic: true, size: 85%}
  stress: {font: Chakra Petch, size: 8pt, underline: true}
languages: [en, de]
translations:
  de: {Harbor: Hafen, Ship: Schiff, Moored: Vertäut, ships: Schiffe, crew: Mannschaft, rules: Regeln}
