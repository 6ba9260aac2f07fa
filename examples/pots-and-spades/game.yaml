# A duel between two different decks. Their columns are all that a card does, and its printed text is made from them.
# Add a row or change a cell, and then: cardgen playtest --trust
#
#   cost     In pep
#   power    The dents that a fighter gives
#   health   The dents that knock it out. A card with none is a trick, which is discarded when it is played
#   guard    yes: the rival must attack guards first
#   quick    yes: it may attack on the turn when it is played
#   shell    It takes this much less from each hit
#   grow     It gains this much power as each of its player's turns begins
#   zap      When played: a hit on any one rival fighter, or on the rival
#   sweep    When played: a hit on every rival fighter
#   cheer    When played: power for each of your other fighters
#   mend     When played: nerve for you
#   draw     When played: cards for you
#   picture  A drawing of pictures.jinja, a picture file such as art/fork.png, or an icon such as star
format: 1
name: Pots and Spades
rulebook: rules.md
rules: rules.py
settings:
  players: 2
  nerve: 12
  second_nerve: 15    # more for the second player, which evens out the seats
  hand: 4
  pep: 3
  first_pep: 2        # on the game's very first turn
  row: 4
  rounds: 12

decks:
  kitchen: {cards: kitchen.csv, size: tcg, front: front.svg, back: back.svg}
  shed: {cards: shed.csv, size: tcg, front: front.svg, back: back.svg}
  tokens:
    cards:
      - {name: Nerve, count: 30, icon: heart, color: "#c9364a"}
      - {name: Pep, count: 12, icon: bolt, color: "#b87400"}
      - {name: Dent, count: 16, icon: cross, color: "#4b4a5c"}
      - {name: Boost, count: 12, icon: sword, color: "#2a6fb5"}
    piece: token
    size: 16mm
    safe: 1.5mm
    front: token.svg

values:
  kitchen: {color: "#27599c", wall: "#dcebf7", floor: "#d9a566"}
  shed: {color: "#35703c", wall: "#f1e2bd", floor: "#8fb861"}

# Which deck leads depends more on what the bots happen to learn than which seat does, so its range is wider.
aims: [seats, cards, endings.The Shed lost its nerve.share=35%..65%]
