# yaml-language-server: $schema=game.schema.json
# A path game. Its 35 tiles are every way to join eight ports in pairs, as `cardgen prove --missing` lists them.
format: 1
name: Thin Ice
rulebook: rules.md
rules: paths
settings: {board: pond, pawns: skaters}

decks:
  ice:
    cards: ice.csv
    total: 35
    piece: tile
    size: 29 x 29 mm
    front: ice.svg
    back: back.svg
  skaters:
    cards:
      - {name: Red, color: "#c62f3e", icon: heart}
      - {name: Gold, color: "#b87a00", icon: star}
      - {name: Green, color: "#22804f", icon: leaf}
      - {name: Plum, color: "#7a3fa0", icon: moon}
    piece: token
    shape: circle
    size: 14mm
    front: skater.svg
    back: skater.svg

boards:
  pond: {size: 194 x 194 mm, grid: {columns: 6, rows: 6, cell: 29mm}, front: pond.svg}

connectors:
  tracks:
    tile: square
    ports: 2
    paths: ice.paths
    prove: [distinct, complete]
