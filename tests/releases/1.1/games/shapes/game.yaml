format: 1
name: Shapes
rules: tiles
settings: {players: {min: 1, max: 2}, hand: 2, connector: land, start: Plain, board: map, score: regions}
decks:
  coins: {cards: [{name: Gold, value: 5, color: gold, count: 3}], piece: token, shape: circle, size: 20mm}
  crests: {cards: [Oak], piece: token, shape: shield.svg, size: 36mm, front: token.svg, back: token.svg}
  flags: {cards: [Elm], piece: token, shape: flag.svg, size: 40 x 30 mm, front: token.svg, back: token.svg}
  forts: {cards: [Fort], piece: tile, shape: flat-hex, size: 30mm, front: token.svg}
  units: {cards: [{name: Scout, cost: 2, text: Move twice.}], size: mini, corner: 3mm}
  hexes: {cards: hexes.csv, piece: tile, shape: hex, size: 40mm, back: hex.svg}
  tracks: {cards: [{name: Knot, paths: "1-6, 2-5, 3-8, 4-7"}], piece: tile, size: 30mm}
  posts: {cards: [{name: Post, left: mail, right: mail, count: 2}], size: 30mm, front: post.svg}
boards:
  map: {size: 150 x 130 mm, count: 2, grid: {shape: hex, columns: 3, rows: 3, cell: 40mm}, front: map.svg}
connectors:
  land:
    kinds: [{name: grass, color: green, icon: leaf, points: 1}, {name: lake, points: 3}]
    sides: [hexes.ne, hexes.e, hexes.se, hexes.sw, hexes.w, hexes.nw]
    tile: hex
    prove: [distinct, drawn, {fill: map}, {fill: 2 x 2, border: grass}]
  route: {kinds: [mail], sides: [posts.left, posts.right], turns: false, prove: [line]}
  lines: {tile: square, ports: 2, paths: tracks.paths}
