format: 1
name: Art
# A deck for each part of SVG, so that a failure names the part.
decks:
  clips: {cards: cards.csv, size: tcg, front: clips.svg, back: back.svg}
  masks: {cards: cards.csv, size: tcg, front: masks.svg}
  groups: {cards: cards.csv, size: tcg, front: groups.svg}
  effects: {cards: cards.csv, size: tcg, front: effects.svg}
  paints: {cards: cards.csv, size: tcg, front: paints.svg}
  clones: {cards: cards.csv, size: tcg, front: clones.svg}
  styles: {cards: cards.csv, size: tcg, front: styles.svg}
  pictures: {cards: cards.csv, size: tcg, front: pictures.svg}
  finished:
    cards: [{name: Wide, front: pictures/wide.jpg}]
    size: 20 x 30 mm
    front: {picture: front, turn: left}
    back: {picture: front, turn: right}
boards:
  mat: {size: 126 x 176 mm, front: back.svg}
