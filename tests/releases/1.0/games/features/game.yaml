format: 1
name: Seed
rulebook: rules.md
icons: icons
ignore: [split-deck]
values: {ink: "#223344", ranks: [low, high], margin: {top: 4}}
decks:
  spells:
    cards: {file: spells.csv, columns: {count: Qty}}
    total: 4
    size: 60 x 90 mm
    safe: 3mm
    thickness: 0.4mm
    front: card.svg
    back: {picture: back, bleed: 0mm}
    variants:
      - {name: day, color: gold}
      - {name: night, color: "#123456"}
  tokens:
    cards: tokens.yaml
    size: mini
boards:
  mat: {size: 120 x 180 mm, grid: {columns: 2, rows: 3, cell: 60mm}, front: mat.svg}
connectors:
  power: {kinds: [plug, socket], sides: [spells.left, spells.right], pairs: [[plug, socket]]}
