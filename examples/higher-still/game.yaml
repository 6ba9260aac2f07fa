# A deck-builder. The columns of cards.csv are all that a card does, and its printed text is made from them.
# Add a row or change a cell, and then: cardgen playtest --trust
#
#   start    How many copies each player begins with. Such a card is not for sale, and its count must cover every player
#   cost     In coins
#   coins    What it gives to spend
#   lift     What it adds to a climb. It may be negative
#   bonus    More lift, for each other card of its kind in the hand
#   draw     Cards that it draws as the turn begins
#   drop     Cards that it lets you throw overboard, once: it goes with the first
#   gust     How far each higher rival sinks when you climb
#   picture  A drawing of pictures.jinja, a picture file such as art/owl.png, or an icon such as star
format: 1
name: Higher Still
rulebook: rules.md
rules: rules.py
settings:
  players: {min: 2, max: 4}
  rounds: 12
  hand: 5
  market: 7

decks:
  cards:
    cards: cards.csv
    size: tcg
    front: front.svg
    back: back.svg
  balloons:
    cards:
      - {name: Red, color: "#d1453b", icon: heart}
      - {name: Gold, color: "#c98a00", icon: star}
      - {name: Green, color: "#2c8559", icon: leaf}
      - {name: Plum, color: "#7a4aa5", icon: moon}
      - {name: Round, color: "#e0702a", icon: sun}
    piece: token
    shape: circle
    size: 18mm
    front: token.svg
    back: token.svg

boards:
  sky: {size: 186 x 250 mm, front: sky.svg}

# The color of each kind of card. Any other kind is gray.
values:
  colors: {basic: "#7b6248", gear: "#b8452f", bird: "#1f7a72", weather: "#4a56a6", guest: "#8a3f7c"}

aims: [seats, cards]
