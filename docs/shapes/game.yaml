format: 1
name: Marches
decks:
  coins: {cards: [{name: Gold, value: 5, color: gold, count: 12}, {name: Silver, value: 1, color: silver, count: 20}],
          piece: token, shape: circle, size: 20mm}
  land: {cards: land.csv, piece: tile, shape: hex, size: 50mm, front: land.svg, back: back.svg}
  units: {cards: units.csv, size: mini, corner: 3mm}
  crests: {cards: units.csv, piece: token, shape: shield.svg, size: 30 x 36 mm, front: crest.svg, back: back.svg}
boards:
  mat: {size: 270 x 180 mm, count: 2, grid: {shape: hex, columns: 4, rows: 3, cell: 52mm}, front: mat.svg}
